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
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** Converts between dates, wall clocks and instants where the way back gives the same value. */
final class TimeValues {
  private static final DateTimeFormatter WALL_CLOCK =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendLiteral(' ')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .toFormatter(Locale.ROOT);

  private TimeValues() {}

  static String text(LocalDateTime wall) {
    return WALL_CLOCK.format(wall);
  }

  /** With its offset, so that the text names one instant in any zone. */
  static String text(Instant instant, ZoneId zone) {
    OffsetDateTime time = OffsetDateTime.ofInstant(instant, zone);
    return text(time.toLocalDateTime())
        + (time.getOffset().getTotalSeconds() == 0 ? "+00:00" : time.getOffset().getId());
  }

  /** The date, time, wall clock or instant that a string spells. Any other value stays. */
  static Object parsed(Object value) throws SQLException {
    if (!(value instanceof String text)) {
      return value;
    }
    String iso = text.strip().replaceFirst(" ", "T");
    try {
      if (!iso.contains("T")) {
        return iso.contains(":") ? LocalTime.parse(iso) : LocalDate.parse(iso);
      }
      return DateTimeFormatter.ISO_DATE_TIME.parseBest(iso, Instant::from, LocalDateTime::from);
    } catch (DateTimeException e) {
      throw Values.cannotConvert("22007", value, "a date or time");
    }
  }

  static LocalDateTime wallClock(Object given, ZoneId zone) throws SQLException {
    Object value = parsed(given);
    if (value instanceof LocalDateTime wall) {
      return wall;
    }
    if (value instanceof LocalDate day) {
      return day.atStartOfDay();
    }
    if (value instanceof Moment moment) {
      return moment.wallClock();
    }
    if (!(value instanceof Instant instant)) {
      throw Values.cannotConvert(SqlErrors.BAD_VALUE, given, "a date and time");
    }
    LocalDateTime wall = LocalDateTime.ofInstant(instant, zone);
    if (!wall.atZone(zone).toInstant().equals(instant)) {
      throw SqlErrors.of(
          SqlErrors.BAD_TIME,
          "The clocks of "
              + zone
              + " show "
              + text(wall)
              + " twice, and "
              + instant
              + " is the second time. Use an Instant or an OffsetDateTime.");
    }
    return wall;
  }

  static Instant instant(Object given, ZoneId zone) throws SQLException {
    Object value = parsed(given);
    if (value instanceof Instant instant) {
      return instant;
    }
    if (value instanceof Moment moment) {
      return moment.instant();
    }
    if (value instanceof LocalDate day) {
      return day.atStartOfDay(zone).toInstant();
    }
    LocalDateTime wall = wallClock(value, zone);
    if (zone.getRules().getValidOffsets(wall).isEmpty()) {
      throw SqlErrors.of(
          SqlErrors.BAD_TIME,
          "The clocks of " + zone + " never show " + text(wall) + ", so it is no instant there.");
    }
    return wall.atZone(zone).toInstant();
  }

  static LocalDate date(Object value, ZoneId zone) throws SQLException {
    LocalDateTime wall = wallClock(value, zone);
    if (!wall.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      throw Values.cannotConvert(SqlErrors.BAD_TIME, value, "a date without losing its time");
    }
    return wall.toLocalDate();
  }

  static LocalTime time(Object value) throws SQLException {
    if (parsed(value) instanceof LocalTime time) {
      return time;
    }
    throw Values.cannotConvert(SqlErrors.BAD_TIME, value, "a time of day alone");
  }

  static Date sqlDate(Object value, TimeZone zone) throws SQLException {
    return shown(
        LegacyTimes.date(date(value, LegacyTimes.idOf(zone)), zone),
        value,
        "Date",
        zone,
        "LocalDate");
  }

  static Time sqlTime(Object value, TimeZone zone) throws SQLException {
    return shown(LegacyTimes.time(time(value), zone), value, "Time", zone, "LocalTime");
  }

  static Timestamp sqlTimestamp(Object given, TimeZone zone) throws SQLException {
    Object value = parsed(given);
    if (value instanceof Instant instant) {
      return shown(LegacyTimes.timestamp(instant, zone), value, "Timestamp", zone, "Instant");
    }
    return shown(
        LegacyTimes.timestamp(wallClock(value, ZoneOffset.UTC), zone),
        value,
        "Timestamp",
        zone,
        "LocalDateTime");
  }

  private static <T> T shown(
      @Nullable T legacy, Object value, String name, TimeZone zone, String better)
      throws SQLException {
    if (legacy == null) {
      throw SqlErrors.of(
          SqlErrors.BAD_TIME,
          "No java.sql."
              + name
              + " in "
              + zone.getID()
              + " shows "
              + value
              + ". Use getObject(column, "
              + better
              + ".class).");
    }
    return legacy;
  }
}
