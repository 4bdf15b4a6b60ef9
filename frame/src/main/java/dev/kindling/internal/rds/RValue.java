package dev.kindling.internal.rds;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One R object, as data.
 *
 * @param data the array or text that {@link Kind} names
 */
public record RValue(Kind kind, Object data, Map<String, RValue> attributes) {
  public static final RValue NULL = new RValue(Kind.NULL, new RValue[0], Map.of());

  /** How an object's data is held. */
  public enum Kind {
    NULL,
    /** An {@code int[]}. */
    LOGICAL,
    /** An {@code int[]}. */
    INTEGER,
    /** A {@code double[]}. */
    DOUBLE,
    /** A {@code byte[][]} of what should be UTF-8, with null for NA. */
    STRING,
    /** A {@code byte[]}. */
    RAW,
    /** An {@code RValue[]}. */
    LIST,
    /** The name, as a {@code String}. */
    SYMBOL,
    /** Code, an environment or the like, of which a {@code String} says only what it is. */
    OTHER
  }

  static RValue other(String what) {
    return new RValue(Kind.OTHER, what, Map.of());
  }

  public int length() {
    return data instanceof String ? 1 : Array.getLength(data);
  }

  public RValue attribute(String name) {
    return attributes.getOrDefault(name, NULL);
  }

  public boolean inherits(String className) {
    return attribute("class").texts().contains(className);
  }

  /** The elements of a list; none for any other kind. */
  public List<RValue> items() {
    return data instanceof RValue[] items ? Arrays.asList(items) : List.of();
  }

  /** The elements of a character vector, with NA as "NA"; none for any other kind. */
  public List<String> texts() {
    if (!(data instanceof byte[][] strings)) {
      return List.of();
    }
    List<String> texts = new ArrayList<>(strings.length);
    for (byte @Nullable [] string : strings) {
      texts.add(string == null ? "NA" : new String(string, UTF_8));
    }
    return texts;
  }

  public List<String> names() {
    return attribute("names").texts();
  }

  boolean isAtomic() {
    return kind == Kind.LOGICAL
        || kind == Kind.INTEGER
        || kind == Kind.DOUBLE
        || kind == Kind.STRING;
  }

  /** What this is, in a few words for an error. */
  public String describe() {
    List<String> classes = attribute("class").texts();
    if (!classes.isEmpty()) {
      return "an object of class " + classes.get(0);
    }
    return switch (kind) {
      case NULL -> "NULL";
      case LIST -> "a list";
      case SYMBOL -> "a symbol";
      case OTHER -> (String) data;
      default -> "a vector of length " + length();
    };
  }
}
