package dev.kindling.internal.vector;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Appends values to a vector. Not thread-safe; a vector that it built stays as it was. */
public abstract sealed class VectorBuilder
    permits FixedBuilder, BytesBuilder, ListBuilder, StructBuilder {
  private static final int MAX_ARRAY = Integer.MAX_VALUE - 16;

  final DataType type;
  int size;
  private @Nullable BitSet nulls;

  VectorBuilder(DataType type) {
    this.type = type;
  }

  /** A builder that allocates nothing more for up to {@code capacity} fixed-width values. */
  public static VectorBuilder of(DataType type, int capacity) {
    Layout layout = Layout.of(type);
    if (layout != null) {
      return new FixedBuilder(type, layout, capacity);
    }
    if (type instanceof Simple) {
      return new BytesBuilder(type, capacity);
    }
    if (type instanceof DataType.Struct struct) {
      return new StructBuilder(struct.schema(), capacity);
    }
    if (type instanceof DataType.Unsupported) {
      throw new ConversionException("a frame cannot hold " + type);
    }
    return new ListBuilder(type, capacity);
  }

  /** The values of a vector as another type and in one piece, if that loses nothing. */
  public static Vector convert(Vector values, DataType type) {
    Vector source = values.flat();
    if (source.type().equals(type)) {
      return source;
    }
    VectorBuilder builder = of(type, source.size());
    boolean unboxed = isPrimitiveNumber(type) && isPrimitiveNumber(source.type());
    for (int row = 0; row < source.size(); row++) {
      if (!unboxed || source.isNull(row)) {
        builder.add(source.get(row));
      } else if (source.type().isIntegral()) {
        ((FixedBuilder) builder).addLong(((FixedVector) source).longAt(row));
      } else {
        ((FixedBuilder) builder).addDouble(((FixedVector) source).doubleAt(row));
      }
    }
    return builder.build();
  }

  private static boolean isPrimitiveNumber(DataType type) {
    return type.isNumeric() && type instanceof Simple;
  }

  public final int size() {
    return size;
  }

  /** Adds a plain Java value, or throws {@link ConversionException} if it would change. */
  public final void add(@Nullable Object value) {
    if (value == null) {
      addNull();
    } else {
      addValue(value);
    }
  }

  public final void addNull() {
    markNull(size);
    addPlaceholder();
  }

  /** Adds rows of a vector of the same type. */
  public final void addRange(Vector source, int from, int to) {
    if (source instanceof ChunkedVector chunks) {
      chunks.forEachRun(from, to, this::addRange);
      return;
    }
    BitSet missing = source.nulls();
    if (missing != null) {
      BitSet part = to - from == source.size() ? missing : missing.get(from, to);
      for (int i = part.nextSetBit(0); i >= 0; i = part.nextSetBit(i + 1)) {
        markNull(size + i);
      }
    }
    copyRange(source, from, to);
  }

  /** Marks a row that is added, or about to be, as null. */
  public final void markNull(int row) {
    if (nulls == null) {
      nulls = new BitSet();
    }
    nulls.set(row);
  }

  final @Nullable BitSet nulls() {
    return nulls == null ? null : (BitSet) nulls.clone();
  }

  /** Makes room for exactly these vectors, so that nothing is grown or trimmed later. */
  void reserveFor(List<Vector> parts) {}

  public abstract Vector build();

  /** About how many bytes the values take. */
  public abstract long byteSize();

  abstract void addValue(Object value);

  abstract void addPlaceholder();

  abstract void copyRange(Vector source, int from, int to);

  static int grown(int capacity, long needed) {
    return (int) Math.max(checkedSize(needed), Math.min(MAX_ARRAY, capacity * 2L));
  }

  static int checkedSize(long size) {
    if (size > MAX_ARRAY) {
      throw new OutOfMemoryError(
          "one column of a frame holds at most 2^31 values, or 2 GiB of text");
    }
    return (int) size;
  }
}
