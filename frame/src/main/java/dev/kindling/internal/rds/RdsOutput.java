package dev.kindling.internal.rds;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Writes the pieces of objects in version 2 of R's binary formats. */
final class RdsOutput {
  private static final int R_2_3_0 = 0x020300;
  private static final int R_4_0_0 = 0x040000;

  private final OutputStream out;
  private final ByteBuffer buffer;

  RdsOutput(OutputStream out, ByteOrder order) {
    this.out = out;
    this.buffer = ByteBuffer.allocate(1 << 16).order(order);
  }

  void header() throws IOException {
    room(2).put((byte) (buffer.order().equals(ByteOrder.BIG_ENDIAN) ? 'X' : 'B')).put((byte) '\n');
    room(12).putInt(2).putInt(R_4_0_0).putInt(R_2_3_0);
  }

  void begin(int flags, int length) throws IOException {
    room(8).putInt(flags).putInt(length);
  }

  void putInt(int value) throws IOException {
    room(4).putInt(value);
  }

  void putDouble(double value) throws IOException {
    room(8).putDouble(value);
  }

  void putMissingDouble() throws IOException {
    room(8).putLong(Format.NA_DOUBLE_BITS);
  }

  void putDoubles(double[] values) throws IOException {
    for (int at = 0, step; at < values.length; at += step) {
      step = Math.min(values.length - at, room(8).remaining() / 8);
      buffer.asDoubleBuffer().put(values, at, step);
      buffer.position(buffer.position() + 8 * step);
    }
  }

  void putAsDoubles(long[] values) throws IOException {
    double[] converted = new double[values.length];
    for (int i = 0; i < values.length; i++) {
      converted[i] = (double) values[i];
    }
    putDoubles(converted);
  }

  void putBytes(byte[] bytes, int from, int to) throws IOException {
    for (int at = from, step; at < to; at += step) {
      step = Math.min(to - at, room(1).remaining());
      buffer.put(bytes, at, step);
    }
  }

  /** One element of a character vector. R finds out for itself that it is ASCII. */
  void putString(byte[] utf8, int from, int to) throws IOException {
    begin(Format.CHARSXP | Format.UTF8, to - from);
    putBytes(utf8, from, to);
  }

  void putString(String text) throws IOException {
    byte[] utf8 = text.getBytes(UTF_8);
    putString(utf8, 0, utf8.length);
  }

  void putMissingString() throws IOException {
    begin(Format.CHARSXP, -1);
  }

  /** Begins an attribute, whose value follows. The last one is followed by {@link #putNull}. */
  void attribute(String name) throws IOException {
    begin(Format.LISTSXP | Format.HAS_TAG, Format.SYMSXP);
    putString(name);
  }

  void attribute(String name, List<String> texts) throws IOException {
    attribute(name);
    begin(Format.STRSXP, texts.size());
    for (String text : texts) {
      putString(text);
    }
  }

  void putNull() throws IOException {
    putInt(Format.NILVALUE_SXP);
  }

  void drain() throws IOException {
    out.write(buffer.array(), 0, buffer.position());
    buffer.clear();
  }

  private ByteBuffer room(int bytes) throws IOException {
    if (buffer.remaining() < bytes) {
      drain();
    }
    return buffer;
  }
}
