package dev.kindling.internal.vector;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The primitive array that holds a fixed-width type, and the bulk operations on it. */
public enum Layout {
  BYTE(1, 1),
  SHORT(2, 1),
  INT(4, 1),
  LONG(8, 1),
  FLOAT(4, 1),
  DOUBLE(8, 1),
  /** Two longs for each value: the low half of a 128-bit integer, then the high half. */
  DECIMAL(16, 2);

  private final int width;
  private final int slots;

  Layout(int width, int slots) {
    this.width = width;
    this.slots = slots;
  }

  /** The layout of a type, or null if its values have no fixed width. */
  public static @Nullable Layout of(DataType type) {
    if (!(type instanceof Simple simple)) {
      return type instanceof DataType.Decimal ? DECIMAL : null;
    }
    return switch (simple) {
      case NULL, BOOLEAN, BYTE -> BYTE;
      case SHORT -> SHORT;
      case INT, DATE, YEAR_MONTH_INTERVAL -> INT;
      case LONG, TIMESTAMP, TIMESTAMP_NTZ, DAY_TIME_INTERVAL, TIME -> LONG;
      case FLOAT -> FLOAT;
      case DOUBLE -> DOUBLE;
      case STRING, BINARY, VARIANT -> null;
    };
  }

  /** Bytes for each value. */
  public int width() {
    return width;
  }

  public boolean isInteger() {
    return this == BYTE || this == SHORT || this == INT || this == LONG;
  }

  public Object allocate(int count) {
    return switch (this) {
      case BYTE -> new byte[count];
      case SHORT -> new short[count];
      case INT -> new int[count];
      case LONG, DECIMAL -> new long[Math.multiplyExact(count, slots)];
      case FLOAT -> new float[count];
      case DOUBLE -> new double[count];
    };
  }

  void copy(Object source, int from, Object target, int at, int count) {
    System.arraycopy(source, from * slots, target, at * slots, count * slots);
  }

  /** Fills part of an array from a little-endian buffer, and moves the buffer on. */
  public void read(ByteBuffer source, Object target, int at, int count) {
    int end = source.position() + count * width;
    switch (this) {
      case BYTE -> source.get((byte[]) target, at, count);
      case SHORT -> source.asShortBuffer().get((short[]) target, at, count);
      case INT -> source.asIntBuffer().get((int[]) target, at, count);
      case LONG, DECIMAL -> source.asLongBuffer().get((long[]) target, at * slots, count * slots);
      case FLOAT -> source.asFloatBuffer().get((float[]) target, at, count);
      case DOUBLE -> source.asDoubleBuffer().get((double[]) target, at, count);
    }
    source.position(end);
  }

  /** Puts part of an array into a little-endian buffer, and moves the buffer on. */
  public void write(Object source, int from, int count, ByteBuffer target) {
    int end = target.position() + count * width;
    switch (this) {
      case BYTE -> target.put((byte[]) source, from, count);
      case SHORT -> target.asShortBuffer().put((short[]) source, from, count);
      case INT -> target.asIntBuffer().put((int[]) source, from, count);
      case LONG, DECIMAL -> target.asLongBuffer().put((long[]) source, from * slots, count * slots);
      case FLOAT -> target.asFloatBuffer().put((float[]) source, from, count);
      case DOUBLE -> target.asDoubleBuffer().put((double[]) source, from, count);
    }
    target.position(end);
  }

  /** The values at the given rows. The three commonest layouts have a loop of their own. */
  Object gather(Object source, int[] rows) {
    Object target = allocate(rows.length);
    if (source instanceof double[] from && target instanceof double[] to) {
      for (int i = 0; i < rows.length; i++) {
        to[i] = from[rows[i]];
      }
    } else if (this == LONG && source instanceof long[] from && target instanceof long[] to) {
      for (int i = 0; i < rows.length; i++) {
        to[i] = from[rows[i]];
      }
    } else if (source instanceof int[] from && target instanceof int[] to) {
      for (int i = 0; i < rows.length; i++) {
        to[i] = from[rows[i]];
      }
    } else {
      for (int i = 0; i < rows.length; i++) {
        copy(source, rows[i], target, i, 1);
      }
    }
    return target;
  }
}
