package dev.kindling.internal.vector;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Writes a run of numbers without the bytes that all of them share, and reads it back bit for bit.
 *
 * <p>The rows of a block have few keys and came from near each other, so their keys, ids, times and
 * round amounts differ in few bytes. Leaving the rest out costs far less than Spark spends on
 * compressing, summing and copying them. Not thread-safe.
 */
final class Narrower {
  /** The most that a run takes beyond its plain size: a header, and room to move a whole long. */
  static final int OVERHEAD = 2 + 2 * Long.BYTES;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private long[] bits = {};

  static boolean takes(Layout layout) {
    return layout == Layout.LONG || layout == Layout.DOUBLE || layout == Layout.INT;
  }

  /** The block's array must have a long's room after the run, here and when it is read. */
  void write(Object array, int from, int count, ByteBuffer block) {
    long[] values = bitsOf(array, from, count);
    long first = count == 0 ? 0 : values[0];
    long differing = 0;
    for (int i = 0; i < count; i++) {
      differing |= values[i] ^ first;
    }
    int shift = Long.numberOfTrailingZeros(differing) % Long.SIZE;
    int width = (Long.SIZE - Long.numberOfLeadingZeros(differing >>> shift) + 7) / 8;
    block.put((byte) shift).put((byte) width).putLong(first);
    byte[] bytes = block.array();
    int at = block.arrayOffset() + block.position();
    for (int i = 0; i < count && width > 0; i++, at += width) {
      LONGS.set(bytes, at, (values[i] ^ first) >>> shift);
    }
    block.position(at - block.arrayOffset());
  }

  void read(ByteBuffer block, Object array, int from, int count) {
    int shift = block.get();
    int width = block.get();
    long first = block.getLong();
    long mask = width == Long.BYTES ? -1 : (1L << (8 * width)) - 1;
    long[] values = room(count);
    byte[] bytes = block.array();
    int at = block.arrayOffset() + block.position();
    for (int i = 0; i < count; i++, at += width) {
      values[i] = first ^ (((long) LONGS.get(bytes, at) & mask) << shift);
    }
    block.position(at - block.arrayOffset());
    store(values, array, from, count);
  }

  private long[] bitsOf(Object array, int from, int count) {
    long[] values = room(count);
    if (array instanceof double[] doubles) {
      for (int i = 0; i < count; i++) {
        values[i] = Double.doubleToRawLongBits(doubles[from + i]);
      }
    } else if (array instanceof int[] ints) {
      for (int i = 0; i < count; i++) {
        values[i] = Integer.toUnsignedLong(ints[from + i]);
      }
    } else {
      System.arraycopy(array, from, values, 0, count);
    }
    return values;
  }

  private static void store(long[] values, Object array, int from, int count) {
    if (array instanceof double[] doubles) {
      for (int i = 0; i < count; i++) {
        doubles[from + i] = Double.longBitsToDouble(values[i]);
      }
    } else if (array instanceof int[] ints) {
      for (int i = 0; i < count; i++) {
        ints[from + i] = (int) values[i];
      }
    } else {
      System.arraycopy(values, 0, array, from, count);
    }
  }

  private long[] room(int count) {
    if (bits.length < count) {
      bits = new long[VectorBuilder.grown(bits.length, count)];
    }
    return bits;
  }
}
