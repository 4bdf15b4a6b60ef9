package dev.kindling.internal.csv;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.vector.ConversionException;
import dev.kindling.internal.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.HexFormat;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one value from text, the same way in every locale. */
public final class CsvValues {
  private static final Pattern WITH_POINT = number("\\.", ",");
  private static final Pattern WITH_COMMA = number(",", "\\.");
  private static final Pattern SPECIAL = Pattern.compile("(?i)nan|[+-]?inf(inity)?");

  /** A double keeps every number of this many digits. */
  private static final int SAFE_DIGITS = 15;

  private CsvValues() {}

  private static Pattern number(String mark, String thousands) {
    return Pattern.compile(
        "[+-]?((\\d{1,400}|[1-9]\\d{0,2}(["
            + thousands
            + "\u00A0\u202F]\\d{3}){1,20})("
            + mark
            + "\\d{1,400})?|"
            + mark
            + "\\d{1,400})([eE][+-]?\\d{1,3})?");
  }

  /** The number in Java's spelling, or null if the text is none. */
  static @Nullable String number(String text, char mark) {
    if (isPlain(text, mark)) {
      return mark == '.' ? text : text.replace(mark, '.');
    }
    if (SPECIAL.matcher(text).matches()) {
      return text.equalsIgnoreCase("nan") ? "NaN" : text.startsWith("-") ? "-Infinity" : "Infinity";
    }
    String plain = text.replace('\u2212', '-');
    return (mark == '.' ? WITH_POINT : WITH_COMMA).matcher(plain).matches()
        ? plain
            .replace(mark == '.' ? "," : ".", "")
            .replace("\u00A0", "")
            .replace("\u202F", "")
            .replace(mark, '.')
        : null;
  }

  public static boolean isNumber(String text) {
    return number(text, '.') != null;
  }

