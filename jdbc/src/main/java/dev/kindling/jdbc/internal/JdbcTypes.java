package dev.kindling.jdbc.internal;

import com.google.common.base.Ascii;
import dev.kindling.ColumnInfo;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Period;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How JDBC describes each of Spark's types. */
final class JdbcTypes {
  private static final Pattern LIMITED_TEXT = Pattern.compile("(char|varchar)\\((\\d{1,10})\\).*");

  /** Tools pad cells to a column's display size, so one without a limit claims a modest one. */
  private static final int UNLIMITED_WIDTH = 255;

  /**
   * One type.
   *
   * @param code its constant in {@link Types}
   * @param javaClass what {@code getObject} gives
   * @param precision its digits, or its length in characters or bytes, or 0 if it has neither
   */
  record Description(int code, String name, Class<?> javaClass, int precision, int scale) {
    boolean isText() {
      return code == Types.VARCHAR || code == Types.CHAR;
    }

    boolean isNumber() {
      return Number.class.isAssignableFrom(javaClass);
    }

    boolean hasScale() {
      return scale > 0 || (isNumber() && code != Types.REAL && code != Types.DOUBLE);
    }

    int displaySize() {
      if (precision == 0 || precision == Integer.MAX_VALUE) {
        return UNLIMITED_WIDTH;
      }
      return switch (code) {
        case Types.BOOLEAN -> "false".length();
        case Types.REAL, Types.DOUBLE -> precision + "-00.E-308".length();
        case Types.DECIMAL -> precision + "-0.".length();
        default -> isNumber() ? precision + 1 : precision;
      };
    }
  }

  private JdbcTypes() {}

  static Description of(ColumnInfo column) {
    Matcher text = LIMITED_TEXT.matcher(column.declaredType());
    if (!text.matches()) {
      return of(column.type());
    }
    int code = text.group(1).equals("char") ? Types.CHAR : Types.VARCHAR;
    return new Description(
        code, Ascii.toUpperCase(text.group(1)), String.class, Integer.parseInt(text.group(2)), 0);
  }

  static Description of(DataType type) {
    if (type instanceof Simple simple) {
      return ofSimple(simple);
    }
    if (type instanceof DataType.Decimal decimal) {
      return new Description(
          Types.DECIMAL, "DECIMAL", BigDecimal.class, decimal.precision(), decimal.scale());
    }
    if (type instanceof DataType.ArrayOf) {
      return new Description(Types.ARRAY, ddl(type), Array.class, 0, 0);
    }
    if (type instanceof DataType.Struct) {
      return new Description(Types.STRUCT, ddl(type), Struct.class, 0, 0);
    }
    if (type instanceof DataType.MapOf) {
      return new Description(Types.OTHER, ddl(type), Map.class, 0, 0);
    }
    return new Description(
        Types.OTHER,
        Ascii.toUpperCase(type.toString()),
        isSpatial(type) ? byte[].class : String.class,
        0,
        0);
  }

  private static Description ofSimple(Simple type) {
    return switch (type) {
      case NULL -> new Description(Types.NULL, "VOID", Object.class, 0, 0);
      case BOOLEAN -> new Description(Types.BOOLEAN, "BOOLEAN", Boolean.class, 1, 0);
      case BYTE -> new Description(Types.TINYINT, "TINYINT", Integer.class, 3, 0);
      case SHORT -> new Description(Types.SMALLINT, "SMALLINT", Integer.class, 5, 0);
      case INT -> new Description(Types.INTEGER, "INT", Integer.class, 10, 0);
      case LONG -> new Description(Types.BIGINT, "BIGINT", Long.class, 19, 0);
      case FLOAT -> new Description(Types.REAL, "FLOAT", Float.class, 7, 0);
      case DOUBLE -> new Description(Types.DOUBLE, "DOUBLE", Double.class, 15, 0);
      case STRING -> new Description(Types.VARCHAR, "STRING", String.class, Integer.MAX_VALUE, 0);
      case BINARY -> new Description(Types.VARBINARY, "BINARY", byte[].class, Integer.MAX_VALUE, 0);
      case DATE -> new Description(Types.DATE, "DATE", Date.class, 10, 0);
      case TIME -> new Description(Types.TIME, "TIME", Time.class, 15, 6);
      case TIMESTAMP -> new Description(Types.TIMESTAMP, "TIMESTAMP", Timestamp.class, 32, 6);
      case TIMESTAMP_NTZ ->
          new Description(Types.TIMESTAMP, "TIMESTAMP_NTZ", Timestamp.class, 26, 6);
      case YEAR_MONTH_INTERVAL ->
          new Description(Types.OTHER, "INTERVAL YEAR TO MONTH", Period.class, 0, 0);
      case DAY_TIME_INTERVAL ->
          new Description(Types.OTHER, "INTERVAL DAY TO SECOND", Duration.class, 0, 0);
      case VARIANT -> new Description(Types.OTHER, "VARIANT", String.class, 0, 0);
    };
  }

  static boolean isSpatial(DataType type) {
    return type instanceof DataType.Unsupported other && other.name().matches("geometry|geography");
  }

  /** A type as SQL declares it. */
  static String ddl(DataType type) {
    if (type instanceof DataType.ArrayOf array) {
      return "ARRAY<" + ddl(array.element()) + ">";
    }
    if (type instanceof DataType.MapOf map) {
      return "MAP<" + ddl(map.key()) + "," + ddl(map.value()) + ">";
    }
    if (type instanceof DataType.Struct struct) {
      StringJoiner fields = new StringJoiner(",", "STRUCT<", ">");
      for (Field field : struct.schema().fields()) {
        String name = field.name();
        fields.add(
            (name.matches("[A-Za-z_]\\w*") ? name : SqlNames.quote(name))
                + ":"
                + ddl(field.type()));
      }
      return fields.toString();
    }
    return type instanceof Simple simple
        ? ofSimple(simple).name()
        : Ascii.toUpperCase(type.toString());
  }

  /** Whether a type, or one within it, passes a test. */
  static boolean contains(DataType type, Predicate<DataType> test) {
    if (type instanceof DataType.ArrayOf array) {
      return contains(array.element(), test);
    }
    if (type instanceof DataType.MapOf map) {
      return contains(map.key(), test) || contains(map.value(), test);
    }
    if (type instanceof DataType.Struct struct) {
      return struct.schema().fields().stream().anyMatch(field -> contains(field.type(), test));
    }
    return test.test(type);
  }

  /** Reads the name of one of Spark's types, or of one of JDBC's that has a twin among them. */
  static DataType parse(String call, @Nullable String name) throws SQLException {
    String text = name == null ? "" : name.strip();
    try {
      return switch (Ascii.toLowerCase(text)) {
        case "varchar", "char", "nvarchar", "longvarchar", "text" -> Simple.STRING;
        case "varbinary", "longvarbinary" -> Simple.BINARY;
        case "decimal", "numeric" -> new DataType.Decimal(38, 18);
        default -> DataType.parse(text);
      };
    } catch (IllegalArgumentException e) {
      throw SqlErrors.of("42704", call + ": " + e.getMessage());
    }
  }

  /** The columns of rows that the driver made itself. */
  static List<ColumnInfo> columnsOf(Schema schema) {
    return schema.fields().stream()
        .map(
            field ->
                new ColumnInfo(
                    field.name(), field.type(), field.type().toString(), true, null, null))
        .toList();
  }
}
