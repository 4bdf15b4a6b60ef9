package dev.kindling.jdbc.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.primitives.Ints;
import dev.kindling.frame.Column;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Row;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TimeZone;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns what callers give as parameters into values that a frame holds, and {@link Moment}s. */
@SuppressWarnings("JavaUtilDate")
final class ParameterValues {
  private static final Set<Class<?>> PLAIN =
      Set.of(
          Boolean.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          String.class,
          BigDecimal.class,
          LocalDate.class,
          LocalTime.class,
          LocalDateTime.class,
          Instant.class,
          Period.class,
          Duration.class);

  private ParameterValues() {}

  /** A copy that no later change to the given object reaches. */
  static @Nullable Object of(@Nullable Object given) throws SQLException {
    return of(given, 0);
  }

  private static @Nullable Object of(@Nullable Object given, int depth) throws SQLException {
    if (given == null || PLAIN.contains(given.getClass()) || given instanceof Row) {
      return given;
    }
    if (given instanceof java.util.Date date) {
      return ofLegacy(date, TimeZone.getDefault());
    }
    if (given instanceof Calendar calendar) {
      return new Moment(calendar.toInstant(), (TimeZone) calendar.getTimeZone().clone());
    }
    if (given instanceof OffsetDateTime || given instanceof ZonedDateTime) {
      return Instant.from((TemporalAccessor) given);
    }
    if (given instanceof byte[] bytes) {
      return bytes.clone();
    }
    if (given instanceof BigInteger number) {
      return new BigDecimal(number);
    }
    if (given instanceof Enum<?> constant) {
      return constant.name();
    }
    if (given instanceof CharSequence
        || given instanceof Character
        || given instanceof UUID
        || given instanceof URL
        || given instanceof URI) {
      return given.toString();
    }
    if (given instanceof Blob blob) {
      return blob.length() == 0 ? new byte[0] : read(blob.getBinaryStream(), -1);
    }
    if (given instanceof Clob clob) {
      return read(clob.getCharacterStream(), -1);
    }
    return nested(given, depth + 1);
  }

