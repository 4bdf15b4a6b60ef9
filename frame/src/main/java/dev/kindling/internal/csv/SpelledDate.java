package dev.kindling.internal.csv;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A date in one of its usual spellings, perhaps with a time. Its three numbers are in the order of
 * the text, and a month's name has become its number.
 */
record SpelledDate(
    Form form,
    int first,
    int second,
    int third,
    @Nullable LocalTime time,
    @Nullable ZoneOffset zone) {
  private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?";
  private static final String NAME = "([a-z]{3,9})\\.?";
  private static final String DAY = "(\\d{1,2})(?:st|nd|rd|th|\\.)?";
  private static final String YEAR = "(\\d{4}|\\d\\d)";

  private static final Pattern CLOCK =
      pattern(
          "(?:T|,? {1,2}| at )(\\d{1,2}):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)?"
              + "(?:[ \u202F]?([ap])m)?(?: ?(Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d(?::\\d\\d)?)?))?");

  /** The spellings, each with three groups. */
  enum Form {
    ISO("(\\d{4}|[+-]\\d{4,6})-(\\d\\d)-(\\d\\d)"),
    YEAR_FIRST("(\\d{4})[-/.\u5E74](\\d{1,2})[-/.\u6708](\\d{1,2})\u65E5?"),
    YEAR_LAST("(\\d{1,2})(?:[-/]|\\. ?)(\\d{1,2})(?:[-/]|\\. ?)(\\d{4})"),
    SHORT_YEAR("(\\d{1,2})[-/.](\\d{1,2})[-/.](\\d{1,2})"),
    YEAR_THEN_NAME("(\\d{4})[-/ ]" + NAME + "[-/ ](\\d{1,2})"),
    DAY_THEN_NAME(WEEKDAY + DAY + "[-/ ]?" + NAME + ",?[-/ ]?" + YEAR),
    NAME_FIRST(WEEKDAY + NAME + "[-/ ]" + DAY + ",?[-/ ]" + YEAR);

    private static final Form[] ALL = values();
    private final Pattern pattern;

    Form(String regex) {
      this.pattern = pattern(regex + "(?!\\d)");
    }
  }

  private static Pattern pattern(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
  }

  /** Null if the text has the shape of no date. */
  static @Nullable SpelledDate scan(String text) {
    for (Form form : Form.ALL) {
      Matcher date = form.pattern.matcher(text);
      if (!date.lookingAt()) {
        continue;
      }
      int first = part(date.group(1));
      int second = part(date.group(2));
      int third = Integer.parseInt(date.group(3));
      if (date.end() == text.length()) {
        return new SpelledDate(form, first, second, third, null, null);
      }
      Matcher clock = CLOCK.matcher(text).region(date.end(), text.length());
      try {
        return clock.matches()
            ? new SpelledDate(form, first, second, third, time(clock), zone(clock.group(6)))
            : null;
      } catch (DateTimeException e) {
        return null;
      }
    }
    return null;
  }

  /** A number, or the number of a month's English name; 0 for any other word. */
  private static int part(String text) {
    if (!Character.isLetter(text.charAt(0))) {
      return Integer.parseInt(text);
    }
    String word = text.toUpperCase(Locale.ROOT);
    for (Month month : Month.values()) {
      if (month.name().equals(word) || (word.length() <= 4 && month.name().startsWith(word))) {
        return month.getValue();
      }
    }
    return 0;
  }

  private static LocalTime time(Matcher clock) {
    int hour = Integer.parseInt(clock.group(1));
    if (clock.group(5) != null) {
      if (hour < 1 || hour > 12) {
        throw new DateTimeException("no hour of a half day");
      }
      hour = hour % 12 + (clock.group(5).equalsIgnoreCase("p") ? 12 : 0);
    }
    return LocalTime.of(
        hour,
        Integer.parseInt(clock.group(2)),
        clock.group(3) == null ? 0 : Integer.parseInt(clock.group(3)),
        clock.group(4) == null ? 0 : Integer.parseInt(clock.group(4) + "00000000", 0, 9, 10));
  }

  private static @Nullable ZoneOffset zone(@Nullable String text) {
    if (text == null) {
      return null;
    }
    return Character.isLetter(text.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(text);
  }

  /** Whether the year has two digits, so that the century is not given. */
  boolean hasShortYear() {
    return form == Form.SHORT_YEAR
        || ((form == Form.DAY_THEN_NAME || form == Form.NAME_FIRST) && third < 100);
  }

  /** The date, if the numbers are one in this order. A form that shows its order ignores it. */
  @Nullable LocalDate date(DateOrder order) {
    return switch (form) {
      case ISO -> valid(first, second, third);
      case YEAR_FIRST, YEAR_THEN_NAME -> plausible(first, second, third);
      case YEAR_LAST, SHORT_YEAR ->
          switch (order) {
            case DMY -> plausible(year(third), second, first);
            case MDY -> plausible(year(third), first, second);
            case YMD -> hasShortYear() ? plausible(year(first), second, third) : null;
          };
      case DAY_THEN_NAME ->
          hasShortYear() && order == DateOrder.YMD
              ? plausible(year(first), second, third)
              : plausible(year(third), second, first);
      case NAME_FIRST -> plausible(year(third), first, second);
    };
  }

  /** Two digits are a year from 1969 to 2068, as in POSIX, R and Python. */
  private int year(int written) {
    return hasShortYear() ? written + (written < 69 ? 2000 : 1900) : written;
  }

  /**
   * Outside these years, 4711-3-2 is more likely a code. Databases mark "never" with 1 and 9999.
   */
  private static @Nullable LocalDate plausible(int year, int month, int day) {
    boolean usual = (year >= 1500 && year < 2500) || year == 1 || year == 9999;
    return usual ? valid(year, month, day) : null;
  }

  private static @Nullable LocalDate valid(int year, int month, int day) {
    return month >= 1 && month <= 12 && YearMonth.of(year, month).isValidDay(day)
        ? LocalDate.of(year, month, day)
        : null;
  }
}