  /** Whether the text is digits, with at most a minus and one mark. Most numbers are. */
  private static boolean isPlain(String text, char mark) {
    int start = text.startsWith("-") ? 1 : 0;
    boolean marked = false;
    for (int i = start; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == mark && !marked && i > start && i < text.length() - 1) {
        marked = true;
      } else if (c < '0' || c > '9') {
        return false;
      }
    }
    return text.length() > start && text.length() <= 40;
  }

  /** Whether a number would lose a leading zero or plus. */
  static boolean isCode(String text) {
    int start = text.startsWith("-") ? 1 : 0;
    return text.startsWith("+")
        || (text.startsWith("0", start)
            && text.length() > start + 1
            && Character.isDigit(text.charAt(start + 1)));
  }

  /** Whether a long or a double keeps all of a number that is in Java's spelling. */
  public static boolean fits(String number, Simple type) {
    if (type == Simple.LONG) {
      return isDigits(number)
          && !number.equals("-0")
          && (number.length() <= 18 || wholeNumber(number) != null);
    }
    boolean plain = isPlain(number, '.');
    if (plain ? number.length() <= SAFE_DIGITS : SPECIAL.matcher(number).matches()) {
      return true;
    }
    double value = Double.parseDouble(number);
    if (isDigits(number) || Double.isInfinite(value)) {
      return Math.abs(value) < 0x1p53;
    }
    // Programs print doubles with up to 17 digits, or as their exact value.
    BigDecimal written = new BigDecimal(number);
    return isNearest(written, value)
        || BigDecimal.valueOf(value).compareTo(written) == 0
        || new BigDecimal(value)
                .round(new MathContext(written.precision(), RoundingMode.HALF_EVEN))
                .compareTo(written)
            == 0;
  }

  /** A quick test that a double rounds to these digits. It may say no where the answer is yes. */
  private static boolean isNearest(BigDecimal written, double value) {
    if (written.precision() > 17 || written.scale() < 0 || written.scale() > 22) {
      return false;
    }
    // Powers of ten up to the 22nd are exact, and fma gives what the product lost in rounding.
    double power = Math.pow(10, written.scale());
    double product = value * power;
    long whole = (long) product;
    long digits = written.movePointRight(written.scale()).longValue();
    return Math.abs((whole - digits) + (product - whole) + Math.fma(value, power, -product)) < 0.49;
  }

  private static boolean isDigits(String number) {
    for (int i = number.startsWith("-") || number.startsWith("+") ? 1 : 0;
        i < number.length();
        i++) {
      if (number.charAt(i) < '0' || number.charAt(i) > '9') {
        return false;
      }
    }
    return true;
  }

  private static @Nullable Long wholeNumber(String number) {
    try {
      return isDigits(number) ? Long.valueOf(number) : null;
    } catch (NumberFormatException tooLarge) {
      return null;
    }
  }

  /** The text without the spaces at its ends. No-break spaces count, which strip() would leave. */
  public static String trim(String text) {
    int from = 0;
    int to = text.length();
    while (from < to && isSpace(text.charAt(from))) {
      from++;
    }
    while (to > from && isSpace(text.charAt(to - 1))) {
      to--;
    }
    return text.substring(from, to);
  }

  private static boolean isSpace(char c) {
    return Character.isSpaceChar(c) || (c >= '\t' && c <= '\r') || c == '\u0085';
  }

  /** The value of a declared type, or an {@link IllegalArgumentException}. */
  public static Object parse(String text, DataType type, char mark) {
    VectorBuilder fitted = VectorBuilder.of(type, 1);
    fitted.add(convert(text, type, mark));
    return Objects.requireNonNull(fitted.build().get(0));
  }

  /** A value for a builder of the type, which checks its range. */
  public static Object convert(String text, DataType type, char mark) {
    String number = type.isNumeric() ? number(text, mark) : null;
    Object value;
    if (number == null) {
      value = other(text, type);
    } else if (type == Simple.FLOAT) {
      value = unlessInexact(Float.valueOf(number), number);
    } else if (type == Simple.DOUBLE || number.endsWith("N") || number.endsWith("y")) {
      value = unlessInexact(Double.valueOf(number), number);
    } else if (number.length() <= 18 && isDigits(number)) {
      value = Long.valueOf(number);
    } else {
      value = new BigDecimal(number);
    }
    if (value == null) {
      throw ConversionException.doesNotFit(
          text,
          type
              + (DateReading.reads(type)
                  ? ", which is written as in ISO 8601"
                      + (type == Simple.TIMESTAMP ? ", with a zone" : "")
                  : ""));
    }
    return value;
  }

  private static @Nullable Object other(String text, DataType type) {
    if (!(type instanceof Simple simple)) {
      return null;
    }
    try {
      return switch (simple) {
        case STRING -> text;
        case BOOLEAN -> isBoolean(text) ? Boolean.valueOf(text) : null;
        case DATE -> LocalDate.parse(text);
        case TIMESTAMP -> inMicros(OffsetDateTime.parse(text.replace(' ', 'T')));
        case TIMESTAMP_NTZ -> inMicros(LocalDateTime.parse(text.replace(' ', 'T')));
        case TIME -> LocalTime.parse(text);
        case DAY_TIME_INTERVAL -> Duration.parse(text);
        case YEAR_MONTH_INTERVAL -> Period.parse(text);
        case BINARY ->
            text.matches("0x\\p{XDigit}*") ? HexFormat.of().parseHex(text, 2, text.length()) : null;
        default -> null;
      };
    } catch (DateTimeParseException e) {
      return null;
    }
  }

  static boolean isBoolean(String text) {
    return text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false");
  }

  private static @Nullable Object inMicros(TemporalAccessor time) {
    return time.get(ChronoField.NANO_OF_SECOND) % 1000 == 0 ? time : null;
  }

  /**
   * A fraction gets the nearest value. A whole number must be held exactly, and none may overflow.
   */
  private static @Nullable Number unlessInexact(Number near, String text) {
    double value = near.doubleValue();
    boolean ordinary =
        value != 0 && Double.isFinite(value) && (Math.abs(value) < 1e7 || !isDigits(text));
    if (ordinary || SPECIAL.matcher(text).matches()) {
      return near;
    }
    BigDecimal given = new BigDecimal(text);
    boolean inexact =
        Double.isInfinite(value)
            || (value == 0 && given.signum() != 0)
            || (isDigits(text)
                && given.precision() <= 18
                && given.compareTo(new BigDecimal(value)) != 0
                && given.compareTo(BigDecimal.valueOf(value)) != 0);
    return inexact ? null : near;
  }
}
