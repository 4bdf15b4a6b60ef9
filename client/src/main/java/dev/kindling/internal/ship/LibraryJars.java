package dev.kindling.internal.ship;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import com.google.common.io.ByteSource;
import com.google.common.io.ByteStreams;
import com.google.common.io.Resources;
import com.google.protobuf.ByteString;
import dev.kindling.internal.loader.Packages;
import dev.kindling.internal.ship.reach.ClassPath;
import dev.kindling.internal.ship.reach.Libraries;
import dev.kindling.internal.ship.reach.ShippedResources;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Collectors;

/** The bytes and hashes of the jars that a function needs. */
final class LibraryJars {
  private static final Cache<String, Jar> HASHED =
      CacheBuilder.newBuilder().maximumSize(2000).build();

  /** A jar, its name, and why it travels. */
  record Jar(String name, String why, String hash, long size, ByteSource bytes) {
    Jar named(String otherName, String otherWhy) {
      return new Jar(otherName, otherWhy, hash, size, bytes);
    }
  }

  private LibraryJars() {}

  static List<Jar> of(Libraries.Use libraries, ClassPath classPath, List<Path> extra)
      throws IOException {
    Map<String, URL> needed = new LinkedHashMap<>();
    // The class path's order decides between jars that hold the same class.
    for (URL manifest :
        libraries.jars().isEmpty() ? List.<URL>of() : classPath.resources(JarFile.MANIFEST_NAME)) {
      String root = ClassPath.root(manifest);
      if (libraries.jars().containsKey(root) || holdsNativesFor(root, libraries.nativeJars())) {
        needed.put(root, manifest);
      }
    }
    libraries.jars().forEach(needed::putIfAbsent);
    Map<String, Jar> jars = new LinkedHashMap<>();
    for (var entry : needed.entrySet()) {
      JarURLConnection file = (JarURLConnection) entry.getValue().openConnection();
      Jar jar =
          classPath.isFatJar(entry.getKey())
              ? reachedPart(file.getJarFile(), entry.getKey(), libraries, classPath)
              : whole(file.getJarFileURL());
      URL first = libraries.jars().get(entry.getKey());
      String why =
          first == null
              ? "native code of another library"
              : "holds "
                  + first
                      .toString()
                      .replaceFirst(".*!/", "")
                      .replaceFirst("\\.class$", "")
                      .replace('/', '.');
      jars.put(jar.hash(), jar.named(ClassPath.fileName(entry.getKey()), why));
    }
    if (libraries.ownJars().contains(Packages.Home.CODEC)) {
      Jar codecs =
          of(OwnJars.codecs()).named("Kindling's codecs", "Csv, ArrowIpc, R or Python is used");
      jars.put(codecs.hash(), codecs);
    }
    if (libraries.ownJars().contains(Packages.Home.POLYGLOT)) {
      Jar workers = of(OwnJars.polyglot()).named("Kindling's workers", "R or Python is used");
      jars.put(workers.hash(), workers);
    }
    for (Path path : extra) {
      Jar jar = whole(path.toUri().toURL());
      jars.put(jar.hash(), jar.named(String.valueOf(path.getFileName()), "named in ship(...)"));
    }
    return List.copyOf(jars.values());
  }

  /** Native code often comes in a jar that is named like its library, with a platform added. */
  private static boolean holdsNativesFor(String root, Set<String> nativeJars) {
    String name = ClassPath.fileName(root);
    return name.matches(".*(linux|native).*")
        && nativeJars.stream()
            .anyMatch(
                jar ->
                    name.startsWith(ClassPath.fileName(jar).replaceFirst("(-\\d.*)?\\.jar$", "")));
  }

  private static Jar whole(URL url) throws IOException {
    String version =
        url.getProtocol().equals("file")
            ? " " + new File(ClassPath.decoded(url.getPath())).lastModified()
            : "";
    Jar jar = HASHED.getIfPresent(url + version);
    if (jar == null) {
      ByteSource bytes = Resources.asByteSource(url);
      try (HashingInputStream in = new HashingInputStream(Hashing.sha256(), bytes.openStream())) {
        long size = ByteStreams.exhaust(in);
        jar = new Jar("", "", in.hash().toString(), size, bytes);
      }
      HASHED.put(url + version, jar);
    }
    return jar;
  }

  /** Of a jar that holds a whole application, the libraries that were reached. */
  private static Jar reachedPart(
      JarFile fat, String root, Libraries.Use libraries, ClassPath classPath) throws IOException {
    Set<String> reached =
        libraries.classes().stream()
            .map(ClassPath::organization)
            .filter(organization -> !organization.equals("dev/kindling"))
            .collect(Collectors.toSet());
    SortedMap<String, ByteSource> files = new TreeMap<>();
    for (JarEntry entry : Collections.list(fat.entries())) {
      String name = entry.getName().replaceFirst("^META-INF/versions/\\d+/", "");
      boolean wanted =
          name.endsWith(".class")
              ? reached.contains(ClassPath.organization(name)) && !classPath.isUsers(name, root)
              : reached.contains(ClassPath.organization(name))
                  || name.equals(JarFile.MANIFEST_NAME)
                  || (!libraries.nativeJars().isEmpty() && ShippedResources.isNativeLibrary(name));
      if (wanted && !entry.isDirectory()) {
        try (InputStream in = fat.getInputStream(entry)) {
          files.put(entry.getName(), ByteSource.wrap(in.readAllBytes()));
        }
      }
    }
    return of(Contents.jar(files));
  }

  private static Jar of(ByteString bytes) {
    return new Jar(
        "", "", Contents.hash(bytes), bytes.size(), Contents.artifact("", bytes).bytes());
  }
}
