package dev.kindling.frame;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of a {@link Frame}, or the value of a struct. Immutable.
 *
 * <p>The primitive getters throw {@link IllegalStateException} on a null: ask {@link #isNull}
 * first, or use {@link #get}.
 */
public interface Row extends Serializable {
  /** A row from names and values in turn, typed as {@link Frame#row(String, Object, Object...)}. */
  static Row of(String name, @Nullable Object value, @Nullable Object... more) {
    return Frame.row(name, value, more).rows().get(0);
  }

  /** The names and types of the values. */
  Schema schema();

  /** The value at a position from 0, of the class that its {@link DataType} names, or null. */
  @Nullable Object get(int position);

  /** The value of a column, of the class that its {@link DataType} names, or null. */
  default @Nullable Object get(String name) {
    return get(schema().indexOf(name));
  }

  /** The value of a column as the given class, or null. */
  default <T> @Nullable T get(String name, Class<T> type) {
    Object value = get(name);
    if (value != null && !type.isInstance(value)) {
      throw new IllegalArgumentException(
          "`" + name + "` holds " + schema().field(name).type() + ", not " + type.getSimpleName());
    }
    return type.cast(value);
  }

  /** Whether a column's value is null. */
  boolean isNull(String name);

  /** The value of a numeric column, as the nearest double. */
  double getDouble(String name);

  /** The value of a numeric column, which must be a whole number. */
  long getLong(String name);

  /** The value of a numeric column, which must be a whole number that fits an int. */
  default int getInt(String name) {
    return Math.toIntExact(getLong(name));
  }

  /** The value of a boolean column. */
  boolean getBoolean(String name);

  /** The value of a string column, or null. */
  default @Nullable String getString(String name) {
    return get(name, String.class);
  }

  /** All values, in order. */
  default List<@Nullable Object> values() {
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < schema().size(); i++) {
      values.add(get(i));
    }
    return Collections.unmodifiableList(values);
  }
}
