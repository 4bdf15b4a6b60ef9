package dev.kindling.internal.util;

import dev.kindling.frame.Row;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes values as JSON, for variants and for the command line. */
public final class Json {
  private Json() {}

  /** Numbers, booleans, lists, maps and rows keep their kind; all else becomes a string. */
  public static String write(@Nullable Object value) {
    if (value == null || value instanceof Boolean) {
      return String.valueOf(value);
    }
    if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      return ValueText.exact(value);
    }
    if (value instanceof List<?> list) {
      return list.stream().map(Json::write).collect(Collectors.joining(",", "[", "]"));
    }
    StringJoiner members = new StringJoiner(",", "{", "}");
    if (value instanceof Map<?, ?> map) {
      map.forEach((key, item) -> members.add(quote(ValueText.exact(key)) + ":" + write(item)));
      return members.toString();
    }
    if (value instanceof Row row) {
      for (int i = 0; i < row.schema().size(); i++) {
        members.add(quote(row.schema().field(i).name()) + ":" + write(row.get(i)));
      }
      return members.toString();
    }
    return quote(
        value instanceof byte[] bytes
            ? Base64.getEncoder().encodeToString(bytes)
            : ValueText.exact(value));
  }

  /** A value as the text of one cell. Nested values are JSON. */
  public static String cell(Object value) {
    return value instanceof List || value instanceof Map || value instanceof Row
        ? write(value)
        : ValueText.exact(value);
  }

  public static String quote(String text) {
    return '"' + TablePrinter.escape(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
  }
}
