package dev.kindling.files.internal.xlsx;

import dev.kindling.internal.util.ValueText;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * What a cell's number format says about its value.
 *
 * @param digits how many digits a whole number is padded to with zeros, as a postcode is
 */
record CellFormat(Kind kind, int digits) {
  static final CellFormat GENERAL = new CellFormat(Kind.NUMBER, 0);

  /** Quoted and escaped text, colours, locales and conditions. */
  private static final Pattern DECORATION =
      Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+\\])[^\\]]*\\]|general|e[+-]");

  enum Kind {
    NUMBER,
    TEXT,
    DATE,
    DATE_TIME,
    TIME,
    DURATION
  }

  /** The formats that ECMA-376 numbers, and that a file therefore does not spell out. */
  static CellFormat builtIn(int id) {
    Kind kind =
        switch (id) {
          case 14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58 ->
              Kind.DATE;
          case 18, 19, 20, 21, 32, 33, 34, 35, 45, 47 -> Kind.TIME;
          case 22 -> Kind.DATE_TIME;
          case 46 -> Kind.DURATION;
          case 49 -> Kind.TEXT;
          default -> Kind.NUMBER;
        };
    return new CellFormat(kind, 0);
  }

  static CellFormat parse(String code) {
    if (code.length() > 255) {
      return GENERAL;
    }
    String bare = DECORATION.matcher(code.toLowerCase(Locale.ROOT)).replaceAll("");
    boolean hasTime = bare.contains("h") || bare.contains("s");
    if (bare.contains("[")) {
      return new CellFormat(Kind.DURATION, 0);
    }
    if (bare.contains("y") || bare.contains("d") || (bare.contains("m") && !hasTime)) {
      return new CellFormat(hasTime ? Kind.DATE_TIME : Kind.DATE, 0);
    }
    if (hasTime) {
      return new CellFormat(Kind.TIME, 0);
    }
    return new CellFormat(
        bare.equals("@") ? Kind.TEXT : Kind.NUMBER, code.matches("0+") ? code.length() : 0);
  }

  /** A number that a sheet holds, as the text that a CSV cell would have for its value. */
  String text(String stored, boolean since1904) {
    double value = Double.parseDouble(stored);
    if (kind == Kind.NUMBER || kind == Kind.TEXT || !(Math.abs(value) < SerialDates.END)) {
      return number(stored, value);
    }
    if (kind == Kind.DURATION) {
      return Duration.ofMillis(Math.round(value * SerialDates.MILLIS_IN_DAY)).toString();
    }
    LocalDateTime time = SerialDates.toTime(value, since1904);
    if (kind == Kind.TIME && value >= 0 && value < 1) {
      return ValueText.exact(time.toLocalTime());
    }
    boolean isDate = kind == Kind.DATE && time.toLocalTime().equals(LocalTime.MIDNIGHT);
    return ValueText.exact(isDate ? time.toLocalDate() : time);
  }

  private String number(String stored, double value) {
    if (value != Math.rint(value) || Math.abs(value) >= 0x1p53) {
      // Some programs store a long with all its digits.
      return stored.matches("-?\\d{1,19}") ? stored : ValueText.exact(value);
    }
    String whole = Long.toString((long) value);
    return value < 0 ? whole : "0".repeat(Math.max(0, digits - whole.length())) + whole;
  }
}
