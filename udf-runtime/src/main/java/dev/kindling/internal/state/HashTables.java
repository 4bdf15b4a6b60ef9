package dev.kindling.internal.state;

import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Fills the JDK's hash tables, at the capacity that they had, so that they iterate in the same
 * order.
 *
 * <p>A key's hash may depend on an object that is filled later, even on the table itself. So a
 * table is built aside and its insides are moved into the object that others hold, which can be
 * done again until it finds all its keys.
 */
@SuppressWarnings("EnumOrdinal") // The writer and the reader are the same version of Kindling.
public final class HashTables {
  /** How often a table may be rebuilt. Each round settles one more level of tables within keys. */
  private static final int ROUNDS = 64;

  /**
   * What a table is. Its items are this kind's number, the capacity, the load factor, and the
   * entries.
   */
  public enum Kind {
    HASH_MAP,
    LINKED,
    LINKED_BY_ACCESS,
    CONCURRENT,
    HASHTABLE,
    IMMUTABLE_MAP,
    /** It has keys only. */
    IMMUTABLE_SET
  }

  private static final int HEADER = 3;

  private final DeepAccess.Writer writer;
  private final List<Table> doubtful = new ArrayList<>();

  HashTables(DeepAccess.Writer writer) {
    this.writer = writer;
  }

  void fill(Object target, Cell.Level level) {
    Table table = new Table(target, level);
    table.build();
    if (!table.hasPlainKeys() || table.failure != null) {
      doubtful.add(table);
    }
  }

  /** Builds again those tables that do not find their keys. */
  void repair() {
    boolean changed = true;
    for (int round = 0; changed && round < ROUNDS; round++) {
      changed = false;
      for (Table table : doubtful) {
        if (!table.isWhole()) {
          table.build();
          changed = true;
        }
      }
    }
  }

  void requireWhole() {
    repair();
    for (Table table : doubtful) {
      if (!table.isWhole()) {
        throw new IllegalStateException(
            "a "
                + table.target.getClass().getName()
                + " does not find its keys on the cluster. Their hashCode or equals gives other answers here.",
            table.failure);
      }
    }
  }

  private final class Table {
    private final Object target;
    private final Kind kind;
    private final int capacity;
    private final float loadFactor;
    private final List<@Nullable Object> keys = new ArrayList<>();
    private final List<@Nullable Object> values = new ArrayList<>();
    private Set<?> built = Set.of();
    private @Nullable RuntimeException failure;

    Table(Object target, Cell.Level level) {
      List<@Nullable Object> items = level.items();
      this.target = target;
      this.kind = Kind.values()[(Integer) Objects.requireNonNull(items.get(0))];
      this.capacity = (Integer) Objects.requireNonNull(items.get(1));
      this.loadFactor = (Float) Objects.requireNonNull(items.get(2));
      for (Iterator<@Nullable Object> rest = items.listIterator(HEADER); rest.hasNext(); ) {
        keys.add(Cell.valueOf(rest.next()));
        values.add(kind == Kind.IMMUTABLE_SET ? null : Cell.valueOf(rest.next()));
      }
    }

    boolean hasPlainKeys() {
      return keys.stream()
          .allMatch(
              key ->
                  key == null || key instanceof String || key instanceof Enum || Values.isBox(key));
    }

    boolean isWhole() {
      try {
        return failure == null && built.size() == keys.size() && built.containsAll(keys);
      } catch (RuntimeException e) {
        return false;
      }
    }

    void build() {
      try {
        Object table = make();
        for (Class<?> level = table.getClass();
            level != AbstractMap.class && level != null;
            level = level.getSuperclass()) {
          DeepAccess.copyFields(level, table, target, writer);
        }
        // The view is taken last, or the target would get it with the other fields.
        built = table instanceof Map<?, ?> map ? map.keySet() : (Set<?>) table;
        failure = null;
      } catch (RuntimeException e) {
        failure = e;
      }
    }

    @SuppressWarnings({"JdkObsolete", "NullAway"}) // Each kind holds null only if the original did.
    private Object make() {
      return switch (kind) {
        case HASH_MAP -> filled(new HashMap<>(capacity, loadFactor));
        case LINKED, LINKED_BY_ACCESS ->
            filled(new LinkedHashMap<>(capacity, loadFactor, kind == Kind.LINKED_BY_ACCESS));
        // This constructor takes a number of entries, and rounds one more up to a power of two.
        case CONCURRENT ->
            filled(
                capacity == 0
                    ? new ConcurrentHashMap<>()
                    : new ConcurrentHashMap<>(capacity - 1, 1f));
        case HASHTABLE -> {
          // It puts a new entry before those of its bucket.
          Map<Object, Object> table = new Hashtable<>(capacity, loadFactor);
          for (int i = keys.size() - 1; i >= 0; i--) {
            table.put(keys.get(i), values.get(i));
          }
          yield table;
        }
        case IMMUTABLE_MAP -> Map.copyOf(filled(new HashMap<>()));
        case IMMUTABLE_SET -> Set.of(keys.toArray());
      };
    }

    private Map<@Nullable Object, @Nullable Object> filled(
        Map<@Nullable Object, @Nullable Object> table) {
      for (int i = 0; i < keys.size(); i++) {
        table.put(keys.get(i), values.get(i));
      }
      return table;
    }
  }
}
