package dev.kindling.internal.ship.reach;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import dev.kindling.internal.loader.Packages;
import java.net.URL;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * The library classes that a function reaches, followed class by class to find the jars it needs.
 */
public final class Libraries {
  /** These use reflection on classes of their own, and not on the objects that they are given. */
  private static final List<String> INCURIOUS =
      List.of(
          Packages.SLF4J.replace('.', '/') + '/',
          "ch/qos/logback/",
          "org/apache/logging/",
          "org/apache/log4j/",
          Packages.COMMONS_LOGGING.replace('.', '/') + '/');

  /**
   * The libraries of a function.
   *
   * @param classes every library class that it reaches
   * @param jars the URL of the first file that was reached in each jar, by the jar's root
   * @param nativeJars the roots of the jars that have native methods
   * @param ownJars which of Kindling's own optional jars it needs
   */
  public record Use(
      Set<String> classes,
      Map<String, URL> jars,
      Set<String> nativeJars,
      Set<Packages.Home> ownJars) {
    /** The libraries of all of them. */
    public static Use union(List<Use> uses) {
      Set<String> classes = new HashSet<>();
      Map<String, URL> jars = new TreeMap<>();
      Set<String> nativeJars = new TreeSet<>();
      Set<Packages.Home> ownJars = new TreeSet<>();
      for (Use use : uses) {
        ownJars.addAll(use.ownJars());
        classes.addAll(use.classes());
        use.jars().forEach(jars::putIfAbsent);
        nativeJars.addAll(use.nativeJars());
      }
      return new Use(classes, jars, nativeJars, ownJars);
    }
  }

  private final ClassPath classPath;
  private final ShippedResources resources;
  private final Consumer<String> foundByName;
  private final Set<String> classes = new HashSet<>();
  private final Set<String> linkedUserClasses = new TreeSet<>();
  private final Deque<String> unscanned = new ArrayDeque<>();
  private final Set<String> services = new HashSet<>();
  private final Deque<String> unsearched = new ArrayDeque<>();
  private final Set<String> dataFiles = new HashSet<>();
  private final Map<String, URL> jars = new TreeMap<>();
  private final Set<String> nativeJars = new TreeSet<>();
  private final Set<Packages.Home> ownJars = new TreeSet<>();
  private boolean loadsServices;
  private boolean reflects;

  /** {@code foundByName} takes classes of which all must be kept, whoever's they are. */
  Libraries(ClassPath classPath, ShippedResources resources, Consumer<String> foundByName) {
    this.classPath = classPath;
    this.resources = resources;
    this.foundByName = foundByName;
  }

  Use use() {
    return new Use(
        Set.copyOf(classes),
        ImmutableMap.copyOf(jars),
        ImmutableSet.copyOf(nativeJars),
        Set.copyOf(ownJars));
  }

  /** Whether some library looks at the members of classes that it does not know. */
  boolean reflects() {
    return reflects;
  }

  /** Whether a class is a library's, and looks at the members of classes in its own code. */
  boolean reflectsItself(String name) {
    return classes.contains(name) && isCurious(name) && classPath.mentions(name).reflects();
  }

  /** The user's classes that a library's own code names. */
  Set<String> linkedUserClasses() {
    return linkedUserClasses;
  }

  void add(String name) {
    if (name.equals("java/sql/DriverManager")) {
      addService("java/sql/Driver");
      loadsServices = true;
    }
    loadsServices |= name.equals("java/util/ServiceLoader");
    if (!classes.contains(name) && classPath.owner(name) == ClassPath.Owner.LIBRARY) {
      classes.add(name);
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
    Mentions mentions = classPath.mentions(name);
    String root = classPath.root(name);
    Packages.Home home =
        name.startsWith("dev/kindling/") ? Packages.homeOf(name.replace('/', '.')) : null;
    if (home == Packages.Home.CODEC || home == Packages.Home.POLYGLOT) {
      ownJars.add(home);
    } else {
      jars.putIfAbsent(root, classPath.url(name));
    }
    for (String type : mentions.types()) {
      if (!classes.contains(type)
          && classPath.owner(type) == ClassPath.Owner.USER
          && linkedUserClasses.add(type)) {
        foundByName.accept(type);
      }
      add(type);
    }
    mentions.classNames().forEach(this::add);
    if (home != Packages.Home.POLYGLOT) {
      mentions.resourceNames().stream().filter(dataFiles::add).forEach(this::addJarOfData);
    }
    if (mentions.isAbstract()) {
      addService(name);
    }
    if (mentions.hasNativeMethods()) {
      nativeJars.add(root);
    }
    reflects |= mentions.reflects() && isCurious(name);
  }

  /** A library may keep its data in a jar of its own. */
  private void addJarOfData(String file) {
    classPath.resources(file).stream()
        .limit(1)
        .filter(url -> !classPath.isUsers(file, ClassPath.root(url)))
        .forEach(url -> jars.putIfAbsent(ClassPath.root(url), url));
  }

  private static boolean isCurious(String name) {
    if (name.startsWith("kotlin/")) {
      return name.startsWith("kotlin/reflect/jvm/") || name.startsWith("kotlin/reflect/full/");
    }
    return INCURIOUS.stream().noneMatch(name::startsWith);
  }
}
