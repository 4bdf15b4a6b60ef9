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
    writeHeld(0, count, block);
  }

  /** Takes in all of an array for {@link #writeHeld}, each number at its place. */
  void hold(Object array, int[] places) {
    long[] values = room(places.length);
    if (array instanceof double[] doubles) {
      for (int i = 0; i < places.length; i++) {
        values[places[i]] = Double.doubleToRawLongBits(doubles[i]);
      }
    } else if (array instanceof int[] ints) {
      for (int i = 0; i < places.length; i++) {
        values[places[i]] = Integer.toUnsignedLong(ints[i]);
      }
    } else {
      long[] longs = (long[]) array;
      for (int i = 0; i < places.length; i++) {
        values[places[i]] = longs[i];
      }
    }
  }

  void writeHeld(int from, int to, ByteBuffer block) {
    long[] values = bits;
    long first = from == to ? 0 : values[from];
    long differing = 0;
    for (int i = from; i < to; i++) {
      differing |= values[i] ^ first;
    }
    int shift = Long.numberOfTrailingZeros(differing) % Long.SIZE;
    int width = (Long.SIZE - Long.numberOfLeadingZeros(differing >>> shift) + 7) / 8;
    block.put((byte) shift).put((byte) width).putLong(first);
    byte[] bytes = block.array();
    int at = block.arrayOffset() + block.position();
    for (int i = width == 0 ? to : from; i < to; i++, at += width) {
      LONGS.set(bytes, at, (values[i] ^ first) >>> shift);
    }
    block.position(at - block.arrayOffset());
  }

  static void read(ByteBuffer block, Object array, int from, int count) {
    int shift = block.get();
    int width = block.get();
    long first = block.getLong();
    long mask = width == Long.BYTES ? -1 : (1L << (8 * width)) - 1;
    byte[] bytes = block.array();
    int at = block.arrayOffset() + block.position();
    int to = from + count;
    if (array instanceof double[] doubles) {
      for (int i = from; i < to; i++, at += width) {
        doubles[i] = Double.longBitsToDouble(first ^ (bitsAt(bytes, at, mask) << shift));
      }
    } else if (array instanceof int[] ints) {
      for (int i = from; i < to; i++, at += width) {
        ints[i] = (int) (first ^ (bitsAt(bytes, at, mask) << shift));
      }
    } else {
      long[] longs = (long[]) array;
      for (int i = from; i < to; i++, at += width) {
        longs[i] = first ^ (bitsAt(bytes, at, mask) << shift);
      }
    }
    block.position(at - block.arrayOffset());
  }

  private static long bitsAt(byte[] bytes, int at, long mask) {
    return (long) LONGS.get(bytes, at) & mask;
  }

  private long[] room(int count) {
    if (bits.length < count) {
      bits = new long[VectorBuilder.grown(bits.length, count)];
    }
    return bits;
  }
}
