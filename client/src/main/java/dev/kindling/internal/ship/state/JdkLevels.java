package dev.kindling.internal.ship.state;

import dev.kindling.internal.state.DeepAccess;
import dev.kindling.internal.state.HashTables;
import dev.kindling.internal.state.StateFormat.LevelTag;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The JDK classes whose serial form would not do: it changes a table's order, runs a comparator too
 * early, or does not exist.
 */
@SuppressWarnings("EnumOrdinal") // The writer and the reader are the same version of Kindling.
final class JdkLevels {
  /** The place of a key in its table. Keys are not shown: they are values, and may be secret. */
  static final String KEY = "a key";

  static final String THREADS_VALUE = "its value";

  private static final int DEFAULT_CAPACITY = 16;
  private static final Set<Class<?>> KNOWN =
      Set.of(
          Enum.class,
          ArrayList.class,
          PriorityQueue.class,
          HashSet.class,
          HashMap.class,
          LinkedHashMap.class,
          ConcurrentHashMap.class,
          Hashtable.class,
          Properties.class,
          ThreadLocal.class);

  private final Graph graph;
  private final Node node;

  private JdkLevels(Graph graph, Node node) {
    this.graph = graph;
    this.node = node;
  }

  static boolean knows(Class<?> level) {
    return KNOWN.contains(level);
  }

  static Node.Level immutableTable(Graph graph, Node node) {
    JdkLevels levels = new JdkLevels(graph, node);
    Class<?> type = node.value.getClass();
    if (node.value instanceof Map<?, ?> map) {
      return levels.table(type, HashTables.Kind.IMMUTABLE_MAP, 0, 0, map);
    }
    Set<?> set = (Set<?>) node.value;
    List<@Nullable Object> items =
        new ArrayList<>(List.of(HashTables.Kind.IMMUTABLE_SET.ordinal(), 0, 0f));
    set.forEach(key -> items.add(levels.key(key, set::contains)));
    return new Node.Level(type, LevelTag.TABLE, items);
  }

  /** One of the known classes' share of an object, or null if a subclass's share covers it. */
  static Node.@Nullable Level of(Graph graph, Node node, Class<?> level) {
    return new JdkLevels(graph, node).level(level);
  }

  private Node.@Nullable Level level(Class<?> level) {
    Object value = node.value;
    if (level == Enum.class) {
      return fields(level, "name", "ordinal");
    }
    if (level == ArrayList.class) {
      Object[] elements =
          Arrays.copyOf((Object[]) require(level, "elementData"), (Integer) require(level, "size"));
      return fields(
          level,
          List.of("elementData", "size"),
          Arrays.asList(graph.helper(node, elements), elements.length));
    }
    if (level == PriorityQueue.class) {
      return fields(level, "queue", "size", "comparator");
    }
    if (level == HashSet.class) {
      return fields(level, List.of("map"), List.of(graph.helper(node, require(level, "map"))));
    }
    if (level == Properties.class) {
      return fields(level, "map", "defaults");
    }
    if (level == ThreadLocal.class) {
      return threadLocal((ThreadLocal<?>) value);
    }
    boolean coveredBelow =
        (level == HashMap.class && value instanceof LinkedHashMap) || value instanceof Properties;
    return coveredBelow ? null : hashTable(level);
  }

  private Node.Level hashTable(Class<?> level) {
    Map<?, ?> plain = withoutOverrides(level);
    int length =
        DeepAccess.get(DeepAccess.field(level, "table"), plain) instanceof Object[] buckets
            ? buckets.length
            : 0;
    if (level == ConcurrentHashMap.class) {
      return table(
          level,
          HashTables.Kind.CONCURRENT,
          length > 0 ? length : (Integer) require(level, "sizeCtl"),
          0,
          plain);
    }
    float loadFactor = (Float) require(level, "loadFactor");
    if (level == Hashtable.class) {
      return table(level, HashTables.Kind.HASHTABLE, length, loadFactor, plain);
    }
    // Until its first entry, a map keeps the capacity that it was asked for as its threshold.
    int capacity = length > 0 ? length : (Integer) require(level, "threshold");
    HashTables.Kind kind = HashTables.Kind.HASH_MAP;
    if (level == LinkedHashMap.class) {
      kind =
          (Boolean) require(level, "accessOrder")
              ? HashTables.Kind.LINKED_BY_ACCESS
              : HashTables.Kind.LINKED;
    }
    return table(level, kind, capacity > 0 ? capacity : DEFAULT_CAPACITY, loadFactor, plain);
  }

  /**
   * The same entries in an object of the JDK's own class, since a subclass may answer otherwise.
   */
  private Map<?, ?> withoutOverrides(Class<?> level) {
    if (node.value.getClass() == level) {
      return (Map<?, ?>) node.value;
    }
    Object plain = DeepAccess.allocate(level);
    for (Class<?> type = level; type != Object.class; type = type.getSuperclass()) {
      DeepAccess.copyFields(type, node.value, plain);
    }
    return (Map<?, ?>) plain;
  }

  private Node.Level table(
      Class<?> level, HashTables.Kind kind, int capacity, float loadFactor, Map<?, ?> map) {
    List<@Nullable Object> items = new ArrayList<>(List.of(kind.ordinal(), capacity, loadFactor));
    map.forEach(
        (key, value) -> {
          items.add(key(key, map::containsKey));
          items.add(graph.part(node, value, "a value", Object.class));
        });
    return new Node.Level(level, LevelTag.TABLE, items);
  }

  private @Nullable Node key(@Nullable Object key, Predicate<Object> isFound) {
    if (key != null && !(key instanceof String || key instanceof Number) && !isFound.test(key)) {
      Node table = node.helper ? Objects.requireNonNull(node.holder) : node;
      throw new Obstacle(
          table,
          "one of its keys has changed since it was put in, so it finds that key on the cluster and not here",
          "Remove a key before changing it, and then put it back.");
    }
    return graph.part(node, key, KEY, Object.class);
  }

  /** Its value in this thread, if it has one. Asking the variable itself would give it one. */
  private Node.Level threadLocal(ThreadLocal<?> variable) {
    Class<?> declaring =
        variable instanceof InheritableThreadLocal
            ? InheritableThreadLocal.class
            : ThreadLocal.class;
    Object values = DeepAccess.callOn(variable, declaring, "getMap", Thread.currentThread());
    Object entry =
        values == null ? null : DeepAccess.callOn(values, values.getClass(), "getEntry", variable);
    List<@Nullable Object> items = new ArrayList<>();
    if (entry != null) {
      items.add(graph.part(node, DeepAccess.named(entry, "value"), THREADS_VALUE, Object.class));
    }
    return new Node.Level(ThreadLocal.class, LevelTag.THREAD_LOCAL, items);
  }

  private Object require(Class<?> level, String name) {
    return Objects.requireNonNull(DeepAccess.get(DeepAccess.field(level, name), node.value));
  }

  private Node.Level fields(Class<?> level, String... names) {
    List<Field> fields = Arrays.stream(names).map(name -> DeepAccess.field(level, name)).toList();
    return new Node.Level(level, LevelTag.FIELDS, List.of(graph.fields(node, fields)));
  }

  private static Node.Level fields(
      Class<?> level, List<String> names, List<@Nullable Object> values) {
    return new Node.Level(level, LevelTag.FIELDS, List.of(new Node.Fields(names, values)));
  }
}
