package dev.kindling.internal.vector;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;

/** Between java.time values and the counts that Spark and Arrow store. No zone takes part. */
final class Times {
  private static final long MICROS = 1_000_000;

  private Times() {}

  static Object toValue(long count, Simple type) {
    return switch (type) {
      case DATE -> LocalDate.ofEpochDay(count);
      case TIMESTAMP -> instant(count);
      case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(instant(count), ZoneOffset.UTC);
      case YEAR_MONTH_INTERVAL -> Period.ofMonths((int) count).normalized();
      case DAY_TIME_INTERVAL -> Duration.of(count, ChronoUnit.MICROS);
      case TIME -> LocalTime.ofNanoOfDay(count);
      default -> throw new IllegalArgumentException(type + " is no date or time");
    };
  }

  // Each count is taken apart into seconds and the nanoseconds within the second.
  @SuppressWarnings({
    "JavaDurationGetSecondsGetNano",
    "JavaInstantGetSecondsGetNano",
    "JavaLocalDateTimeGetNano",
    "JavaPeriodGetDays",
    "JavaDurationGetSecondsToToSeconds"
  })
  static long toCount(Object value, DataType type) {
    if (type == Simple.DATE && value instanceof LocalDate date) {
      return date.toEpochDay();
    }
    if (type == Simple.TIMESTAMP
        && (value instanceof Instant
            || value instanceof ZonedDateTime
            || value instanceof OffsetDateTime)) {
      Instant instant = Instant.from((TemporalAccessor) value);
      return micros(instant.getEpochSecond(), instant.getNano(), value, type);
    }
    if (type == Simple.TIMESTAMP_NTZ && value instanceof LocalDateTime time) {
      return micros(time.toEpochSecond(ZoneOffset.UTC), time.getNano(), value, type);
    }
    if (type == Simple.DAY_TIME_INTERVAL && value instanceof Duration duration) {
      return micros(duration.getSeconds(), duration.getNano(), value, type);
    }
    if (type == Simple.YEAR_MONTH_INTERVAL
        && value instanceof Period period
        && period.getDays() == 0) {
      return period.toTotalMonths();
    }
    if (type == Simple.TIME && value instanceof LocalTime time) {
      return time.toNanoOfDay();
    }
    throw ConversionException.doesNotFit(value, type);
  }

  private static Instant instant(long micros) {
    return Instant.ofEpochSecond(
        Math.floorDiv(micros, MICROS), Math.floorMod(micros, MICROS) * 1000);
  }

  private static long micros(long seconds, int nanos, Object value, DataType type) {
    if (nanos % 1000 != 0) {
      throw ConversionException.doesNotFit(
          value, type + ", which keeps microseconds. Use truncatedTo(ChronoUnit.MICROS).");
    }
    try {
      // Borrowing a second keeps the lowest value from overflowing on the way.
      int borrow = seconds < 0 ? 1 : 0;
      return Math.addExact(
          Math.multiplyExact(seconds + borrow, MICROS), nanos / 1000 - borrow * MICROS);
    } catch (ArithmeticException e) {
      throw ConversionException.doesNotFit(value, type);
    }
  }
}
