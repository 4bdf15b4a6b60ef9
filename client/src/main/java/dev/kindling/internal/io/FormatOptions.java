package dev.kindling.internal.io;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Options of Spark's data sources. Its defaults for text drop bad rows, spaces and microseconds.
 */
public final class FormatOptions {
  private static final Map<String, String> MICROSECONDS =
      Map.of(
          "timestampformat",
          "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX",
          "timestampntzformat",
          "yyyy-MM-dd'T'HH:mm:ss.SSSSSS");

  private FormatOptions() {}

  /** The options and one more. Spark's option names ignore case. */
  public static Map<String, String> with(Map<String, String> options, String name, Object value) {
    return merged(options, Map.of(name, value.toString()));
  }

  public static Map<String, String> forReading(String format, Map<String, String> given) {
    return merged(
        switch (Ascii.toLowerCase(format)) {
          case "csv" ->
              Map.of(
                  "header",
                  "true",
                  "escape",
                  "\"",
                  "multiLine",
                  "true",
                  "mode",
                  "FAILFAST",
                  "enforceSchema",
                  "false",
                  "nullValue",
                  "\0");
          case "json" -> Map.of("mode", "FAILFAST");
          default -> Map.of();
        },
        given);
  }

  public static Map<String, String> forWriting(@Nullable String format, Map<String, String> given) {
    return merged(
        switch (Ascii.toLowerCase(Strings.nullToEmpty(format))) {
          case "csv" ->
              merged(
                  MICROSECONDS,
                  Map.of(
                      "header",
                      "true",
                      "escape",
                      "\"",
                      "ignoreLeadingWhiteSpace",
                      "false",
                      "ignoreTrailingWhiteSpace",
                      "false"));
          case "json" -> merged(MICROSECONDS, Map.of("ignoreNullFields", "false"));
          default -> Map.of();
        },
        given);
  }

  private static Map<String, String> merged(Map<String, String> base, Map<String, String> winning) {
    Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.putAll(base);
    all.putAll(winning);
    return all;
  }
}
