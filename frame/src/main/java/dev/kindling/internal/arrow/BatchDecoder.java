package dev.kindling.internal.arrow;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Schema;
import dev.kindling.internal.vector.BytesBuilder;
import dev.kindling.internal.vector.BytesVector;
import dev.kindling.internal.vector.ConversionException;
import dev.kindling.internal.vector.FixedVector;
import dev.kindling.internal.vector.Layout;
import dev.kindling.internal.vector.ListVector;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.Variants;
import dev.kindling.internal.vector.Vector;
import dev.kindling.internal.vector.VectorBuilder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.FixedSizeList;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Type;
import org.jspecify.annotations.Nullable;

/** Copies the buffers of one record batch into vectors. */
final class BatchDecoder {
  /** A column of nulls has no bytes that would bound its length. */
  private static final int MAX_NULLS = 1 << 27;

  private static final int VIEW_BYTES = 16;
  private static final int INLINE_BYTES = 12;
  private static final long NANOS_IN_DAY = 86_400_000_000_000L;

  private final Buffers buffers;
  private final Map<Long, Vector> dictionaries;

  BatchDecoder(Buffers buffers, Map<Long, Vector> dictionaries) {
    this.buffers = buffers;
    this.dictionaries = dictionaries;
  }

  StructVector decode(org.apache.arrow.flatbuf.Schema arrow, Schema schema) {
    int rows = Objects.checkIndex(buffers.rowCount(), Integer.MAX_VALUE);
    return StructVector.of(schema, rows, children(arrow::fields, schema, rows));
  }

  private Vector[] children(
      IntFunction<org.apache.arrow.flatbuf.Field> fields, Schema schema, int size) {
    Vector[] children = new Vector[schema.size()];
    for (int i = 0; i < children.length; i++) {
      try {
        Vector child = vector(fields.apply(i), schema.field(i).type());
        Objects.checkFromToIndex(0, size, child.size());
        children[i] = child.slice(0, size);
      } catch (ConversionException e) {
        throw e.inColumn(schema.field(i).name());
      }
    }
    return children;
  }

  private Vector vector(org.apache.arrow.flatbuf.Field field, DataType type) {
    return field.dictionary() == null ? values(field, type) : lookedUp(field, type);
  }

  /** A column that lies in the batch, as the values of a dictionary do too. */
  Vector values(org.apache.arrow.flatbuf.Field field, DataType type) {
    FieldNode node = buffers.node();
    int size = Objects.checkIndex(Math.toIntExact(node.length()), Integer.MAX_VALUE);
    if (type == Simple.NULL) {
      if (size > MAX_NULLS) {
        throw new ConversionException("a batch may have at most " + MAX_NULLS + " untyped nulls");
      }
      BitSet all = new BitSet();
      all.set(0, size);
      return new FixedVector(type, size, all, new byte[size]);
    }
    BitSet nulls = nulls(buffers.next(), node.nullCount(), size);
    Widening widening = Widening.of(field);
    if (widening != null) {
      return widened(widening, size, nulls);
    }
    if (type == Simple.BOOLEAN) {
      ByteBuffer bits = buffers.holding((size + 7L) / 8);
      byte[] flags = new byte[size];
      for (int i = 0; i < size; i++) {
        flags[i] = (byte) ((bits.get(i >> 3) >> (i & 7)) & 1);
      }
      return new FixedVector(type, size, nulls, flags);
    }
    Layout layout = Layout.of(type);
    if (layout != null) {
      ByteBuffer bytes = buffers.holding((long) size * layout.width());
      Object values = layout.allocate(size);
      layout.read(bytes, values, 0, size);
      FixedVector vector = new FixedVector(type, size, nulls, values);
      long unit = ArrowTypes.nanosPerCount(field);
      return unit == 0 ? vector : rescaled(vector, unit, type == Simple.TIME ? 1 : 1000);
    }
    if (type instanceof DataType.Struct struct) {
      return new StructVector(type, size, nulls, children(field::children, struct.schema(), size));
    }
    if (type == Simple.VARIANT) {
      return variants(field, size, nulls);
    }
    if (field.typeType() == Type.Utf8View || field.typeType() == Type.BinaryView) {
      return views(type, size, nulls);
    }
    if (field.typeType() == Type.FixedSizeList) {
      return fixedLists(field, type, size, nulls);
    }
    int[] offsets = offsets(field.typeType(), size);
    if (type instanceof Simple) {
      ByteBuffer bytes = buffers.holding(offsets[size]);
      byte[] data = new byte[offsets[size]];
      bytes.get(data);
      return new BytesVector(type, size, nulls, offsets, data);
    }
    Vector child = vector(field.children(0), ListVector.childType(type));
    Objects.checkFromToIndex(0, offsets[size], child.size());
    return new ListVector(type, size, nulls, offsets, child);
  }

  private Vector lookedUp(org.apache.arrow.flatbuf.Field field, DataType type) {
    FieldNode node = buffers.node();
    int size = Math.toIntExact(node.length());
    BitSet nulls = nulls(buffers.next(), node.nullCount(), size);
    Int index = field.dictionary().indexType();
    int width = index == null ? 4 : Math.max(1, index.bitWidth() / 8);
    ByteBuffer codes = buffers.holding((long) size * width);
    Vector entries = dictionaries.get(field.dictionary().id());
    VectorBuilder values = VectorBuilder.of(type, size);
    for (int row = 0; row < size; row++) {
      if (nulls != null && nulls.get(row)) {
        values.addNull();
        continue;
      }
      if (entries == null || !entries.type().equals(type)) {
        throw new ConversionException("its dictionary does not come before its rows");
      }
      long code =
          switch (width) {
            case 1 -> Byte.toUnsignedInt(codes.get(row));
            case 2 -> codes.getChar(2 * row);
            case 4 -> codes.getInt(4 * row);
            default -> codes.getLong(8 * row);
          };
      int entry = (int) Objects.checkIndex(code, entries.size());
      values.addRange(entries, entry, entry + 1);
    }
    return values.build();
  }

