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

  /** What a number would lose: a leading zero or plus, or in 12E3 the look of a code. */
  private static final Pattern CODE = Pattern.compile("-?0\\d.*|\\+.*|\\d+[eE]\\d+");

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

  /** The value, if the text is one of this type and nothing of it is lost; otherwise null. */
  static @Nullable Object guess(String text, DataType type, char mark) {
    if (!type.isNumeric()) {
      return other(text, type);
    }
    String number = CODE.matcher(text).matches() ? null : number(text, mark);
    if (number == null || type == Simple.LONG) {
      return number == null || number.equals("-0") ? null : wholeNumber(number);
    }
    double value = Double.parseDouble(number);
    if (SPECIAL.matcher(number).matches()) {
      return value;
    }
    if (!Double.isFinite(value)) {
      return null;
    }
    // Programs print doubles with up to 17 digits, or as their exact value. A whole number must be
    // exact.
    BigDecimal written = new BigDecimal(number);
    BigDecimal exact = new BigDecimal(value);
    boolean whole = isDigits(number);
    boolean kept =
        whole
            ? Math.abs(value) < 0x1p53
            : BigDecimal.valueOf(value).compareTo(written) == 0
                || exact
                        .round(new MathContext(written.precision(), RoundingMode.HALF_EVEN))
                        .compareTo(written)
                    == 0;
    return kept ? value : null;
  }

  private static boolean isDigits(String number) {
    for (int i = number.startsWith("-") ? 1 : 0; i < number.length(); i++) {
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
  static String trim(String text) {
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
    String number = type.isNumeric() ? number(text, mark) : null;
    Object value;
    if (number == null) {
      value = other(text, type);
    } else if (type == Simple.FLOAT) {
      value = unlessInexact(Float.valueOf(number), number);
    } else if (type == Simple.DOUBLE || SPECIAL.matcher(number).matches()) {
      value = unlessInexact(Double.valueOf(number), number);
    } else {
      value = new BigDecimal(number);
    }
    if (value == null) {
      throw ConversionException.doesNotFit(
          text,
          type
              + (type == Simple.DATE || type.toString().startsWith("timestamp")
                  ? ", which is written as in ISO 8601"
                      + (type == Simple.TIMESTAMP ? ", with a zone" : "")
                  : ""));
    }
    VectorBuilder fitted = VectorBuilder.of(type, 1);
    fitted.add(value);
    return Objects.requireNonNull(fitted.build().get(0));
  }

  private static @Nullable Object other(String text, DataType type) {
    if (!(type instanceof Simple simple)) {
      return null;
    }
    try {
      return switch (simple) {
        case STRING -> text;
        case BOOLEAN -> text.matches("(?i)true|false") ? Boolean.valueOf(text) : null;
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

  private static @Nullable Object inMicros(TemporalAccessor time) {
    return time.get(ChronoField.NANO_OF_SECOND) % 1000 == 0 ? time : null;
  }

  /**
   * A fraction gets the nearest value. A whole number must be held exactly, and none may overflow.
   */
  private static @Nullable Number unlessInexact(Number near, String text) {
    if (SPECIAL.matcher(text).matches()) {
      return near;
    }
    BigDecimal given = new BigDecimal(text);
    double value = near.doubleValue();
    boolean inexact =
        Double.isInfinite(value)
            || (value == 0 && given.signum() != 0)
            || (text.matches("[-+]?\\d{1,18}")
                && given.compareTo(new BigDecimal(value)) != 0
                && given.compareTo(BigDecimal.valueOf(value)) != 0);
    return inexact ? null : near;
  }
}
