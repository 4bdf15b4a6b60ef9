package dev.kindling.internal.arrow;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.vector.BytesVector;
import dev.kindling.internal.vector.FixedVector;
import dev.kindling.internal.vector.Layout;
import dev.kindling.internal.vector.ListVector;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.Variants;
import dev.kindling.internal.vector.Vector;
import dev.kindling.internal.vector.VectorBuilder;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.RecordBatch;

/** Lays the vectors of a frame out as one record batch. */
final class BatchEncoder {
  private record Region(int offset, int length, Consumer<ByteBuffer> content) {}

  private final int rows;
  private final List<Vector> nodes = new ArrayList<>();
  private final List<Region> regions = new ArrayList<>();
  private int bodyLength;

  BatchEncoder(StructVector frame) {
    rows = frame.size();
    addChildren(frame);
  }

  private void addChildren(StructVector struct) {
    for (int i = 0; i < struct.schema().size(); i++) {
      add(struct.child(i).flat());
    }
  }

  private void add(Vector vector) {
    nodes.add(vector);
    int size = vector.size();
    if (vector.type() == Simple.NULL) {
      return;
    }
    addBits(vector.nulls() == null ? 0 : size, row -> !vector.isNull(row));
    if (vector instanceof FixedVector fixed && fixed.type() == Simple.BOOLEAN) {
      addBits(size, row -> fixed.longAt(row) != 0);
    } else if (vector instanceof FixedVector fixed) {
      addRegion(fixed.byteSize(), out -> fixed.layout().write(fixed.array(), 0, size, out));
    } else if (vector instanceof BytesVector variants && vector.type() == Simple.VARIANT) {
      add(variantPart(variants, Variants::value));
      add(variantPart(variants, Variants::metadata));
    } else if (vector instanceof BytesVector bytes) {
      addOffsets(bytes.offsets());
      addRegion(bytes.data().length, out -> out.put(bytes.data()));
    } else if (vector instanceof ListVector list) {
      addOffsets(list.offsets());
      add(list.child());
    } else {
      addChildren((StructVector) vector);
    }
  }

  private static Vector variantPart(BytesVector variants, UnaryOperator<byte[]> part) {
    VectorBuilder parts = VectorBuilder.of(Simple.BINARY, variants.size());
    for (int row = 0; row < variants.size(); row++) {
      parts.add(variants.isNull(row) ? new byte[0] : part.apply(variants.bytesAt(row)));
    }
    return parts.build();
  }

  private void addOffsets(int[] offsets) {
    addRegion(4L * offsets.length, out -> Layout.INT.write(offsets, 0, offsets.length, out));
  }

  private void addBits(int count, IntPredicate isSet) {
    addRegion(
        (count + 7L) / 8,
        out -> {
          BitSet bits = new BitSet(count);
          IntStream.range(0, count).filter(isSet).forEach(bits::set);
          out.put(bits.toByteArray());
        });
  }

  private void addRegion(long length, Consumer<ByteBuffer> content) {
    regions.add(new Region(bodyLength, Math.toIntExact(length), content));
    bodyLength = Math.toIntExact(bodyLength + ((length + 7) & ~7L));
  }

  int header(FlatBufferBuilder out) {
    RecordBatch.startNodesVector(out, nodes.size());
    // FlatBuffers builds a vector from its end.
    for (int i = nodes.size() - 1; i >= 0; i--) {
      FieldNode.createFieldNode(out, nodes.get(i).size(), nodes.get(i).nullCount());
    }
    int nodesAt = out.endVector();
    RecordBatch.startBuffersVector(out, regions.size());
    for (int i = regions.size() - 1; i >= 0; i--) {
      Buffer.createBuffer(out, regions.get(i).offset(), regions.get(i).length());
    }
    int buffersAt = out.endVector();
    return RecordBatch.createRecordBatch(out, rows, nodesAt, buffersAt, 0, 0);
  }

  byte[] body() {
    ByteBuffer body = ByteBuffer.allocate(bodyLength).order(ByteOrder.LITTLE_ENDIAN);
    regions.forEach(region -> region.content().accept(body.position(region.offset())));
    return body.array();
  }
}
