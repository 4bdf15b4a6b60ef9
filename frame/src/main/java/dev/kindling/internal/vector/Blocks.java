package dev.kindling.internal.vector;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Schema;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Packs rows into bytes, column by column, for a shuffle. Blocks live only inside one query, so the
 * format has no version. An instance keeps its work space between blocks, and is not thread-safe.
 */
public final class Blocks {
  private static final int HEADER_BYTES = 2 * Integer.BYTES;

  private static final byte NO_NULLS = 0;

  private final Narrower narrower = new Narrower();
  private byte[] drafts = {};

  public byte[] pack(Vector vector, int from, int to) {
    int room = VectorBuilder.checkedSize(room(vector, from, to));
    reserve(room);
    ByteBuffer block = begin(vector, from, to, 0, room);
    write(vector, from, to, block);
    return finish(block);
  }

  /**
   * Moves each row to its place, and packs each run of places as a block. It goes a column at a
   * time, which stays in the processor's cache.
   *
   * @param starts where each run starts, and where the last ends
   * @return the blocks, with no bytes for an empty run
   */
  public byte[][] packRuns(StructVector rows, int[] places, int[] starts) {
    Vector[] columns = new Vector[rows.schema().size()];
    int[] order = null;
    for (int i = 0; i < columns.length; i++) {
      columns[i] = rows.child(i);
      if (!isMovedAsWritten(columns[i])) {
        order = order == null ? inverse(places) : order;
        columns[i] = columns[i].take(order);
      }
    }
    @Nullable ByteBuffer[] blocks =
        beginEach(StructVector.of(rows.schema(), rows.size(), columns), starts);
    for (int i = 0; i < columns.length; i++) {
      boolean held = isMovedAsWritten(rows.child(i));
      if (held) {
        narrower.hold(((FixedVector) columns[i]).array(), places);
      }
      for (int run = 0; run < blocks.length; run++) {
        ByteBuffer block = blocks[run];
        if (block != null && held) {
          narrower.writeHeld(starts[run], starts[run + 1], block.put(NO_NULLS));
        } else if (block != null) {
          write(columns[i], starts[run], starts[run + 1], block);
        }
      }
    }
    return Arrays.stream(blocks).map(this::finish).toArray(byte[][]::new);
  }

  private static boolean isMovedAsWritten(Vector column) {
    return column instanceof FixedVector fixed
        && Narrower.takes(fixed.layout())
        && fixed.nulls() == null;
  }

  /** The row at each place. */
  public static int[] inverse(int[] places) {
    int[] order = new int[places.length];
    for (int row = 0; row < places.length; row++) {
      order[places[row]] = row;
    }
    return order;
  }

  /** Gives each run that has rows its own room in the work space. */
  private @Nullable ByteBuffer[] beginEach(StructVector rows, int[] starts) {
    @Nullable ByteBuffer[] blocks = new ByteBuffer[starts.length - 1];
    int[] ends = new int[starts.length];
    for (int run = 0; run < blocks.length; run++) {
      long room = starts[run] == starts[run + 1] ? 0 : room(rows, starts[run], starts[run + 1]);
      ends[run + 1] = VectorBuilder.checkedSize(ends[run] + room);
    }
    reserve(ends[blocks.length]);
    for (int run = 0; run < blocks.length; run++) {
      if (ends[run] < ends[run + 1]) {
        blocks[run] =
            begin(rows, starts[run], starts[run + 1], ends[run], ends[run + 1]).put(NO_NULLS);
      }
    }
    return blocks;
  }

  private static long room(Vector vector, int from, int to) {
    return HEADER_BYTES + Long.BYTES + largestSize(vector, from, to);
  }

  private void reserve(int bytes) {
    if (drafts.length < bytes) {
      drafts = new byte[VectorBuilder.checkedSize(bytes + bytes / 8L)];
    }
  }

  private ByteBuffer begin(Vector vector, int from, int to, int start, int end) {
    return ByteBuffer.wrap(drafts)
        .slice(start, end - start)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(to - from)
        .putInt((int) vector.byteSize(from, to));
  }

  private byte[] finish(@Nullable ByteBuffer block) {
    if (block == null) {
      return new byte[0];
    }
    int start = block.putLong(0).arrayOffset();
    return Arrays.copyOfRange(drafts, start, start + block.position());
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

  private void write(Vector vector, int from, int to, ByteBuffer draft) {
    BitSet nulls = vector.nulls();
    draft.put(nulls == null ? NO_NULLS : (byte) 1);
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
      write(list.child(), list.offsets()[from], list.offsets()[to], draft);
    } else if (vector instanceof StructVector struct) {
      for (int i = 0; i < struct.schema().size(); i++) {
        write(struct.child(i), from, to, draft);
      }
    }
  }

  private void read(ByteBuffer block, int count, VectorBuilder builder) {
    if (block.get() != NO_NULLS) {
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
        Narrower.read(block, array, fixed.size - count, count);
      } else {
        fixed.layout().read(block, array, fixed.size - count, count);
      }
    } else if (builder instanceof StructBuilder struct) {
      for (int i = 0; i < ((DataType.Struct) struct.type).schema().size(); i++) {
        read(block, count, struct.child(i));
      }
      struct.endRows(count);
    } else {
      int[] ends = new int[count + 1];
      Narrower.read(block, ends, 0, count + 1);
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
