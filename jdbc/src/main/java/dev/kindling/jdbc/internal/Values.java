package dev.kindling.jdbc.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.primitives.Primitives;
import dev.kindling.frame.Column;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Row;
import dev.kindling.tools.Texts;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.UUID;
import javax.sql.rowset.serial.SerialBlob;
import javax.sql.rowset.serial.SerialClob;
import org.jspecify.annotations.Nullable;

/** Converts the values of a frame to the classes that JDBC's callers ask for, without loss. */
final class Values {
  private static final int SHOWN_CHARACTERS = 60;

  private Values() {}

  /** A column's value, unless it is text that a Java string cannot hold. */
  static @Nullable Object read(Column column, int row) throws SQLException {
    Object value = column.get(row);
    // Decoding puts this character in the place of bytes that are not UTF-8.
    boolean suspect =
        value instanceof String text
            ? text.indexOf('\uFFFD') >= 0
            : (value instanceof List || value instanceof Map || value instanceof Row)
                && JdbcTypes.contains(column.type(), Simple.STRING::equals);
    if (value != null && suspect && !column.isValidUtf8(row)) {
      throw SqlErrors.of(
          "22021",
          "The value "
              + brief(value)
              + " has text that is not valid UTF-8. Take it as bytes, or cast it to binary.");
    }
    return value;
  }

  /** What {@code getObject} gives. A date or time that java.sql cannot show stays as it is. */
  static @Nullable Object standard(@Nullable Object value, DataType type, ZoneId zone) {
    if (value instanceof Byte || value instanceof Short) {
      return ((Number) value).intValue();
    }
    Object converted = null;
    if (value instanceof Instant instant) {
      converted = LegacyTimes.timestamp(instant, TimeZone.getDefault());
    } else if (value instanceof LocalDate day) {
      converted = LegacyTimes.date(day, TimeZone.getDefault());
    } else if (value instanceof LocalDateTime wall) {
      converted = LegacyTimes.timestamp(wall, TimeZone.getDefault());
    } else if (value instanceof LocalTime time) {
      converted = LegacyTimes.time(time, TimeZone.getDefault());
    } else if (value instanceof List<?> list && type instanceof DataType.ArrayOf array) {
      converted = new KindlingArray(array.element(), list, zone);
    } else if (value instanceof Row row) {
      converted = new KindlingStruct(row, zone);
    } else if (value instanceof Map<?, ?> map && type instanceof DataType.MapOf entries) {
      Map<@Nullable Object, @Nullable Object> standard = new LinkedHashMap<>();
      map.forEach(
          (key, item) ->
              standard.put(
                  standard(key, entries.key(), zone), standard(item, entries.value(), zone)));
      converted = standard;
    }
    return converted != null ? converted : value;
  }

  /** What {@code getString} gives. */
  static String text(Object value, ZoneId zone) throws SQLException {
    if (value instanceof String text) {
      return text;
    }
    if (value instanceof Instant instant) {
      return TimeValues.text(instant, zone);
    }
    if (value instanceof Moment moment) {
      return TimeValues.text(moment.instant(), zone);
    }
    if (value instanceof LocalDateTime wall) {
      return TimeValues.text(wall);
    }
    return value instanceof List || value instanceof Map || value instanceof Row
        ? Texts.json(value)
        : Texts.exact(value);
  }

  /** What {@code getObject(column, wanted)} gives. */
  static Object as(Object value, DataType type, Class<?> wanted, ZoneId zone) throws SQLException {
    if (wanted != Object.class && wanted.isInstance(value)) {
      return value;
    }
    if (wanted.isArray()
        && value instanceof List<?> list
        && type instanceof DataType.ArrayOf array) {
      return javaArray(list, array.element(), wanted.getComponentType(), zone);
    }
    Object simple = simple(value, Primitives.wrap(wanted), zone);
    if (simple != null) {
      return simple;
    }
    Object standard = standard(value, type, zone);
    if (standard == null || !wanted.isInstance(standard)) {
      throw cannotConvert(SqlErrors.BAD_VALUE, value, "a " + wanted.getTypeName());
    }
    return standard;
  }