  private Vector widened(Widening widening, int size, @Nullable BitSet nulls) {
    ByteBuffer bytes = buffers.holding((long) size * Math.max(1, widening.width()));
    Objects.checkIndex(widening.width(), size == 0 ? Integer.MAX_VALUE : bytes.remaining() + 1);
    VectorBuilder values = VectorBuilder.of(widening.type(), size);
    for (int row = 0; row < size; row++) {
      boolean isNull = nulls != null && nulls.get(row);
      values.add(isNull ? null : widening.value().apply(bytes, row * widening.width()));
    }
    return values.build();
  }

  /** A view is a length, and then the bytes themselves or the buffer and offset that hold them. */
  private Vector views(DataType type, int size, @Nullable BitSet nulls) {
    ByteBuffer views = buffers.holding((long) size * VIEW_BYTES);
    List<ByteBuffer> stores = new ArrayList<>();
    for (long left = buffers.viewBufferCount(); left > 0; left--) {
      stores.add(buffers.next());
    }
    BytesBuilder values = (BytesBuilder) VectorBuilder.of(type, size);
    for (int row = 0, at = 0; row < size; row++, at += VIEW_BYTES) {
      if (nulls != null && nulls.get(row)) {
        values.addNull();
        continue;
      }
      int length = views.getInt(at);
      ByteBuffer value =
          length <= INLINE_BYTES
              ? views.slice(at + 4, length)
              : stores.get(views.getInt(at + 8)).slice(views.getInt(at + 12), length);
      byte[] bytes = new byte[length];
      value.get(bytes);
      values.addBytes(bytes);
    }
    return values.build();
  }

  private Vector fixedLists(
      org.apache.arrow.flatbuf.Field field, DataType type, int size, @Nullable BitSet nulls) {
    int length = ((FixedSizeList) field.type(new FixedSizeList())).listSize();
    Vector child = vector(field.children(0), ListVector.childType(type));
    Objects.checkFromToIndex(0, (long) size * (length == 0 ? 1 : length), child.size());
    int[] offsets = new int[size + 1];
    Arrays.setAll(offsets, row -> row * length);
    return new ListVector(type, size, nulls, offsets, child);
  }

  private static @Nullable BitSet nulls(ByteBuffer validity, long count, int size) {
    if (count == 0) {
      return null;
    }
    Objects.checkFromToIndex(0, (size + 7L) / 8, validity.remaining());
    BitSet nulls = BitSet.valueOf(validity);
    nulls.flip(0, size);
    nulls.clear(size, Math.max(size, nulls.length()));
    return nulls;
  }

  private int[] offsets(byte arrowType, int size) {
    ByteBuffer bytes = buffers.next();
    if (size == 0) {
      return new int[1];
    }
    boolean large =
        arrowType == Type.LargeUtf8 || arrowType == Type.LargeBinary || arrowType == Type.LargeList;
    Objects.checkFromToIndex(0, (size + 1L) * (large ? 8 : 4), bytes.remaining());
    int[] offsets = new int[size + 1];
    if (large) {
      Arrays.setAll(offsets, i -> Math.toIntExact(bytes.getLong(8 * i)));
    } else {
      Layout.INT.read(bytes, offsets, 0, size + 1);
    }
    for (int i = 0; i < size; i++) {
      Objects.checkFromToIndex(offsets[i], offsets[i + 1], Integer.MAX_VALUE);
    }
    return offsets;
  }

  private static Vector rescaled(FixedVector times, long unit, long wanted) {
    long[] counts = (long[]) times.array();
    for (int i = 0; unit != wanted && i < counts.length; i++) {
      if (times.isNull(i)) {
        continue;
      }
      if (unit < wanted && counts[i] % (wanted / unit) != 0) {
        throw new ConversionException(
            "row " + i + " has nanoseconds, and Spark keeps microseconds. Round the column first.");
      }
      counts[i] =
          unit < wanted
              ? counts[i] / (wanted / unit)
              : Math.multiplyExact(counts[i], unit / wanted);
    }
    for (int i = 0; times.type() == Simple.TIME && i < counts.length; i++) {
      Objects.checkIndex(times.isNull(i) ? 0 : counts[i], NANOS_IN_DAY);
    }
    return times;
  }

  private Vector variants(org.apache.arrow.flatbuf.Field field, int size, @Nullable BitSet nulls) {
    BytesVector values = (BytesVector) vector(field.children(0), Simple.BINARY);
    BytesVector metadata = (BytesVector) vector(field.children(1), Simple.BINARY);
    BytesBuilder joined = (BytesBuilder) VectorBuilder.of(Simple.VARIANT, size);
    for (int i = 0; i < size; i++) {
      if (nulls != null && nulls.get(i)) {
        joined.addNull();
      } else {
        joined.addBytes(Variants.join(metadata.bytesAt(i), values.bytesAt(i)));
      }
    }
    return joined.build();
  }
}
