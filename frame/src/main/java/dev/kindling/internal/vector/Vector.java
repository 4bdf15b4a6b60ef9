package dev.kindling.internal.vector;

import dev.kindling.frame.DataType;
import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** Values of one type, with a bit for each null. Its arrays are never changed once it is built. */
public abstract sealed class Vector implements Serializable
    permits ChunkedVector, FixedVector, BytesVector, ListVector, StructVector {
  private static final long serialVersionUID = 1;

  private final DataType type;
  private final int size;
  private final @Nullable BitSet nulls;

  Vector(DataType type, int size, @Nullable BitSet nulls) {
    this.type = type;
    this.size = size;
    this.nulls = nulls == null || nulls.isEmpty() ? null : nulls;
  }

  public final DataType type() {
    return type;
  }

  public final int size() {
    return size;
  }

  /** The rows that are null, or null if none is. */
  public final @Nullable BitSet nulls() {
    return nulls;
  }

  public final boolean isNull(int row) {
    return nulls != null && nulls.get(row);
  }

  public final int nullCount() {
    return nulls == null ? 0 : nulls.cardinality();
  }

  /** The plain Java value of a row. */
  public final @Nullable Object get(int row) {
    return isNull(row) ? null : value(row);
  }

  /** Whether Spark's GROUP BY puts a row and one of another vector of this type in one group. */
  public final boolean sameKey(int row, Vector other, int otherRow) {
    boolean missing = isNull(row);
    return missing == other.isNull(otherRow) && (missing || sameValue(row, other, otherRow));
  }

  /** A hash that agrees with {@link #sameKey}, and is the same in every JVM. */
  public final long keyHash(int row) {
    return isNull(row) ? 0x5bd1e995 : valueHash(row);
  }

  /** The same values in one piece, which is not a {@link ChunkedVector}. */
  public Vector flat() {
    return this;
  }

  /** The given rows, in the given order. */
  public Vector take(int[] rows) {
    VectorBuilder builder = VectorBuilder.of(type, rows.length);
    for (int row : rows) {
      builder.addRange(this, row, row + 1);
    }
    return builder.build();
  }

  public Vector slice(int from, int to) {
    if (from == 0 && to == size) {
      return this;
    }
    VectorBuilder builder = VectorBuilder.of(type, to - from);
    builder.addRange(this, from, to);
    return builder.build();
  }

  /** A read-only view of some rows as plain Java values. */
  public final List<@Nullable Object> asList(int from, int to) {
    return new View<>(this, from, to);
  }

  /** About how many bytes the rows from {@code from} to before {@code to} take. */
  public abstract long byteSize(int from, int to);

  public final long byteSize() {
    return byteSize(0, size);
  }

  abstract Object value(int row);

  abstract boolean sameValue(int row, Vector other, int otherRow);

  abstract long valueHash(int row);

  final @Nullable BitSet nullsAt(int[] rows) {
    if (nulls == null) {
      return null;
    }
    BitSet taken = new BitSet(rows.length);
    for (int i = 0; i < rows.length; i++) {
      if (nulls.get(rows[i])) {
        taken.set(i);
      }
    }
    return taken;
  }

  /** Folds a value into a hash so that every bit of each reaches every bit of the result. */
  public static long mix(long hash, long value) {
    long mixed = (hash ^ value ^ (value >>> 32)) * 0x9E3779B97F4A7C15L + 1;
    mixed = (mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L;
    return mixed ^ (mixed >>> 32);
  }

  /** Boxes values only as they are read. */
  static final class View<T extends @Nullable Object> extends AbstractList<T>
      implements RandomAccess, Serializable {
    private static final long serialVersionUID = 1;
    private final transient Vector vector;
    private final int from;
    private final int to;

    View(Vector vector, int from, int to) {
      this.vector = vector;
      this.from = from;
      this.to = to;
    }

    @Override
    @SuppressWarnings({"unchecked", "NullAway"}) // T is the class that the vector's type names.
    public T get(int index) {
      return (T) vector.get(from + Objects.checkIndex(index, size()));
    }

    @Override
    public int size() {
      return to - from;
    }

    private Object writeReplace() {
      return Collections.unmodifiableList(new ArrayList<>(this));
    }
  }
}
