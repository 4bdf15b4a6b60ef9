package dev.kindling.internal.vector;

import dev.kindling.frame.Row;
import dev.kindling.frame.Schema;
import dev.kindling.internal.util.ValueText;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A row that reads from its vectors in place. */
final class VectorRow implements Row {
  private static final long serialVersionUID = 1;

  private final StructVector data;
  private final int row;

  VectorRow(StructVector data, int row) {
    this.data = data;
    this.row = row;
  }

  @Override
  public Schema schema() {
    return data.schema();
  }

  @Override
  public @Nullable Object get(int position) {
    return data.child(position).get(row);
  }

  @Override
  public boolean isNull(String name) {
    return vector(name).isNull(row);
  }

  @Override
  public double getDouble(String name) {
    return Primitives.getDouble(name, vector(name), row);
  }

  @Override
  public long getLong(String name) {
    return Primitives.getLong(name, vector(name), row);
  }

  @Override
  public boolean getBoolean(String name) {
    return Primitives.getBoolean(name, vector(name), row);
  }

  private Vector vector(String name) {
    return data.child(schema().indexOf(name));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof VectorRow that
        && schema().equals(that.schema())
        && comparable(values()).equals(comparable(that.values()));
  }

  @Override
  public int hashCode() {
    return comparable(values()).hashCode();
  }

  /** The value with each byte array wrapped, so that it compares by content. */
  private static Object comparable(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(VectorRow::comparable).toList();
    }
    if (value instanceof Map<?, ?> map) {
      Map<Object, Object> wrapped = new HashMap<>();
      map.forEach((key, item) -> wrapped.put(comparable(key), comparable(item)));
      return wrapped;
    }
    return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : Optional.ofNullable(value);
  }

  @Override
  public String toString() {
    return ValueText.exact(this);
  }

  /** A row that a function captures travels without the rest of its frame. */
  private Object writeReplace() {
    return data.size() == 1 ? this : new VectorRow(data.slice(row, row + 1), 0);
  }
}
