package dev.kindling.internal.vector;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Strings as UTF-8, binaries or variants, end to end in one array. */
public final class BytesVector extends Vector {
  private static final long serialVersionUID = 1;

  private final int[] offsets;
  private final byte[] data;

  public BytesVector(DataType type, int size, @Nullable BitSet nulls, int[] offsets, byte[] data) {
    super(type, size, nulls);
    this.offsets = offsets;
    this.data = data;
  }

  /** Row i lies in {@link #data} from offset i to offset i + 1. */
  public int[] offsets() {
    return offsets;
  }

  public byte[] data() {
    return data;
  }

  public byte[] bytesAt(int row) {
    return Arrays.copyOfRange(data, offsets[row], offsets[row + 1]);
  }

  @Override
  Object value(int row) {
    if (type() == Simple.STRING) {
      return new String(
          data, offsets[row], offsets[row + 1] - offsets[row], StandardCharsets.UTF_8);
    }
    return type() == Simple.VARIANT ? Variants.toJson(bytesAt(row)) : bytesAt(row);
  }

  @Override
  boolean sameValue(int row, Vector other, int otherRow) {
    BytesVector that = (BytesVector) other;
    return Arrays.equals(
        data,
        offsets[row],
        offsets[row + 1],
        that.data,
        that.offsets[otherRow],
        that.offsets[otherRow + 1]);
  }

  @Override
  long valueHash(int row) {
    long hash = 0;
    for (int i = offsets[row]; i < offsets[row + 1]; i++) {
      hash = (hash + data[i] + 129) * 0x100000001b3L;
    }
    return hash;
  }

  @Override
  public Vector take(int[] rows) {
    int[] ends = new int[rows.length + 1];
    for (int i = 0; i < rows.length; i++) {
      ends[i + 1] =
          VectorBuilder.checkedSize((long) ends[i] + offsets[rows[i] + 1] - offsets[rows[i]]);
    }
    byte[] taken = new byte[ends[rows.length]];
    for (int i = 0; i < rows.length; i++) {
      System.arraycopy(data, offsets[rows[i]], taken, ends[i], ends[i + 1] - ends[i]);
    }
    return new BytesVector(type(), rows.length, nullsAt(rows), ends, taken);
  }

  @Override
  public long byteSize(int from, int to) {
    return 4L * (to - from) + offsets[to] - offsets[from];
  }
}
