package dev.kindling.internal.ship.reach;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.io.Resources;
import dev.kindling.internal.loader.Packages;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/** Finds class files through the function's class loaders, and says whose each is. */
public final class ClassPath {
  private static final Pattern APPLICATION_FOLDER =
      Pattern.compile(".*(BOOT|WEB)-INF/classes/?!?/");
  private static final Pattern BUILD_OUTPUT =
      Pattern.compile(".*/(target|build/libs)/[^/]+\\.jar!/");

  /** The libraries that the JDBC driver's jar has relocated keep their organizations. */
  private static final Pattern ORGANIZATION =
      Pattern.compile(
          "((dev/kindling/shaded/)?((org/(apache|eclipse)|com/(google|github)|io/github)/[^/]+|[^/]+/[^/]+|[^/]+))/");

  private static final Cache<String, Mentions> MENTIONS =
      CacheBuilder.newBuilder().maximumSize(30_000).build();
  private static final Cache<String, ParsedClass> PARSED_LIBRARIES =
      CacheBuilder.newBuilder().softValues().build();
  private static final Cache<ClassLoader, Map<String, Location>> IN_JARS =
      CacheBuilder.newBuilder().weakKeys().build();

  /** Whose a class is. */
  public enum Owner {
    /** The JDK, Spark or Kindling's runtime: the cluster has it. */
    CLUSTER,
    /** Kindling's client, which never travels. */
    CLIENT,
    /** Shipped method by method, with the values of its static fields. */
    USER,
    /** Shipped as the jar that it is in. */
    LIBRARY,
    /** Not on the class path: an optional dependency, as a rule. */
    NOBODY
  }

  /** Whose the classes of one jar are. In a mixed one, their packages decide. */
  private enum Place {
    USERS,
    LIBRARY,
    MIXED
  }

  /** A class file, with what is asked of it for every function. */
  private record Location(URL url, String address, String root) {
    Location(URL url) {
      this(url, url.toString(), ClassPath.root(url));
    }
  }

  private record Found(Location file, ClassLoader loader) {}

  private final Set<ClassLoader> loaders = new LinkedHashSet<>();
  private final Map<String, Optional<Found>> found = new HashMap<>();
  private final Map<String, Owner> owners = new HashMap<>();
  private final Map<String, ParsedClass> parsed = new HashMap<>();
  private final Map<String, Place> places = new HashMap<>();
  private final Set<String> wholeJars = new HashSet<>();
  private final String organization;
  private final String homeJar;
  private final String clientJar;

  /** The class path of a function, and of the classes and jars that the user named for it. */
  public ClassPath(Class<?> function, List<Class<?>> named, List<Path> jars) {
    see(function);
    named.forEach(this::see);
    loaders.add(ClassPath.class.getClassLoader());
    jars.forEach(jar -> wholeJars.add(String.valueOf(jar.getFileName())));
    String home = Type.getInternalName(function.getNestHost());
    organization = organization(home);
    homeJar = root(home);
    clientJar = root(Type.getInternalName(ClassPath.class));
  }

  /** Looks in this class's loader too, from now on. */
  public void see(Class<?> type) {
    if (type.getClassLoader() != null && loaders.add(type.getClassLoader())) {
      found.values().removeIf(Optional::isEmpty);
      owners.values().removeIf(Owner.NOBODY::equals);
    }
  }

  public Owner owner(String name) {
    Owner owner = owners.get(name);
    if (owner == null) {
      owner = classify(name);
      owners.put(name, owner);
    }
    return owner;
  }

  private Owner classify(String name) {
    if (name.startsWith("java/")) {
      return Owner.CLUSTER;
    }
    return switch (Packages.homeOf(name.replace('/', '.'))) {
      case RUNTIME, SERVER -> Owner.CLUSTER;
      case CODEC, POLYGLOT -> Owner.LIBRARY;
      case CLIENT -> Owner.CLIENT;
      case ELSEWHERE -> classifyByPlace(name);
    };
  }

  /** Whose a loaded class is. */
  public Owner owner(Class<?> type) {
    see(type);
    return owner(Type.getInternalName(type));
  }

  private Owner classifyByPlace(String name) {
    return find(name)
        .map(
            place ->
                place.file().url().getProtocol().equals("jrt")
                    ? Owner.CLUSTER
                    : isUsers(name, root(name)) ? Owner.USER : Owner.LIBRARY)
        .orElse(Owner.NOBODY);
  }

  /** Whether a class or resource in the given jar, or in none, is the user's own. */
  public boolean isUsers(String name, String root) {
    return switch (places.computeIfAbsent(root, this::placeOf)) {
      case USERS -> true;
      case LIBRARY -> false;
      case MIXED -> name.startsWith(organization) && organization(name).equals(organization);
    };
  }

