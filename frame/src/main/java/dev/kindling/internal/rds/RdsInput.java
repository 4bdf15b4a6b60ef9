package dev.kindling.internal.rds;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** The numbers and bytes of a serialized object, read within a budget of memory. */
final class RdsInput {
  private static final int CHUNK = 1 << 16;

  private final InputStream in;
  private final long maxBytes;
  private ByteBuffer buffer = ByteBuffer.allocate(256);
  private long spent;

  RdsInput(InputStream in, long maxBytes) {
    this.in = in;
    this.maxBytes = maxBytes;
  }

  static IllegalArgumentException damaged(String how) {
    return new IllegalArgumentException("the R data is damaged: " + how);
  }

  void order(ByteOrder order) {
    buffer.order(order);
  }

  /** Counts memory that is about to be taken. */
  void charge(long bytes) {
    spent += bytes;
    if (spent > maxBytes) {
      throw new IllegalArgumentException(
          "the R data takes more than the limit of " + (maxBytes >> 20) + " MiB in memory");
    }
  }

  int readInt() throws IOException {
    return take(4).getInt();
  }

  int readLength() throws IOException {
    int length = readInt();
    if (length == -1 || length > Integer.MAX_VALUE - 16) {
      throw new IllegalArgumentException("an R vector may have at most 2^31 elements");
    }
    if (length < 0) {
      throw damaged("a length is negative");
    }
    return length;
  }

  // Arrays grow as their bytes arrive, so that a false length allocates little.
  int[] readInts(int count) throws IOException {
    charge(4L * count);
    int[] values = new int[Math.min(count, CHUNK)];
    for (int at = 0, step; at < count; at += step) {
      step = Math.min(count - at, CHUNK / 4);
      values = at < values.length ? values : Arrays.copyOf(values, grown(at, count));
      take(4 * step).asIntBuffer().get(values, at, step);
    }
    return values;
  }

  double[] readDoubles(int count) throws IOException {
    charge(8L * count);
    double[] values = new double[Math.min(count, CHUNK)];
    for (int at = 0, step; at < count; at += step) {
      step = Math.min(count - at, CHUNK / 8);
      values = at < values.length ? values : Arrays.copyOf(values, grown(at, count));
      take(8 * step).asDoubleBuffer().get(values, at, step);
    }
    return values;
  }

  byte[] readBytes(int count) throws IOException {
    charge(count);
    byte[] bytes = in.readNBytes(count);
    if (bytes.length < count) {
      throw damaged("it is cut short");
    }
    return bytes;
  }

  private static int grown(int size, int count) {
    return (int) Math.min(count, 8L * size);
  }

  private ByteBuffer take(int count) throws IOException {
    if (count > buffer.capacity()) {
      buffer = ByteBuffer.allocate(count).order(buffer.order());
    }
    if (in.readNBytes(buffer.array(), 0, count) < count) {
      throw damaged("it is cut short");
    }
    return buffer.clear().limit(count);
  }
}
