package dev.kindling.internal.read;

import com.google.common.base.Ascii;
import java.util.Map;
import java.util.TreeMap;

/**
 * Options of Spark's data sources, whose names ignore case. Its defaults for text drop bad rows,
 * spaces and microseconds.
 */
public final class FormatOptions {
  /** A zone's offset had seconds in it before standard time came. */
  private static final Map<String, String> WHOLE_TIMES =
      Map.of(
          "timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXXXX",
          "timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSS");

  private static final Map<String, String> KEEP_SPACES =
      Map.of("ignoreLeadingWhiteSpace", "false", "ignoreTrailingWhiteSpace", "false");

  private static final Map<String, String> CSV_DIALECT = Map.of("header", "true", "escape", "\"");

  private static final Map<String, String> CSV_READING =
      Map.of(
          "multiLine", "true",
          "mode", "FAILFAST",
          "enforceSchema", "false",
          // With Spark's default, the empty text, "" would be null too.
          "nullValue", "\0");

  private FormatOptions() {}

  public static Map<String, String> with(Map<String, String> options, String name, Object value) {
    return merged(options, Map.of(name, value.toString()));
  }

  public static Map<String, String> without(Map<String, String> options, String name) {
    Map<String, String> rest = merged(options, Map.of());
    rest.remove(name);
    return rest;
  }

  public static Map<String, String> forReading(String format, Map<String, String> given) {
    return merged(
        switch (Ascii.toLowerCase(format)) {
          case "csv" -> merged(CSV_DIALECT, CSV_READING);
          case "json" -> Map.of("mode", "FAILFAST");
          default -> Map.of();
        },
        given);
  }

  public static Map<String, String> forWriting(String format, Map<String, String> given) {
    return lossless(format, merged(format.equals("csv") ? CSV_DIALECT : Map.of(), given));
  }

  /** With the options that keep values whole, and that a reader need not be told of. */
  public static Map<String, String> lossless(String format, Map<String, String> given) {
    return merged(
        switch (format) {
          case "csv" -> merged(WHOLE_TIMES, KEEP_SPACES);
          case "json" -> merged(WHOLE_TIMES, Map.of("ignoreNullFields", "false"));
          case "xml" -> WHOLE_TIMES;
          default -> Map.of();
        },
        given);
  }

  /** A table reads with the options that it is written with, so its null needs a spelling. */
  public static Map<String, String> forTable(String format, Map<String, String> writing) {
    return merged(
        switch (format) {
          case "csv" -> Map.of("multiLine", "true", "nullValue", "\\N");
          case "xml" -> Map.of("ignoreSurroundingSpaces", "false");
          default -> Map.of();
        },
        writing);
  }

  public static Map<String, String> merged(Map<String, String> base, Map<String, String> winning) {
    Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.putAll(base);
    all.putAll(winning);
    return all;
  }
}
