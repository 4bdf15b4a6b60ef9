package dev.kindling.internal.state;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Set;

/** Writes and reads primitives, strings and primitive arrays, bit for bit. */
public final class Values {
  private static final int CHUNK = 1 << 13;

  private static final Set<Class<?>> BOXES =
      Set.of(
          Boolean.class,
          Byte.class,
          Character.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class);

  private Values() {}

  public static boolean isBox(Object value) {
    return BOXES.contains(value.getClass());
  }

  public static void writeBox(Object box, DataOutputStream out) throws IOException {
    if (box instanceof Double number) {
      out.writeByte('D');
      out.writeLong(Double.doubleToRawLongBits(number));
    } else if (box instanceof Long number) {
      out.writeByte('J');
      out.writeLong(number);
    } else if (box instanceof Integer number) {
      out.writeByte('I');
      out.writeInt(number);
    } else if (box instanceof Float number) {
      out.writeByte('F');
      out.writeInt(Float.floatToRawIntBits(number));
    } else if (box instanceof Boolean flag) {
      out.writeByte('Z');
      out.writeBoolean(flag);
    } else if (box instanceof Character letter) {
      out.writeByte('C');
      out.writeChar(letter);
    } else if (box instanceof Short number) {
      out.writeByte('S');
      out.writeShort(number);
    } else {
      out.writeByte('B');
      out.writeByte((Byte) box);
    }
  }

  static Object readBox(DataInputStream in) throws IOException {
    return switch (in.readByte()) {
      case 'D' -> Double.longBitsToDouble(in.readLong());
      case 'J' -> in.readLong();
      case 'I' -> in.readInt();
      case 'F' -> Float.intBitsToFloat(in.readInt());
      case 'Z' -> in.readBoolean();
      case 'C' -> in.readChar();
      case 'S' -> in.readShort();
      default -> in.readByte();
    };
  }

  /** A string of any length, even with half a surrogate pair in it, which UTF-8 would change. */
  public static void writeString(String text, DataOutputStream out) throws IOException {
    out.writeInt(text.length());
    for (int from = 0; from < text.length(); from += CHUNK) {
      out.writeUTF(text.substring(from, Math.min(text.length(), from + CHUNK)));
    }
  }

  static String readString(DataInputStream in) throws IOException {
    int length = in.readInt();
    StringBuilder text = new StringBuilder(length);
    while (text.length() < length) {
      text.append(in.readUTF());
    }
    return new String(text);
  }

  public static void writeArray(Object array, DataOutputStream out) throws IOException {
    int length = Array.getLength(array);
    out.writeByte(StateFormat.PRIMITIVES.indexOf(array.getClass().getComponentType()));
    out.writeInt(length);
    int width = width(array);
    ByteBuffer buffer = ByteBuffer.allocate(Math.min(length, CHUNK) * width);
    for (int from = 0; from < length; from += Math.min(CHUNK, length - from)) {
      int count = Math.min(CHUNK, length - from);
      if (array instanceof double[] values) {
        buffer.asDoubleBuffer().put(values, from, count);
      } else if (array instanceof long[] values) {
        buffer.asLongBuffer().put(values, from, count);
      } else if (array instanceof float[] values) {
        buffer.asFloatBuffer().put(values, from, count);
      } else if (array instanceof int[] values) {
        buffer.asIntBuffer().put(values, from, count);
      } else if (array instanceof short[] values) {
        buffer.asShortBuffer().put(values, from, count);
      } else if (array instanceof char[] values) {
        buffer.asCharBuffer().put(values, from, count);
      } else if (array instanceof byte[] values) {
        buffer.put(0, values, from, count);
      } else {
        for (int i = 0; i < count; i++) {
          buffer.put(i, (byte) (((boolean[]) array)[from + i] ? 1 : 0));
        }
      }
      out.write(buffer.array(), 0, count * width);
    }
  }

  static Object readArray(DataInputStream in) throws IOException {
    Class<?> type = StateFormat.PRIMITIVES.get(in.readByte());
    int length = in.readInt();
    Object array = Array.newInstance(type, length);
    int width = width(array);
    ByteBuffer buffer = ByteBuffer.allocate(Math.min(length, CHUNK) * width);
    for (int from = 0; from < length; from += Math.min(CHUNK, length - from)) {
      int count = Math.min(CHUNK, length - from);
      in.readFully(buffer.array(), 0, count * width);
      if (array instanceof double[] values) {
        buffer.asDoubleBuffer().get(values, from, count);
      } else if (array instanceof long[] values) {
        buffer.asLongBuffer().get(values, from, count);
      } else if (array instanceof float[] values) {
        buffer.asFloatBuffer().get(values, from, count);
      } else if (array instanceof int[] values) {
        buffer.asIntBuffer().get(values, from, count);
      } else if (array instanceof short[] values) {
        buffer.asShortBuffer().get(values, from, count);
      } else if (array instanceof char[] values) {
        buffer.asCharBuffer().get(values, from, count);
      } else if (array instanceof byte[] values) {
        buffer.get(0, values, from, count);
      } else {
        for (int i = 0; i < count; i++) {
          ((boolean[]) array)[from + i] = buffer.get(i) != 0;
        }
      }
    }
    return array;
  }

  private static int width(Object array) {
    return switch (array.getClass().getName().charAt(1)) {
      case 'D', 'J' -> 8;
      case 'F', 'I' -> 4;
      case 'S', 'C' -> 2;
      default -> 1;
    };
  }
}
