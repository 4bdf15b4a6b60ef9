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
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.IntFunction;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Type;
import org.jspecify.annotations.Nullable;

/** Copies the buffers of one record batch into vectors. */
final class BatchDecoder {
  private final RecordBatch batch;
  private final ByteBuffer body;
  private int nextNode;
  private int nextBuffer;

  BatchDecoder(RecordBatch batch, ByteBuffer body) {
    this.batch = batch;
    this.body = body;
  }

  StructVector decode(org.apache.arrow.flatbuf.Schema arrow, Schema schema) {
    int rows = Math.toIntExact(batch.length());
    return StructVector.of(schema, rows, children(arrow::fields, schema, rows));
  }

  private Vector[] children(
      IntFunction<org.apache.arrow.flatbuf.Field> fields, Schema schema, int size) {
    Vector[] children = new Vector[schema.size()];
    for (int i = 0; i < children.length; i++) {
      try {
        children[i] = vector(fields.apply(i), schema.field(i).type()).slice(0, size);
      } catch (ConversionException e) {
        throw e.inColumn(schema.field(i).name());
      }
    }
    return children;
  }

  private Vector vector(org.apache.arrow.flatbuf.Field field, DataType type) {
    FieldNode node = batch.nodes(Objects.checkIndex(nextNode++, batch.nodesLength()));
    int size = Math.toIntExact(node.length());
    if (type == Simple.NULL) {
      BitSet all = new BitSet();
      all.set(0, size);
      return new FixedVector(type, size, all, new byte[size]);
    }
    BitSet nulls = nulls(buffer(), node.nullCount(), size);
    if (type == Simple.BOOLEAN) {
      ByteBuffer bits = holding(buffer(), (size + 7L) / 8);
      byte[] flags = new byte[size];
      for (int i = 0; i < size; i++) {
        flags[i] = (byte) ((bits.get(i >> 3) >> (i & 7)) & 1);
      }
      return new FixedVector(type, size, nulls, flags);
    }
    Layout layout = Layout.of(type);
    if (layout != null) {
      ByteBuffer bytes = holding(buffer(), (long) size * layout.width());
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
    int[] offsets = offsets(field.typeType(), size);
    if (type instanceof Simple) {
      ByteBuffer bytes = holding(buffer(), offsets[size]);
      byte[] data = new byte[offsets[size]];
      bytes.get(data);
      return new BytesVector(type, size, nulls, offsets, data);
    }
    Vector child = vector(field.children(0), ListVector.childType(type));
    Objects.checkFromToIndex(0, offsets[size], child.size());
    return new ListVector(type, size, nulls, offsets, child);
  }

  private static @Nullable BitSet nulls(ByteBuffer validity, long count, int size) {
    if (count == 0) {
      return null;
    }
    BitSet nulls = BitSet.valueOf(holding(validity, (size + 7L) / 8));
    nulls.flip(0, size);
    nulls.clear(size, Math.max(size, nulls.length()));
    return nulls;
  }

  private int[] offsets(byte arrowType, int size) {
    ByteBuffer bytes = buffer();
    if (size == 0) {
      return new int[1];
    }
    boolean large =
        arrowType == Type.LargeUtf8 || arrowType == Type.LargeBinary || arrowType == Type.LargeList;
    holding(bytes, (size + 1L) * (large ? 8 : 4));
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

  private ByteBuffer buffer() {
    Buffer buffer = batch.buffers(Objects.checkIndex(nextBuffer++, batch.buffersLength()));
    return body.slice(Math.toIntExact(buffer.offset()), Math.toIntExact(buffer.length()))
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Checked before anything is allocated, so that a false length cannot exhaust the heap. */
  private static ByteBuffer holding(ByteBuffer buffer, long bytes) {
    Objects.checkFromToIndex(0, bytes, buffer.remaining());
    return buffer;
  }
}
