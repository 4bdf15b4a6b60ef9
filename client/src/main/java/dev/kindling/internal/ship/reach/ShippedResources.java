package dev.kindling.internal.ship.reach;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.io.ByteSource;
import com.google.common.io.Resources;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.jar.JarEntry;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;

/** The class path resources and service files that a function names. */
public final class ShippedResources {
  private static final char GAP = '\1';
  private static final int MAX_NAMES = 5000;
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_./ \\x01-]{2,200}");

  private final ClassPath classPath;
  private final SortedMap<String, ByteSource> files = new TreeMap<>();
  private final Set<String> mentioned = new HashSet<>();
  private boolean readsResources;
  private boolean readsBundles;

  ShippedResources(ClassPath classPath) {
    this.classPath = classPath;
  }

  public static boolean isNativeLibrary(String name) {
    return name.matches(".*\\.(so(\\.\\d+)*|dylib|jnilib|dll)");
  }

  void noteCall(Handle call) {
    readsResources |=
        call.getName().matches("get(System)?Resources?(AsStream)?|resources")
            || call.getOwner().endsWith("/ClassPathResource");
    readsBundles |= call.getOwner().equals("java/util/ResourceBundle");
  }

  /** Notes a string that may name a resource, from the top or from the package of a class. */
  void mention(String text, String nearClass) {
    if (mentioned.size() < MAX_NAMES
        && text.length() <= 200
        && NAME.matcher(text).matches()
        && !text.contains("..")) {
      mentioned.add(text.replaceFirst("^/+", ""));
      mentioned.add(nearClass.substring(0, nearClass.lastIndexOf('/') + 1) + text);
    }
  }

  /** Adds a file, or all files below a folder. */
  void require(String name) {
    String bare = name.replaceFirst("^/", "");
    if (!addFile(bare) && !addBelow(bare.replaceFirst("/?$", "/"), file -> true)) {
      throw new Unshippable(
          "the resource " + name + ", named in shipResources, is not on the class path.");
    }
  }

  void addNativeLibraries(String nearClass) {
    String file = nearClass + ".class";
    list(classPath.url(nearClass), file, "")
        .filter(ShippedResources::isNativeLibrary)
        .forEach(this::addFile);
  }

  /** Merges all files that list a service's providers, and gives those. */
  List<String> addServiceFile(String service) {
    String name = "META-INF/services/" + service.replace('/', '.');
    List<String> providers =
        classPath.resources(name).stream()
            .flatMap(url -> lines(url).stream())
            .map(line -> line.replaceFirst("#.*", "").strip().replace('.', '/'))
            .filter(
                provider ->
                    !provider.isEmpty() && classPath.owner(provider) != ClassPath.Owner.CLIENT)
            .distinct()
            .toList();
    if (!providers.isEmpty()) {
      files.put(
          name, ByteSource.wrap(String.join("\n", providers).replace('/', '.').getBytes(UTF_8)));
    }
    return providers;
  }

  SortedMap<String, ByteSource> files() {
    for (String name : mentioned) {
      int gap = name.indexOf(GAP);
      if (gap < 0 && (readsResources || name.matches(".+\\.\\w+"))) {
        addFile(name);
      }
      // "models/" + name, or a folder's name alone: any file in there may be meant.
      String folder = name.substring(0, name.lastIndexOf('/', gap < 0 ? name.length() : gap) + 1);
      if (readsResources && !folder.isEmpty() && (gap >= 0 || name.equals(folder))) {
        Pattern shape =
            Pattern.compile(
                Splitter.on(GAP)
                        .splitToStream(name)
                        .map(Pattern::quote)
                        .collect(Collectors.joining(".*"))
                    + (gap < 0 ? ".*" : ""));
        addBelow(folder, shape.asMatchPredicate());
      }
      if (readsBundles && gap < 0) {
        addBundle(name.replace('.', '/'));
      }
    }
    return files;
  }

  private void addBundle(String base) {
    for (URL url : classPath.resources(base + ".properties")) {
      list(url, base + ".properties", base.substring(0, base.lastIndexOf('/') + 1))
          .filter(name -> name.matches(Pattern.quote(base) + "(_\\w+)?\\.properties"))
          .forEach(this::addFile);
    }
  }

  private boolean addBelow(String folder, Predicate<String> wanted) {
    return classPath.resources(folder).stream()
            .flatMap(url -> list(url, folder, folder))
            .filter(wanted)
            .filter(this::addFile)
            .count()
        > 0;
  }

  private boolean addFile(String name) {
    URL url =
        name.isEmpty() || name.endsWith("/") || name.endsWith(".class")
            ? null
            : Iterables.getFirst(classPath.resources(name), null);
    boolean found =
        url != null
            && !url.getProtocol().equals("jrt")
            && !(url.getProtocol().equals("file") && Files.isDirectory(path(url)));
    if (found) {
      files.put(name, Resources.asByteSource(Objects.requireNonNull(url)));
    }
    return found;
  }

  /** The names of the files below a folder, in the jar or class folder where a known name lies. */
  private static Stream<String> list(URL known, String knownName, String folder) {
    try {
      if (known.openConnection() instanceof JarURLConnection jar) {
        return jar.getJarFile().stream()
            .map(JarEntry::getName)
            .filter(name -> name.startsWith(folder))
            .toList()
            .stream();
      }
      if (!known.getProtocol().equals("file")) {
        return Stream.empty();
      }
      Path top = path(known).resolve("../".repeat(Path.of(knownName).getNameCount())).normalize();
      try (Stream<Path> below = Files.walk(top.resolve(folder))) {
        return below
            .map(file -> top.relativize(file).toString().replace(File.separatorChar, '/'))
            .toList()
            .stream();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path path(URL file) {
    return Path.of(URI.create(file.toString().replace(" ", "%20")));
  }

  private static List<String> lines(URL file) {
    try {
      return Resources.readLines(file, UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
