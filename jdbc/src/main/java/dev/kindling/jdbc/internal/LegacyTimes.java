package dev.kindling.jdbc.internal;

import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Between java.time and the date classes of java.sql, which hold an instant and show it by an older
 * calendar. A value that one of them cannot show gives null.
 */
@SuppressWarnings({"JavaUtilDate", "JavaLocalDateTimeGetNano"})
final class LegacyTimes {
  private static final int NANOS_IN_MILLI = 1_000_000;

  private static final Instant GREGORIAN = Instant.parse("1583-01-01T00:00:00Z");
  private static final Instant ZONES_KNOWN = Instant.parse("1900-01-02T00:00:00Z");

  private LegacyTimes() {}

  /** Only its zone is taken from a calendar. */
  static TimeZone zoneOf(@Nullable Calendar calendar) {
    return calendar == null ? TimeZone.getDefault() : calendar.getTimeZone();
  }

  /** A zone that a program made up has only its offset. */
  static ZoneId idOf(TimeZone zone) {
    try {
      return zone.toZoneId();
    } catch (DateTimeException e) {
      return ZoneOffset.ofTotalSeconds(zone.getRawOffset() / 1000);
    }
  }

  /** java.util has Julian dates before 1583, and knows no zone's offset before 1900. */
  static boolean showsRightly(Instant instant, TimeZone zone) {
    return instant.isAfter(ZONES_KNOWN)
        || (instant.isAfter(GREGORIAN)
            && zone.getOffset(instant.toEpochMilli())
                == 1000 * idOf(zone).getRules().getOffset(instant).getTotalSeconds());
  }

  /** The start of the day, which is not midnight where the clocks go forward then. */
  static @Nullable Date date(LocalDate day, TimeZone zone) {
    Calendar calendar = calendarAt(day.atStartOfDay(), zone);
    return shows(calendar, day) ? new Date(calendar.getTimeInMillis()) : null;
  }

  static @Nullable Timestamp timestamp(LocalDateTime wall, TimeZone zone) {
    Calendar calendar = calendarAt(wall, zone);
    if (!shows(calendar, wall.toLocalDate())
        || !timeOf(calendar).equals(wall.toLocalTime().withNano(0))) {
      return null;
    }
    Timestamp timestamp = new Timestamp(calendar.getTimeInMillis());
    timestamp.setNanos(wall.getNano());
    return timestamp;
  }

  /** An old instant keeps its wall clock, as in Spark's own conversion (RebaseDateTime). */
  static @Nullable Timestamp timestamp(Instant instant, TimeZone zone) {
    if (showsRightly(instant, zone)) {
      return Timestamp.from(instant);
    }
    Timestamp shown = timestamp(LocalDateTime.ofInstant(instant, idOf(zone)), zone);
    try {
      return shown != null && new Moment(shown.toInstant(), zone).instant().equals(instant)
          ? shown
          : null;
    } catch (SQLException noSuchDay) {
      return null;
    }
  }

  static @Nullable Time time(LocalTime time, TimeZone zone) {
    Timestamp onFirstDay = timestamp(LocalDate.EPOCH.atTime(time), zone);
    return onFirstDay == null || onFirstDay.getNanos() % NANOS_IN_MILLI != 0
        ? null
        : new Time(onFirstDay.getTime());
  }

  /** What a clock in the zone shows, to the millisecond. */
  static LocalDateTime wallClock(long epochMillis, TimeZone zone) throws SQLException {
    Calendar calendar = new GregorianCalendar(zone, Locale.ROOT);
    calendar.setTimeInMillis(epochMillis);
    int year = calendar.get(Calendar.YEAR);
    try {
      return LocalDate.of(
              calendar.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
              calendar.get(Calendar.MONTH) + 1,
              calendar.get(Calendar.DAY_OF_MONTH))
          .atTime(timeOf(calendar))
          .withNano(calendar.get(Calendar.MILLISECOND) * NANOS_IN_MILLI);
    } catch (DateTimeException e) {
      throw SqlErrors.of(SqlErrors.BAD_TIME, "Spark's calendar has no 29 February " + year + ".");
    }
  }

  private static Calendar calendarAt(LocalDateTime wall, TimeZone zone) {
    Calendar calendar = new GregorianCalendar(zone, Locale.ROOT);
    calendar.clear();
    calendar.set(
        wall.getYear(),
        wall.getMonthValue() - 1,
        wall.getDayOfMonth(),
        wall.getHour(),
        wall.getMinute(),
        wall.getSecond());
    // The fields become those of the instant, which differ if no instant has the given ones.
    long millis = calendar.getTimeInMillis();
    calendar.clear();
    calendar.setTimeInMillis(millis);
    return calendar;
  }

  private static boolean shows(Calendar calendar, LocalDate day) {
    return calendar.get(Calendar.ERA) == GregorianCalendar.AD
        && calendar.get(Calendar.YEAR) == day.getYear()
        && calendar.get(Calendar.MONTH) + 1 == day.getMonthValue()
        && calendar.get(Calendar.DAY_OF_MONTH) == day.getDayOfMonth();
  }

  private static LocalTime timeOf(Calendar calendar) {
    return LocalTime.of(
        calendar.get(Calendar.HOUR_OF_DAY),
        calendar.get(Calendar.MINUTE),
        calendar.get(Calendar.SECOND));
  }
}
