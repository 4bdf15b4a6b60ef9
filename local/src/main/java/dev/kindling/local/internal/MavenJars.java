package dev.kindling.local.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.hash.Hashing;
import dev.kindling.ConnectionException;
import dev.kindling.internal.util.AtomicFiles;
import eu.maveniverse.maven.mima.context.Context;
import eu.maveniverse.maven.mima.context.ContextOverrides;
import eu.maveniverse.maven.mima.context.Runtimes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.repository.RemoteRepository;
import org.eclipse.aether.resolution.ArtifactDescriptorException;
import org.eclipse.aether.resolution.ArtifactDescriptorRequest;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.resolution.DependencyResolutionException;
import org.slf4j.LoggerFactory;

/**
 * Resolves artifacts and their dependencies with the user's Maven settings: mirrors, proxies,
 * logins.
 */
public final class MavenJars {
  private static final Pattern COORDINATES =
      Pattern.compile("([^:@\\s]+):([^:@\\s]+):([^:@\\s]+)(?::([^:@\\s]+))?(?:@(\\w+))?");

  private MavenJars() {}

  /**
   * The jars for {@code group:artifact:version[:classifier][@type]} coordinates. As in JBang, one
   * of type pom is a BOM that sets versions, and may let later ones leave theirs out.
   */
  public static List<Path> resolve(
      String what, List<String> coordinates, List<String> repositories) {
    boolean fixed =
        coordinates.stream()
            .noneMatch(text -> text.matches(".*(SNAPSHOT|LATEST|RELEASE$|[\\[(]).*"));
    Path memo =
        UserFolders.cache()
            .resolve(
                "classpath-"
                    + Hashing.sha256().hashString(coordinates + " " + repositories, UTF_8));
    try {
      // Working out Spark's graph takes seconds even when every jar is here.
      List<Path> jars =
          fixed && Files.isReadable(memo)
              ? Files.readAllLines(memo).stream().map(Path::of).toList()
              : List.of();
      if (coordinates.isEmpty() || (!jars.isEmpty() && jars.stream().allMatch(Files::exists))) {
        return jars;
      }
      jars = download(what, coordinates, repositories);
      remember(memo, jars);
      return jars;
    } catch (IOException | DependencyResolutionException | ArtifactDescriptorException e) {
      throw new ConnectionException(
          ConnectionException.Reason.SETTINGS,
          "The jars of "
              + what
              + " could not be resolved: "
              + Throwables.getRootCause(e).getMessage()
              + "\n  Check the version, the network, and the mirrors and proxies in ~/.m2/settings.xml.",
          e);
    }
  }

  private static void remember(Path memo, List<Path> jars) {
    try {
      Files.createDirectories(memo.getParent());
      AtomicFiles.write(
          memo,
          out ->
              out.write(
                  jars.stream()
                      .map(Path::toString)
                      .collect(Collectors.joining("\n"))
                      .getBytes(UTF_8)));
    } catch (IOException e) {
      LoggerFactory.getLogger("dev.kindling").debug("The class path cannot be cached", e);
    }
  }

  private static List<Path> download(
      String what, List<String> coordinates, List<String> repositories)
      throws DependencyResolutionException, ArtifactDescriptorException {
    List<RemoteRepository> extra = new ArrayList<>(List.of(ContextOverrides.CENTRAL));
    repositories.stream()
        .map(text -> text.split("=", 2))
        .forEach(
            parts ->
                extra.add(
                    new RemoteRepository.Builder(
                            parts[0].replaceAll("\\W", "_"), "default", parts[parts.length - 1])
                        .build()));
    DownloadProgress progress = new DownloadProgress(what);
    var overrides =
        ContextOverrides.create()
            .withUserSettings(true)
            .transferListener(progress)
            .repositories(extra)
            .addRepositoriesOp(ContextOverrides.AddRepositoriesOp.APPEND)
            .build();
    try (Context maven = Runtimes.INSTANCE.getRuntime().create(overrides)) {
      CollectRequest request = new CollectRequest().setRepositories(maven.remoteRepositories());
      for (String text : coordinates) {
        DefaultArtifact artifact = artifact(withManagedVersion(text, request));
        if (artifact.getExtension().equals("pom")) {
          maven
              .repositorySystem()
              .readArtifactDescriptor(
                  maven.repositorySystemSession(),
                  new ArtifactDescriptorRequest(artifact, maven.remoteRepositories(), null))
              .getManagedDependencies()
              .forEach(
                  managed ->
                      request.addManagedDependency(new Dependency(managed.getArtifact(), null)));
        } else {
          request.addDependency(new Dependency(artifact, "runtime"));
        }
      }
      return maven
          .repositorySystem()
          .resolveDependencies(
              maven.repositorySystemSession(), new DependencyRequest(request, null))
          .getArtifactResults()
          .stream()
          .map(result -> result.getArtifact().getFile().toPath())
          .filter(jar -> jar.toString().endsWith(".jar"))
          .toList();
    } finally {
      progress.finish();
    }
  }

  private static String withManagedVersion(String text, CollectRequest request) {
    return request.getManagedDependencies().stream()
        .map(Dependency::getArtifact)
        .filter(managed -> text.equals(managed.getGroupId() + ":" + managed.getArtifactId()))
        .findFirst()
        .map(managed -> text + ":" + managed.getVersion())
        .orElse(text);
  }

  private static DefaultArtifact artifact(String text) {
    Matcher parts = COORDINATES.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException("\"" + text + "\" is not group:artifact:version");
    }
    return new DefaultArtifact(
        parts.group(1),
        parts.group(2),
        parts.group(4),
        Objects.requireNonNullElse(parts.group(5), "jar"),
        parts.group(3));
  }
}
