package dev.kindling.local.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.hash.Hashing;
import dev.kindling.ConnectionException;
import dev.kindling.tools.Outputs;
import eu.maveniverse.maven.mima.context.Context;
import eu.maveniverse.maven.mima.context.ContextOverrides;
import eu.maveniverse.maven.mima.context.Runtimes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.maven.settings.building.DefaultSettingsBuilderFactory;
import org.apache.maven.settings.building.DefaultSettingsBuildingRequest;
import org.apache.maven.settings.building.SettingsBuildingException;
import org.eclipse.aether.DefaultRepositorySystemSession;
import org.eclipse.aether.RepositorySystemSession;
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
      jars = download(what, coordinates, repositories, ContextOverrides.create());
      remember(memo, jars);
      return jars;
    } catch (IOException
        | DependencyResolutionException
        | ArtifactDescriptorException
        | SettingsBuildingException e) {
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
      Outputs.writeAtomically(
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

  static List<Path> download(
      String what,
      List<String> coordinates,
      List<String> repositories,
      ContextOverrides.Builder overrides)
      throws DependencyResolutionException, ArtifactDescriptorException, SettingsBuildingException {
    overrides
        .withUserSettings(true)
        .transferListener(new DownloadProgress(what))
        .repositories(List.of())
        .addRepositoriesOp(ContextOverrides.AddRepositoriesOp.APPEND);
    try (Context maven = Runtimes.INSTANCE.getRuntime().create(overrides.build())) {
      RepositorySystemSession session =
          new DefaultRepositorySystemSession(maven.repositorySystemSession())
              .setOffline(isOffline(maven));
      List<RemoteRepository> remotes =
          maven.repositorySystem().newResolutionRepositories(session, remotes(maven, repositories));
      CollectRequest request = new CollectRequest().setRepositories(remotes);
      for (String text : coordinates) {
        DefaultArtifact artifact = artifact(withManagedVersion(text, request));
        if (artifact.getExtension().equals("pom")) {
          maven
              .repositorySystem()
              .readArtifactDescriptor(
                  session, new ArtifactDescriptorRequest(artifact, remotes, null))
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
          .resolveDependencies(session, new DependencyRequest(request, null))
          .getArtifactResults()
          .stream()
          .map(result -> result.getArtifact().getFile().toPath())
          .filter(jar -> jar.toString().endsWith(".jar"))
          .toList();
    }
  }

  /** The settings' repositories, Central unless they redefine it, and then the program's own. */
  private static List<RemoteRepository> remotes(Context maven, List<String> repositories) {
    Map<String, RemoteRepository> byId = new LinkedHashMap<>();
    maven.contextOverrides().getRepositories().forEach(remote -> byId.put(remote.getId(), remote));
    byId.putIfAbsent(ContextOverrides.CENTRAL.getId(), ContextOverrides.CENTRAL);
    for (String text : repositories) {
      String[] parts = text.split("=", 2);
      String id = parts[0].replaceAll("\\W", "_");
      byId.putIfAbsent(
          id, new RemoteRepository.Builder(id, "default", parts[parts.length - 1]).build());
    }
    return List.copyOf(byId.values());
  }

  /** MIMA reads all of the settings but this one. */
  private static boolean isOffline(Context maven) throws SettingsBuildingException {
    var request = new DefaultSettingsBuildingRequest();
    request.setUserSettingsFile(maven.mavenUserHome().settingsXml().toFile());
    request.setSystemProperties(System.getProperties());
    if (maven.mavenSystemHome() != null) {
      request.setGlobalSettingsFile(maven.mavenSystemHome().settingsXml().toFile());
    }
    return new DefaultSettingsBuilderFactory()
        .newInstance()
        .build(request)
        .getEffectiveSettings()
        .isOffline();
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
