package dev.kindling.internal.vector;

import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.util.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Reads Parquet's variant encoding. A stored variant is its metadata's length, that, and the value.
 */
public final class Variants {
  private final ByteBuffer bytes;

  private Variants(byte[] stored) {
    this.bytes = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN);
  }

  public static byte[] join(byte[] metadata, byte[] value) {
    return ByteBuffer.allocate(4 + metadata.length + value.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(metadata.length)
        .put(metadata)
        .put(value)
        .array();
  }

  public static byte[] metadata(byte[] stored) {
    return Arrays.copyOfRange(stored, 4, new Variants(stored).valueStart());
  }

  public static byte[] value(byte[] stored) {
    return Arrays.copyOfRange(stored, new Variants(stored).valueStart(), stored.length);
  }

  static String toJson(byte[] stored) {
    Variants reader = new Variants(stored);
    return Json.write(reader.read(reader.valueStart()));
  }

  private int valueStart() {
    return 4 + bytes.getInt(0);
  }

  private @Nullable Object read(int at) {
    int header = Byte.toUnsignedInt(bytes.get(at));
    int info = header >> 2;
    return switch (header & 3) {
      case 0 -> primitive(info, at + 1);
      case 1 -> text(at + 1, info);
      case 2 -> object(info, at + 1);
      default -> array(info, at + 1);
    };
  }

  private Map<String, @Nullable Object> object(int info, int at) {
    int countWidth = (info & 16) == 0 ? 1 : 4;
    int idWidth = ((info >> 2) & 3) + 1;
    int offsetWidth = (info & 3) + 1;
    int count = unsigned(at, countWidth);
    int ids = at + countWidth;
    int offsets = ids + count * idWidth;
    int values = offsets + (count + 1) * offsetWidth;
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    for (int i = 0; i < count; i++) {
      members.put(
          key(unsigned(ids + i * idWidth, idWidth)),
          read(values + unsigned(offsets + i * offsetWidth, offsetWidth)));
    }
    return members;
  }

  private List<@Nullable Object> array(int info, int at) {
    int countWidth = (info & 4) == 0 ? 1 : 4;
    int offsetWidth = (info & 3) + 1;
    int count = unsigned(at, countWidth);
    int values = at + countWidth + (count + 1) * offsetWidth;
    List<@Nullable Object> elements = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      elements.add(read(values + unsigned(at + countWidth + i * offsetWidth, offsetWidth)));
    }
    return elements;
  }

  private String key(int id) {
    int width = (Byte.toUnsignedInt(bytes.get(4)) >> 6) + 1;
    int strings = 5 + (unsigned(5, width) + 2) * width;
    int start = unsigned(5 + (id + 1) * width, width);
    return text(strings + start, unsigned(5 + (id + 2) * width, width) - start);
  }

  private @Nullable Object primitive(int kind, int at) {
    return switch (kind) {
      case 0 -> null;
      case 1, 2 -> kind == 1;
      case 3, 4, 5, 6 -> signed(at, 1 << (kind - 3));
      case 7 -> bytes.getDouble(at);
      case 8, 9, 10 -> new BigDecimal(signed(at + 1, 4 << (kind - 8)), bytes.get(at));
      case 11 -> Times.toValue(bytes.getInt(at), Simple.DATE);
      case 12 -> Times.toValue(bytes.getLong(at), Simple.TIMESTAMP);
      case 13 -> Times.toValue(bytes.getLong(at), Simple.TIMESTAMP_NTZ);
      case 14 -> bytes.getFloat(at);
      case 15 -> Arrays.copyOfRange(bytes.array(), at + 4, at + 4 + bytes.getInt(at));
      case 16 -> text(at + 4, bytes.getInt(at));
      case 17 -> Times.toValue(bytes.getLong(at) * 1000, Simple.TIME);
      case 20 ->
          new UUID(Long.reverseBytes(bytes.getLong(at)), Long.reverseBytes(bytes.getLong(at + 8)));
      default ->
          throw new IllegalStateException(
              "a variant holds a value of unknown kind "
                  + kind
                  + ". Select to_json(column) instead.");
    };
  }

  private String text(int at, int length) {
    return new String(bytes.array(), at, length, StandardCharsets.UTF_8);
  }

  private BigInteger signed(int at, int width) {
    byte[] bigEndian = new byte[width];
    for (int i = 0; i < width; i++) {
      bigEndian[i] = bytes.get(at + width - 1 - i);
    }
    return new BigInteger(bigEndian);
  }

  private int unsigned(int at, int width) {
    return (int) (signed(at, width).longValue() & ((1L << (8 * width)) - 1));
  }
}