  private Place placeOf(String root) {
    if (root.isEmpty() || APPLICATION_FOLDER.matcher(root).matches()) {
      return Place.USERS;
    }
    if (isShippedWhole(root)) {
      return Place.LIBRARY;
    }
    boolean builtHere = root.equals(homeJar) || BUILD_OUTPUT.matcher(root).matches();
    return builtHere && !isFatJar(root) ? Place.USERS : Place.MIXED;
  }

  boolean isShippedWhole(String root) {
    return wholeJars.contains(fileName(root));
  }

  /** Whether a jar holds Kindling itself, and so probably every other library too. */
  public boolean isFatJar(String root) {
    return root.equals(clientJar);
  }

  public static String organization(String name) {
    Matcher packages = ORGANIZATION.matcher(name);
    return packages.lookingAt() ? packages.group(1) : "";
  }

  /** The URL of the top of the jar that holds a class, or "" if no jar does. */
  String root(String name) {
    return find(name).map(place -> place.file().root()).orElse("");
  }

  public static String root(URL file) {
    String url = file.toString();
    if (url.contains("-INF/classes/")
        && !url.contains("-INF/classes/!/")
        && file.getProtocol().equals("jar")) {
      return url.substring(0, url.indexOf("-INF/classes/") + "-INF/classes/".length());
    }
    return file.getProtocol().equals("jar") ? url.substring(0, url.lastIndexOf("!/") + 2) : "";
  }

  public static String fileName(String root) {
    return decoded("/" + root.replaceFirst("!/$", "").replaceFirst(".*/", "")).substring(1);
  }

  /**
   * The path of a URL without its escapes. Some loaders make URLs that have none, and are no URI.
   */
  public static String decoded(String path) {
    try {
      return new URI(path).getPath();
    } catch (URISyntaxException e) {
      return path;
    }
  }

  public boolean isJdk(String name) {
    return name.startsWith("java/")
        || find(name).filter(place -> place.file().url().getProtocol().equals("jrt")).isPresent();
  }

  URL url(String name) {
    return find(name).orElseThrow().file().url();
  }

  public byte[] bytes(String name) {
    try {
      return Resources.toByteArray(url(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A class of the user's or of a library, parsed. */
  public ParsedClass parse(String name) {
    return parsed.computeIfAbsent(
        name, key -> owner(key) == Owner.USER ? ParsedClass.of(bytes(key)) : parseLibrary(key));
  }

  private ParsedClass parseLibrary(String name) {
    return PARSED_LIBRARIES
        .asMap()
        .computeIfAbsent(
            find(name).orElseThrow().file().address(), key -> ParsedClass.of(bytes(name)));
  }

  /** What a library's class refers to. */
  public Mentions mentions(String name) {
    return MENTIONS
        .asMap()
        .computeIfAbsent(
            find(name).orElseThrow().file().address(), key -> Mentions.of(bytes(name)));
  }

  /** The class, which this does not initialize. */
  public Class<?> load(String name) {
    try {
      return Class.forName(
          name.replace('/', '.'),
          false,
          find(name).map(Found::loader).orElse(ClassPath.class.getClassLoader()));
    } catch (ClassNotFoundException e) {
      throw new NoClassDefFoundError(name);
    }
  }

  /** Every copy of a resource, in the order of the class path. */
  public List<URL> resources(String name) {
    return List.copyOf(
        loaders.stream()
            .flatMap(loader -> loader.resources(name))
            .collect(
                Collectors.toMap(
                    URL::toString, url -> url, (first, twin) -> first, LinkedHashMap::new))
            .values());
  }

  private Optional<Found> find(String name) {
    return found.computeIfAbsent(name, this::search);
  }

  private Optional<Found> search(String name) {
    for (ClassLoader loader : loaders) {
      Location file = lookUp(name, loader);
      if (file != null) {
        return Optional.of(new Found(file, loader));
      }
    }
    return Optional.empty();
  }

  /** What lies in a jar stays there, so that is remembered across functions. */
  private static @Nullable Location lookUp(String name, ClassLoader loader) {
    Map<String, Location> known =
        IN_JARS.asMap().computeIfAbsent(loader, key -> new ConcurrentHashMap<>());
    Location file = known.get(name);
    URL url = file == null ? loader.getResource(name + ".class") : null;
    if (url != null) {
      file = new Location(url);
      if (file.address().startsWith("jar:file:") || url.getProtocol().equals("jrt")) {
        known.put(name, file);
      }
    }
    return file;
  }
}