  /** Null if the class is none of those for single values. */
  static @Nullable Object simple(Object value, Class<?> wanted, ZoneId zone) throws SQLException {
    return switch (wanted.getName()) {
      case "java.lang.String" -> text(value, zone);
      case "java.lang.Boolean" -> NumberValues.toBoolean(value);
      case "java.lang.Byte" ->
          (byte) NumberValues.whole(value, Byte.MIN_VALUE, Byte.MAX_VALUE, "a byte");
      case "java.lang.Short" ->
          (short) NumberValues.whole(value, Short.MIN_VALUE, Short.MAX_VALUE, "a short");
      case "java.lang.Integer" ->
          (int) NumberValues.whole(value, Integer.MIN_VALUE, Integer.MAX_VALUE, "an int");
      case "java.lang.Long" -> NumberValues.whole(value, Long.MIN_VALUE, Long.MAX_VALUE, "a long");
      case "java.lang.Float" -> NumberValues.toFloat(value);
      case "java.lang.Double" -> NumberValues.toDouble(value);
      case "java.math.BigDecimal" -> NumberValues.decimal(value);
      case "java.math.BigInteger" -> NumberValues.bigInteger(value);
      case "java.time.LocalDate" -> TimeValues.date(value, zone);
      case "java.time.LocalTime" -> TimeValues.time(value);
      case "java.time.LocalDateTime" -> TimeValues.wallClock(value, zone);
      case "java.time.Instant" -> TimeValues.instant(value, zone);
      case "java.time.OffsetDateTime" ->
          OffsetDateTime.ofInstant(TimeValues.instant(value, zone), zone);
      case "java.time.ZonedDateTime" -> TimeValues.instant(value, zone).atZone(zone);
      case "java.sql.Date" -> TimeValues.sqlDate(value, TimeZone.getDefault());
      case "java.sql.Time" -> TimeValues.sqlTime(value, TimeZone.getDefault());
      case "java.sql.Timestamp" -> TimeValues.sqlTimestamp(value, TimeZone.getDefault());
      case "java.sql.Blob" -> new SerialBlob(bytes(value));
      case "java.sql.Clob" -> new SerialClob(text(value, zone).toCharArray());
      case "java.util.UUID" -> uuid(value);
      case "[B" -> bytes(value);
      default -> null;
    };
  }

  private static Object javaArray(List<?> list, DataType type, Class<?> component, ZoneId zone)
      throws SQLException {
    Object array = java.lang.reflect.Array.newInstance(component, list.size());
    for (int i = 0; i < list.size(); i++) {
      Object element = list.get(i);
      if (element != null) {
        java.lang.reflect.Array.set(array, i, as(element, type, component, zone));
      } else if (component.isPrimitive()) {
        throw SqlErrors.of(
            "22002",
            "The array holds a null, which a "
                + component
                + "[] cannot. Ask for an array of objects.");
      }
    }
    return array;
  }

  static byte[] bytes(Object value) throws SQLException {
    if (value instanceof byte[] bytes) {
      return bytes;
    }
    if (value instanceof String text) {
      return text.getBytes(UTF_8);
    }
    throw cannotConvert(SqlErrors.BAD_VALUE, value, "bytes");
  }

  private static UUID uuid(Object value) throws SQLException {
    if (value instanceof String text
        && text.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
      return UUID.fromString(text);
    }
    throw cannotConvert(SqlErrors.BAD_VALUE, value, "a UUID");
  }

  static void requireNoTypeMap(String call, @Nullable Map<String, Class<?>> map)
      throws SQLException {
    if (map != null && !map.isEmpty()) {
      throw SqlErrors.unsupported(call, "Spark has no named types to map to classes.");
    }
  }

  static SQLException cannotConvert(String state, Object value, String target) {
    return SqlErrors.of(state, "The value " + brief(value) + " cannot become " + target + ".");
  }

  static String brief(Object value) {
    String text = Texts.escape(Texts.exact(value));
    String cut = Ascii.truncate(text, SHOWN_CHARACTERS, "...");
    return value instanceof String ? '"' + cut + '"' : cut;
  }
}
