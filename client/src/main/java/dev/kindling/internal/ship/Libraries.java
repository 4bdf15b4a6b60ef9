package dev.kindling.internal.ship;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.net.URL;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * The library classes that a function reaches, followed class by class to find the jars it needs.
 */
final class Libraries {
  private static final Cache<String, Mentions> MENTIONS =
      CacheBuilder.newBuilder().maximumSize(30_000).build();
  private static final Pattern RESOURCE = Pattern.compile("/?([\\w.-]+/)+[\\w.-]+\\.\\w+");

  private final ClassPath classPath;
  private final ShippedResources resources;
  private final Consumer<String> foundByName;
  private final Set<String> classes = new HashSet<>();
  private final Deque<String> unscanned = new ArrayDeque<>();
  private final Set<String> services = new HashSet<>();
  private final Deque<String> unsearched = new ArrayDeque<>();
  private final Map<String, URL> jars = new TreeMap<>();
  private final Set<String> nativeJars = new TreeSet<>();
  private boolean loadsServices;

  /** {@code foundByName} takes classes of which all must be kept, whoever's they are. */
  Libraries(ClassPath classPath, ShippedResources resources, Consumer<String> foundByName) {
    this.classPath = classPath;
    this.resources = resources;
    this.foundByName = foundByName;
  }

  Set<String> classes() {
    return classes;
  }

  /** The URL of some file in each jar that is needed, by the jar's root. */
  Map<String, URL> jars() {
    return jars;
  }

  /** The roots of the jars that have native methods. */
  Set<String> nativeJars() {
    return nativeJars;
  }

  void add(String name) {
    if (name.equals("java/sql/DriverManager")) {
      addService("java/sql/Driver");
      loadsServices = true;
    }
    loadsServices |= name.equals("java/util/ServiceLoader");
    if (classPath.owner(name) == ClassPath.Owner.LIBRARY && classes.add(name)) {
      unscanned.add(name);
    }
  }

  /** Notes a type that a ServiceLoader might be asked for. */
  void addService(String name) {
    if (services.add(name)) {
      unsearched.add(name);
    }
  }

  void settle() {
    while (!unscanned.isEmpty() || (loadsServices && !unsearched.isEmpty())) {
      if (unscanned.isEmpty()) {
        resources.addServiceFile(unsearched.remove()).forEach(foundByName);
      } else {
        scan(unscanned.remove());
      }
    }
  }

  private void scan(String name) {
    URL url = classPath.url(name);
    jars.putIfAbsent(ClassPath.root(url), url);
    Mentions mentions =
        MENTIONS.asMap().computeIfAbsent(url.toString(), key -> Mentions.of(classPath.bytes(name)));
    for (String type : mentions.types()) {
      if (classPath.owner(type) == ClassPath.Owner.USER) {
        foundByName.accept(type);
      }
      add(type);
    }
    for (String text : mentions.strings()) {
      if (javax.lang.model.SourceVersion.isName(text) && text.matches(".*\\.[A-Z][\\w$]*")) {
        add(text.replace('.', '/'));
      } else if (RESOURCE.matcher(text).matches()
          && !text.contains("META-INF/")
          && !text.endsWith(".class")) {
        // Data that a library keeps in a jar of its own.
        classPath.resources(text.replaceFirst("^/", "")).stream()
            .limit(1)
            .filter(file -> !classPath.isUsers(text, ClassPath.root(file)))
            .forEach(file -> jars.putIfAbsent(ClassPath.root(file), file));
      }
    }
    if (mentions.isAbstract()) {
      addService(name);
    }
    if (mentions.hasNativeMethods()) {
      nativeJars.add(ClassPath.root(url));
    }
  }
}