  private static Object nested(Object given, int depth) throws SQLException {
    if (depth > DataType.MAX_DEPTH) {
      throw SqlErrors.of("22023", "A parameter nests at most " + DataType.MAX_DEPTH + " deep.");
    }
    if (given instanceof KindlingStruct struct) {
      return struct.row();
    }
    if (given instanceof KindlingArray array) {
      return array.elements();
    }
    if (given instanceof Array array) {
      return nested(array.getArray(), depth);
    }
    if (given instanceof Record) {
      return Objects.requireNonNull(column("parameter", null, List.of(given)).get(0));
    }
    if (given instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        copy.put(of(entry.getKey(), depth), of(entry.getValue(), depth));
      }
      return copy;
    }
    Object array = given instanceof Collection<?> collection ? collection.toArray() : given;
    if (!array.getClass().isArray()) {
      throw SqlErrors.of(
          "22023",
          "Spark has no type for a "
              + given.getClass().getName()
              + ". Give a number, text, bytes, a date or time, or a list, map or record of those.");
    }
    List<@Nullable Object> copy = new ArrayList<>();
    for (int i = 0; i < java.lang.reflect.Array.getLength(array); i++) {
      copy.add(of(java.lang.reflect.Array.get(array, i), depth));
    }
    return copy;
  }

  static @Nullable Object ofLegacy(java.util.@Nullable Date given, TimeZone zone)
      throws SQLException {
    if (given instanceof Date) {
      return LegacyTimes.wallClock(given.getTime(), zone).toLocalDate();
    }
    if (given instanceof Time) {
      return LegacyTimes.wallClock(given.getTime(), zone).toLocalTime();
    }
    return given == null ? null : new Moment(given.toInstant(), (TimeZone) zone.clone());
  }

  /** A value as the type that {@code setObject} names. A type with no one class changes nothing. */
  static @Nullable Object asType(@Nullable Object value, int sqlType, ZoneId zone)
      throws SQLException {
    if (value == null || (sqlType == Types.TIMESTAMP && value instanceof Moment)) {
      return value;
    }
    Class<?> wanted =
        switch (sqlType) {
          case Types.BIT, Types.BOOLEAN -> Boolean.class;
          case Types.TINYINT -> Byte.class;
          case Types.SMALLINT -> Short.class;
          case Types.INTEGER -> Integer.class;
          case Types.BIGINT -> Long.class;
          case Types.REAL -> Float.class;
          case Types.FLOAT, Types.DOUBLE -> Double.class;
          case Types.DECIMAL, Types.NUMERIC -> BigDecimal.class;
          case Types.CHAR,
              Types.VARCHAR,
              Types.LONGVARCHAR,
              Types.CLOB,
              Types.NCHAR,
              Types.NVARCHAR,
              Types.LONGNVARCHAR,
              Types.NCLOB ->
              String.class;
          case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> byte[].class;
          case Types.DATE -> LocalDate.class;
          case Types.TIME -> LocalTime.class;
          case Types.TIMESTAMP_WITH_TIMEZONE -> Instant.class;
          case Types.TIMESTAMP ->
              TimeValues.parsed(value) instanceof Instant ? Instant.class : LocalDateTime.class;
          default -> null;
        };
    if (wanted == String.class && value instanceof byte[]) {
      throw Values.cannotConvert(SqlErrors.BAD_VALUE, value, "text without a character set");
    }
    return wanted == null ? value : Values.simple(value, wanted, zone);
  }

  /**
   * A value with its dates and times as those of a type. Numbers are left to {@link #column}, which
   * refuses all that does not fit.
   *
   * @param type null if it is unknown
   */
  static @Nullable Object fit(@Nullable Object value, @Nullable DataType type, ZoneId zone)
      throws SQLException {
    if (value instanceof Moment
        || value instanceof Instant
        || value instanceof LocalDate
        || value instanceof LocalDateTime) {
      if (value instanceof Instant && (type == Simple.DATE || type == Simple.TIMESTAMP_NTZ)) {
        throw Values.cannotConvert(SqlErrors.BAD_TIME, value, "a " + type + ", which has no zone");
      }
      if (type == Simple.DATE) {
        return TimeValues.date(value, zone);
      }
      if (type == Simple.TIMESTAMP_NTZ) {
        return TimeValues.wallClock(value, zone);
      }
      return type == Simple.TIMESTAMP || value instanceof Moment
          ? TimeValues.instant(value, zone)
          : value;
    }
    if (value instanceof BigDecimal && type == Simple.FLOAT) {
      return NumberValues.toFloat(value);
    }
    if (value instanceof List<?> list) {
      DataType element = type instanceof DataType.ArrayOf array ? array.element() : null;
      List<@Nullable Object> fitted = new ArrayList<>();
      for (Object item : list) {
        fitted.add(fit(item, element, zone));
      }
      return fitted;
    }
    if (value instanceof Map<?, ?> map) {
      DataType keys = type instanceof DataType.MapOf entries ? entries.key() : null;
      DataType items = type instanceof DataType.MapOf entries ? entries.value() : null;
      Map<@Nullable Object, @Nullable Object> fitted = new LinkedHashMap<>();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        fitted.put(fit(entry.getKey(), keys, zone), fit(entry.getValue(), items, zone));
      }
      if (fitted.size() != map.size()) {
        throw SqlErrors.of("22000", "Two keys of a map are the same " + keys + ".");
      }
      return fitted;
    }
    return value;
  }

  /** A column of fitted values, whose type follows from them unless it is given. */
  static Column column(String name, @Nullable DataType type, List<?> values) throws SQLException {
    try {
      return type == null ? Column.of(name, values) : Column.of(name, type, values);
    } catch (IllegalArgumentException e) {
      throw SqlErrors.of("22000", Objects.toString(e.getMessage()), e);
    }
  }

  /** All of a stream or, unless the length is negative, exactly that many bytes. */
  static byte @Nullable [] read(@Nullable InputStream in, long length) throws SQLException {
    if (in == null) {
      return null;
    }
    try {
      byte[] bytes = length < 0 ? in.readAllBytes() : in.readNBytes(Ints.saturatedCast(length));
      requireLength(bytes.length, length);
      return bytes;
    } catch (IOException e) {
      throw SqlErrors.of("58030", "A parameter's stream could not be read: " + e, e);
    }
  }

  static @Nullable String read(@Nullable Reader in, long length) throws SQLException {
    if (in == null) {
      return null;
    }
    try {
      StringBuilder text = new StringBuilder();
      char[] buffer = new char[8192];
      for (long left = length < 0 ? Long.MAX_VALUE : length; left > 0; ) {
        int count = in.read(buffer, 0, (int) Math.min(buffer.length, left));
        if (count < 0) {
          break;
        }
        text.append(buffer, 0, count);
        left -= count;
      }
      requireLength(text.length(), length);
      return text.toString();
    } catch (IOException e) {
      throw SqlErrors.of("58030", "A parameter's reader could not be read: " + e, e);
    }
  }

  static @Nullable String readAscii(@Nullable InputStream in, long length) throws SQLException {
    byte[] bytes = read(in, length);
    if (bytes == null) {
      return null;
    }
    String text = new String(bytes, US_ASCII);
    if (text.indexOf('\uFFFD') >= 0) {
      throw SqlErrors.of(
          "22021", "setAsciiStream: the stream is not ASCII. Use setCharacterStream.");
    }
    return text;
  }

  private static void requireLength(int found, long promised) throws SQLException {
    if (found < promised) {
      throw SqlErrors.of(
          "22026",
          "A parameter's stream ended after "
              + found
              + " of its "
              + promised
              + " bytes or characters.");
    }
  }
}
