package dev.kindling.internal.plan;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * The names of a table's columns, no two of which Spark would confuse. Immutable and thread-safe. A
 * list shares its storage with the one that it extends, so that a loop which adds columns one at a
 * time takes linear time.
 */
public final class ColumnNames extends AbstractList<String> implements RandomAccess {
  private static final class Storage {
    final List<String> names = new ArrayList<>();
    final Map<String, Integer> positions = new HashMap<>();
  }

  private final Storage storage;
  private final int size;

  private ColumnNames(Storage storage, int size) {
    this.storage = storage;
    this.size = size;
  }

  /** Throws IllegalArgumentException if two of the names clash. */
  public static ColumnNames of(Collection<String> names) {
    if (names instanceof ColumnNames checked) {
      return checked;
    }
    ColumnNames all = new ColumnNames(new Storage(), 0);
    for (String name : names) {
      all = all.plus(name);
    }
    return all;
  }

  /** The name in the form by which Spark compares it. */
  public static String folded(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** These names and one more. Throws IllegalArgumentException if it clashes with one of them. */
  public ColumnNames plus(String name) {
    String twin = ignoringCase(name);
    if (twin != null) {
      throw new IllegalArgumentException(
          twin.equals(name)
              ? "two columns would be named `" + name + "`. Give one another name."
              : "Spark cannot tell the columns `"
                  + twin
                  + "` and `"
                  + name
                  + "` apart. Give one another name.");
    }
    synchronized (storage) {
      if (storage.names.size() == size) {
        storage.names.add(name);
        storage.positions.put(folded(name), size);
        return new ColumnNames(storage, size + 1);
      }
    }
    return of(new ArrayList<>(this)).plus(name);
  }

  /** The column that SQL text would mean by this name, or null. */
  public @Nullable String ignoringCase(String name) {
    synchronized (storage) {
      Integer position = storage.positions.get(folded(name));
      return position == null || position >= size ? null : storage.names.get(position);
    }
  }

  @Override
  public boolean contains(@Nullable Object name) {
    return name instanceof String text && text.equals(ignoringCase(text));
  }

  @Override
  public String get(int position) {
    synchronized (storage) {
      return storage.names.get(Objects.checkIndex(position, size));
    }
  }

  @Override
  public int size() {
    return size;
  }
}
