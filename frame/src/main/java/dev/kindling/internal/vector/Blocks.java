package dev.kindling.internal.vector;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Schema;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Packs rows into bytes, column by column, for a shuffle. Blocks live only inside one query, so the
 * format has no version. An instance keeps its work space between blocks, and is not thread-safe.
 */
public final class Blocks {
  private static final int HEADER_BYTES = 2 * Integer.BYTES;

  private final Narrower narrower = new Narrower();
  private ByteBuffer draft = ByteBuffer.allocate(0);

  public byte[] pack(Vector vector, int from, int to) {
    int limit =
        VectorBuilder.checkedSize(HEADER_BYTES + Long.BYTES + largestSize(vector, from, to));
    if (draft.capacity() < limit) {
      draft = littleEndian(new byte[limit]);
    }
    draft.clear().putInt(to - from).putInt((int) vector.byteSize(from, to));
    write(vector, from, to);
    return Arrays.copyOf(draft.putLong(0).array(), draft.position());
  }

  /** About how many bytes a block's rows take once they are unpacked. */
  public static int byteSize(byte[] block) {
    return littleEndian(block).getInt(Integer.BYTES);
  }

  /** The rows of some blocks, in turn. */
  public StructVector unpack(Schema schema, List<byte[]> blocks) {
    StructBuilder rows =
        new StructBuilder(
            schema, blocks.stream().mapToInt(block -> littleEndian(block).getInt()).sum());
    for (byte[] bytes : blocks) {
      ByteBuffer block = littleEndian(bytes);
      read(block.position(HEADER_BYTES), block.getInt(0), rows);
    }
    return rows.build();
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static long largestSize(Vector vector, int from, int to) {
    long size = 1 + Narrower.OVERHEAD + (vector.nulls() == null ? 0 : (to - from + 7L) / 8);
    if (vector instanceof StructVector struct) {
      for (int i = 0; i < struct.schema().size(); i++) {
        size += largestSize(struct.child(i), from, to);
      }
      return size;
    }
    if (vector instanceof ListVector list) {
      return size
          + 4L * (to - from + 1)
          + largestSize(list.child(), list.offsets()[from], list.offsets()[to]);
    }
    return size + vector.byteSize(from, to) + (vector instanceof BytesVector ? 4 : 0);
  }

  private void write(Vector vector, int from, int to) {
    BitSet nulls = vector.nulls();
    draft.put(nulls == null ? (byte) 0 : (byte) 1);
    if (nulls != null) {
      draft.put(Arrays.copyOf(nulls.get(from, to).toByteArray(), (to - from + 7) / 8));
    }
    if (vector instanceof FixedVector fixed && Narrower.takes(fixed.layout())) {
      narrower.write(fixed.array(), from, to - from, draft);
    } else if (vector instanceof FixedVector fixed) {
      fixed.layout().write(fixed.array(), from, to - from, draft);
    } else if (vector instanceof BytesVector bytes) {
      int[] ends = bytes.offsets();
      narrower.write(ends, from, to - from + 1, draft);
      draft.put(bytes.data(), ends[from], ends[to] - ends[from]);
    } else if (vector instanceof ListVector list) {
      narrower.write(list.offsets(), from, to - from + 1, draft);
      write(list.child(), list.offsets()[from], list.offsets()[to]);
    } else if (vector instanceof StructVector struct) {
      for (int i = 0; i < struct.schema().size(); i++) {
        write(struct.child(i), from, to);
      }
    }
  }

  private void read(ByteBuffer block, int count, VectorBuilder builder) {
    if (block.get() != 0) {
      int length = (count + 7) / 8;
      BitSet nulls = BitSet.valueOf(block.slice(block.position(), length));
      block.position(block.position() + length);
      for (int i = nulls.nextSetBit(0); i >= 0; i = nulls.nextSetBit(i + 1)) {
        builder.markNull(builder.size + i);
      }
    }
    if (builder instanceof FixedBuilder fixed) {
      Object array = fixed.extend(count);
      if (Narrower.takes(fixed.layout())) {
        narrower.read(block, array, fixed.size - count, count);
      } else {
        fixed.layout().read(block, array, fixed.size - count, count);
      }
    } else if (builder instanceof StructBuilder struct) {
      for (int i = 0; i < ((DataType.Struct) struct.type).schema().size(); i++) {
        read(block, count, struct.child(i));
      }
      struct.size += count;
    } else {
      int[] ends = new int[count + 1];
      narrower.read(block, ends, 0, count + 1);
      if (builder instanceof ListBuilder list) {
        read(block, ends[count] - ends[0], list.child());
        list.endRows(ends, 0, count);
      } else {
        int start = block.arrayOffset() + block.position();
        ((BytesBuilder) builder).addRun(ends, 0, count, block.array(), start);
        block.position(block.position() + ends[count] - ends[0]);
      }
    }
  }
}
