package dev.kindling.internal.util;

import dev.kindling.frame.Row;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Values as text that depends on neither locale nor time zone. */
public final class ValueText {
  private static final MathContext SHOWN_DIGITS = new MathContext(7);
  private static final int SHOWN_CHARACTERS = 60;

  private ValueText() {}

  /** For a glance: fractions are rounded, and long text is cut. */
  public static String brief(@Nullable Object value) {
    String text = text(value, true);
    return text.codePointCount(0, text.length()) <= SHOWN_CHARACTERS
        ? text
        : text.substring(0, text.offsetByCodePoints(0, SHOWN_CHARACTERS - 3)) + "...";
  }

  /** Every digit and every character. */
  public static String exact(@Nullable Object value) {
    return text(value, false);
  }

  /** A row as {@code a = 1, b = x}. */
  public static String fields(Row row) {
    return fields(row, " = ", false);
  }

  private static String fields(Row row, String sign, boolean rounded) {
    StringJoiner fields = new StringJoiner(", ");
    for (int i = 0; i < row.schema().size(); i++) {
      fields.add(row.schema().field(i).name() + sign + text(row.get(i), rounded));
    }
    return fields.toString();
  }

  private static String text(@Nullable Object value, boolean rounded) {
    if (value instanceof Double || value instanceof Float) {
      return floating((Number) value, rounded);
    }
    if (value instanceof BigDecimal decimal) {
      return Math.abs((long) decimal.scale()) > 1000 ? decimal.toString() : decimal.toPlainString();
    }
    if (value instanceof byte[] bytes) {
      return "0x" + HexFormat.of().formatHex(bytes);
    }
    if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    }
    if (value instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }
    if (value instanceof List<?> list) {
      return list.stream()
          .map(item -> text(item, rounded))
          .collect(Collectors.joining(", ", "[", "]"));
    }
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> text(entry.getKey(), rounded) + " -> " + text(entry.getValue(), rounded))
          .collect(Collectors.joining(", ", "{", "}"));
    }
    return value instanceof Row row
        ? "{" + fields(row, ": ", rounded) + "}"
        : String.valueOf(value);
  }

  private static String floating(Number value, boolean rounded) {
    double size = Math.abs(value.doubleValue());
    if (size == 0 || !Double.isFinite(size)) {
      return value.toString();
    }
    String printed = value.toString();
    if (!rounded
        && printed.indexOf('E') < 0
        && (!printed.endsWith("0") || printed.endsWith(".0"))) {
      return printed;
    }
    BigDecimal digits = new BigDecimal(printed);
    boolean plain = size >= 1e-5 && size < 1e15;
    if (rounded) {
      digits =
          plain && size >= 1e6
              ? digits.setScale(1, RoundingMode.HALF_UP)
              : digits.round(SHOWN_DIGITS);
    }
    if (!plain) {
      return rounded ? Double.toString(digits.doubleValue()) : value.toString();
    }
    digits = digits.stripTrailingZeros();
    return digits.setScale(Math.max(1, digits.scale())).toPlainString();
  }
}
