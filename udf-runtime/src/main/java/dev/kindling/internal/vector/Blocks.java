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
 * format has no version.
 */
public final class Blocks {
  private Blocks() {}

  public static byte[] pack(Vector vector, int from, int to) {
    ByteBuffer block =
        ByteBuffer.allocate(VectorBuilder.checkedSize(4 + packedSize(vector, from, to)))
            .order(ByteOrder.LITTLE_ENDIAN);
    write(vector, from, to, block.putInt(to - from));
    return block.array();
  }

  public static int rowCount(byte[] block) {
    return ByteBuffer.wrap(block).order(ByteOrder.LITTLE_ENDIAN).getInt();
  }

  /** The rows of some blocks, in turn. */
  public static StructVector unpack(Schema schema, List<byte[]> blocks) {
    StructBuilder rows =
        new StructBuilder(schema, blocks.stream().mapToInt(Blocks::rowCount).sum());
    for (byte[] bytes : blocks) {
      ByteBuffer block = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
      read(block, block.getInt(), rows);
    }
    return rows.build();
  }

  private static long packedSize(Vector vector, int from, int to) {
    long size = 1 + (vector.nulls() == null ? 0 : (to - from + 7L) / 8);
    if (vector instanceof StructVector struct) {
      for (int i = 0; i < struct.schema().size(); i++) {
        size += packedSize(struct.child(i), from, to);
      }
      return size;
    }
    if (vector instanceof ListVector list) {
      return size
          + 4L * (to - from + 1)
          + packedSize(list.child(), list.offsets()[from], list.offsets()[to]);
    }
    return size + vector.byteSize(from, to) + (vector instanceof BytesVector ? 4 : 0);
  }

  private static void write(Vector vector, int from, int to, ByteBuffer block) {
    BitSet nulls = vector.nulls();
    block.put(nulls == null ? (byte) 0 : (byte) 1);
    if (nulls != null) {
      block.put(Arrays.copyOf(nulls.get(from, to).toByteArray(), (to - from + 7) / 8));
    }
    if (vector instanceof FixedVector fixed) {
      fixed.layout().write(fixed.array(), from, to - from, block);
    } else if (vector instanceof BytesVector bytes) {
      int[] ends = bytes.offsets();
      Layout.INT.write(ends, from, to - from + 1, block);
      block.put(bytes.data(), ends[from], ends[to] - ends[from]);
    } else if (vector instanceof ListVector list) {
      Layout.INT.write(list.offsets(), from, to - from + 1, block);
      write(list.child(), list.offsets()[from], list.offsets()[to], block);
    } else if (vector instanceof StructVector struct) {
      for (int i = 0; i < struct.schema().size(); i++) {
        write(struct.child(i), from, to, block);
      }
    }
  }

  private static void read(ByteBuffer block, int count, VectorBuilder builder) {
    if (block.get() != 0) {
      int length = (count + 7) / 8;
      BitSet nulls = BitSet.valueOf(block.slice(block.position(), length));
      block.position(block.position() + length);
      for (int i = nulls.nextSetBit(0); i >= 0; i = nulls.nextSetBit(i + 1)) {
        builder.markNull(builder.size + i);
      }
    }
    if (builder instanceof FixedBuilder fixed) {
      fixed.read(block, count);
    } else if (builder instanceof StructBuilder struct) {
      for (int i = 0; i < ((DataType.Struct) struct.type).schema().size(); i++) {
        read(block, count, struct.child(i));
      }
      struct.size += count;
    } else {
      int[] ends = new int[count + 1];
      Layout.INT.read(block, ends, 0, count + 1);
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
