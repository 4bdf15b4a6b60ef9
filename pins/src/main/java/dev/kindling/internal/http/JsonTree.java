package dev.kindling.internal.http;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * JSON as maps, lists, strings, booleans and nulls. A number is a {@code Double}, but for a whole
 * one that only a {@code Long} holds exactly.
 */
public final class JsonTree {
  private static final int MAX_DEPTH = 32;
  private static final long EXACT_IN_DOUBLE = 1L << 53;

  private JsonTree() {}

  public static @Nullable Object parse(String text) throws IOException {
    return parse(text, Strictness.STRICT);
  }

  /** As {@link #parse}, but a bare word, such as the NaN that Python writes, is a string. */
  public static @Nullable Object parseLeniently(String text) throws IOException {
    return parse(text, Strictness.LENIENT);
  }

  private static @Nullable Object parse(String text, Strictness strictness) throws IOException {
    JsonReader reader = new JsonReader(new StringReader(text));
    reader.setStrictness(strictness);
    reader.setNestingLimit(MAX_DEPTH);
    Object value = read(reader);
    if (reader.peek() != JsonToken.END_DOCUMENT) {
      throw new IOException("there is text after the JSON");
    }
    return value;
  }

  private static @Nullable Object read(JsonReader reader) throws IOException {
    switch (reader.peek()) {
      case BEGIN_ARRAY -> {
        List<@Nullable Object> items = new ArrayList<>();
        reader.beginArray();
        while (reader.hasNext()) {
          items.add(read(reader));
        }
        reader.endArray();
        return items;
      }
      case BEGIN_OBJECT -> {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        reader.beginObject();
        while (reader.hasNext()) {
          members.put(reader.nextName(), read(reader));
        }
        reader.endObject();
        return members;
      }
      case NUMBER -> {
        return number(reader.nextString());
      }
      case BOOLEAN -> {
        return reader.nextBoolean();
      }
      case NULL -> {
        reader.nextNull();
        return null;
      }
      default -> {
        return reader.nextString();
      }
    }
  }

  private static Object number(String text) {
    double value = Double.parseDouble(text);
    if (Math.abs(value) >= (double) EXACT_IN_DOUBLE) {
      try {
        return Long.parseLong(text);
      } catch (NumberFormatException notALong) {
        return value;
      }
    }
    return value;
  }

  /** A member of an object; null if it is absent, or the value is no object. */
  public static @Nullable Object member(@Nullable Object value, String name) {
    return value instanceof Map<?, ?> members ? members.get(name) : null;
  }

  /** A member that is text or a whole number, as text; empty for any other. */
  public static String text(@Nullable Object value, String name) {
    Object member = member(value, name);
    if (member instanceof Number number) {
      return Long.toString(number.longValue());
    }
    return member instanceof String text ? text : "";
  }

  /** The items of an array; none for any other value. */
  public static List<?> items(@Nullable Object value) {
    return value instanceof List<?> items ? items : List.of();
  }
}
