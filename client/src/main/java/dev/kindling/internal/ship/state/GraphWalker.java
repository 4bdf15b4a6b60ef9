package dev.kindling.internal.ship.state;

import dev.kindling.internal.ship.reach.ClassPath;
import dev.kindling.internal.ship.reach.Hierarchy;
import dev.kindling.internal.ship.reach.Need;
import dev.kindling.internal.ship.reach.ParsedClass;
import dev.kindling.internal.ship.reach.Reach;
import dev.kindling.internal.ship.reach.StaticFields;
import dev.kindling.internal.ship.reach.Unshippable;
import dev.kindling.internal.state.DeepAccess;
import dev.kindling.internal.state.LambdaSite;
import dev.kindling.internal.state.StateFormat.RootTag;
import dev.kindling.internal.task.RecordAdapter;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/**
 * Walks from functions and static fields to every object that they lead to.
 *
 * <p>An object may bring more code, and that code may read more fields or run an initializer. So
 * the walk is repeated until one finds nothing new, which the first or the second mostly does.
 */
public final class GraphWalker {
  private final ClassPath classPath;
  private final Reach reach;
  private final Paths paths;
  private final Hashes hashes;
  private final Constants constants;
  private final Set<Class<?>> useOwnForm = new HashSet<>();

  public GraphWalker(ClassPath classPath, Hierarchy hierarchy, Reach reach) {
    this.classPath = classPath;
    this.reach = reach;
    this.paths = new Paths(hierarchy);
    this.hashes = new Hashes(classPath);
    this.constants = new Constants(classPath, reach);
  }

  /** A static field and its value, as an item. */
  record Root(RootTag tag, Field field, @Nullable Object item, String why) {}

  /**
   * Takes the state of some functions, and of the static fields that they can read.
   *
   * @param label what the functions are, for messages
   * @param settings the static fields of libraries that travel too
   * @throws Unshippable if anything among it cannot be shown to arrive equal
   */
  public Snapshot walk(Map<String, Object> functions, String label, List<Field> settings) {
    for (Object function : functions.values()) {
      prime(RecordAdapter.unwrap(function));
    }
    while (true) {
      Walk walk = new Walk(functions, label, settings);
      try {
        walk.run();
        if (walk.isComplete()) {
          return walk.snapshot();
        }
      } catch (Obstacle obstacle) {
        if (!walk.tookConstantForCopy() && !avoid(obstacle, walk)) {
          throw new Unshippable(paths.refusal(obstacle));
        }
      }
    }
  }

  /**
   * Follows a function's own code first, so that the first walk already knows most of what it
   * reads.
   */
  private void prime(Object function) {
    classPath.see(function.getClass());
    LambdaSite site =
        LambdaSites.isLambda(function.getClass()) ? LambdaSites.of(function, classPath) : null;
    if (site != null) {
      reach.values().lambda(site, Need.CERTAIN);
    } else if (!function.getClass().isHidden() && !Proxy.isProxyClass(function.getClass())) {
      reach.values().entryPoint(function.getClass());
    }
    reach.settle();
  }

  /** Finds a way round an obstacle for the next walk, and tells whether there is one. */
  private boolean avoid(Obstacle obstacle, Walk walk) {
    for (Node node = obstacle.node; node != null; node = node.holder) {
      Class<?> type = node.value.getClass();
      if (Instances.hasHooks(type) && useOwnForm.add(type)) {
        return true;
      }
    }
    Field field = walk.optional.get(obstacle.node.root());
    if (field != null) {
      reach.statics().withhold(field, paths.refusal(obstacle));
    }
    return field != null;
  }

  private final class Walk {
    final Graph graph = new Graph(classPath, reach);
    final Instances instances = new Instances(classPath, reach, graph, hashes, useOwnForm);
    final Map<Node, Field> optional = new HashMap<>();
    private final Map<String, Object> functions;
    private final String label;
    private final List<Field> settings;
    private final Shaper shaper;
    private final Map<String, Node> results = new LinkedHashMap<>();
    private final Map<Field, Root> roots = new HashMap<>();
    private final int initializersBefore = reach.statics().initializersRun();

    Walk(Map<String, Object> functions, String label, List<Field> settings) {
      this.functions = functions;
      this.label = label;
      this.settings = settings;
      Class<?> home =
          functions.values().stream()
              .<Class<?>>map(function -> RecordAdapter.unwrap(function).getClass().getNestHost())
              .findFirst()
              .orElse(Object.class);
      this.shaper = new Shaper(classPath, reach, graph, constants, instances, home);
    }

    void run() {
      functions.forEach(
          (name, function) ->
              results.put(name, graph.root(function, label, function.getClass(), Need.CERTAIN)));
      settings.forEach(this::addSetting);
      int known;
      do {
        drain();
        known = roots.size();
        for (StaticFields.Wanted wanted : reach.statics().wanted()) {
          if (!roots.containsKey(wanted.field())) {
            addStatic(wanted);
            drain();
          }
        }
      } while (roots.size() > known);
    }

    private void drain() {
      for (Node node = graph.next(); node != null; node = graph.next()) {
        shaper.shape(node);
      }
      reach.settle();
    }

    private void addStatic(StaticFields.Wanted wanted) {
      Field field = wanted.field();
      Object value = DeepAccess.get(field, null);
      boolean isNew = value != null && graph.find(value) == null;
      Object item = item(field, value, field.getType(), wanted.need());
      if (isNew && wanted.need() == Need.POSSIBLE && item instanceof Node node) {
        optional.put(node, field);
      }
      roots.put(field, new Root(RootTag.ASSIGN, field, item, "read by " + wanted.reader()));
    }

    private void addSetting(Field field) {
      reach.values().mention(field.getDeclaringClass());
      Object value = DeepAccess.get(field, null);
      boolean fixed = Modifier.isFinal(field.getModifiers());
      if (fixed) {
        // The collection itself is a constant, so its contents travel in another.
        value =
            value instanceof Map<?, ?> map
                ? new LinkedHashMap<>(map)
                : new ArrayList<>((Collection<?>) Objects.requireNonNull(value));
      }
      roots.put(
          field,
          new Root(
              fixed ? RootTag.REFILL : RootTag.ASSIGN,
              field,
              item(field, value, Object.class, Need.CERTAIN),
              "a library's, set by your code"));
    }

    private @Nullable Object item(
        Field field, @Nullable Object value, Class<?> declared, Need need) {
      return value == null || field.getType().isPrimitive()
          ? value
          : graph.root(value, "static field " + nameOf(field), declared, need);
    }

    boolean tookConstantForCopy() {
      return constants.anyIs(graph::isCopied);
    }

    boolean isComplete() {
      return reach.statics().initializersRun() == initializersBefore
          && !instances.missedAField()
          && !tookConstantForCopy();
    }

    Snapshot snapshot() {
      // A class with native methods runs its initializer when it is first set, so it comes last.
      List<Root> statics =
          roots.values().stream()
              .sorted(
                  Comparator.comparing(
                          (Root root) -> hasNativeMethods(root.field().getDeclaringClass()))
                      .thenComparing(root -> root.field().toString()))
              .toList();
      return new Sections(reach, graph, paths)
          .cut(statics, results, shaper.shared(), shaper.files(), instances.javaApis());
    }
  }

  private boolean hasNativeMethods(Class<?> type) {
    return classPath.parse(Type.getInternalName(type)).hasNativeMethods();
  }

  static String nameOf(Field field) {
    return ParsedClass.javaName(field.getDeclaringClass().getName()) + "." + field.getName();
  }
}
