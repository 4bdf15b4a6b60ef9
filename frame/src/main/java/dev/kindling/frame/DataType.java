package dev.kindling.frame;

import java.io.Serializable;
import java.util.stream.Collectors;

/**
 * The type of a column, as Spark SQL knows it. Every type admits null. {@code toString()} gives
 * Spark DDL, which {@link #parse} reads back.
 */
public sealed interface DataType extends Serializable {
  /** The deepest nesting of arrays, maps and structs that a type may have. */
  int MAX_DEPTH = 64;

  /**
   * Reads a type written in Spark DDL, such as {@code long} or {@code array<decimal(10,2)>}.
   *
   * @throws IllegalArgumentException if the text is no type; the message shows where
   */
  static DataType parse(String ddl) {
    return DdlParser.type(ddl);
  }

  /** Whether this is an integer, floating-point or decimal type. */
  default boolean isNumeric() {
    return isIntegral() || this == Simple.FLOAT || this == Simple.DOUBLE || this instanceof Decimal;
  }

  /** Whether this is byte, short, int or long. */
  default boolean isIntegral() {
    return this == Simple.BYTE || this == Simple.SHORT || this == Simple.INT || this == Simple.LONG;
  }

  /** The types that take no parameters, each with the Java class of its values. */
  enum Simple implements DataType {
    /** Holds only null. */
    NULL("void"),
    /** {@link Boolean}. */
    BOOLEAN("boolean"),
    /** {@link Byte}. */
    BYTE("byte"),
    /** {@link Short}. */
    SHORT("short"),
    /** {@link Integer}. */
    INT("int"),
    /** {@link Long}. */
    LONG("long"),
    /** {@link Float}. */
    FLOAT("float"),
    /** {@link Double}. */
    DOUBLE("double"),
    /** {@link String}. */
    STRING("string"),
    /** {@code byte[]}. */
    BINARY("binary"),
    /** {@link java.time.LocalDate}. */
    DATE("date"),
    /** {@link java.time.Instant}, to the microsecond. */
    TIMESTAMP("timestamp"),
    /** {@link java.time.LocalDateTime}, to the microsecond. */
    TIMESTAMP_NTZ("timestamp_ntz"),
    /** {@link java.time.Period} of years and months. */
    YEAR_MONTH_INTERVAL("interval year to month"),
    /** {@link java.time.Duration}, to the microsecond. */
    DAY_TIME_INTERVAL("interval day to second"),
    /** {@link java.time.LocalTime}. */
    TIME("time"),
    /** Semi-structured data, read as a {@link String} of JSON. */
    VARIANT("variant");

    private final String ddl;

    Simple(String ddl) {
      this.ddl = ddl;
    }

    @Override
    public String toString() {
      return ddl;
    }
  }

  /** {@link java.math.BigDecimal} of up to 38 digits, {@code scale} of them after the point. */
  record Decimal(int precision, int scale) implements DataType {
    /** Refuses what Spark cannot hold. */
    public Decimal {
      if (precision < 1 || precision > 38 || scale < 0 || scale > precision) {
        throw new IllegalArgumentException(
            "decimal("
                + precision
                + ","
                + scale
                + ") needs 1 to 38 digits and a scale between 0 and that number");
      }
    }

    @Override
    public String toString() {
      return "decimal(" + precision + "," + scale + ")";
    }
  }

  /** A {@link java.util.List} of elements of one type. */
  record ArrayOf(DataType element) implements DataType {
    @Override
    public String toString() {
      return "array<" + element + ">";
    }
  }

  /** A {@link java.util.Map} whose keys are never null. */
  record MapOf(DataType key, DataType value) implements DataType {
    @Override
    public String toString() {
      return "map<" + key + "," + value + ">";
    }
  }

  /** A {@link Row} of named fields. */
  record Struct(Schema schema) implements DataType {
    @Override
    public String toString() {
      return schema.fields().stream()
          .map(field -> DdlParser.quote(field.name()) + ":" + field.type())
          .collect(Collectors.joining(",", "struct<", ">"));
    }
  }

  /** A Spark type that a table may have but a frame cannot hold, such as geometry. */
  record Unsupported(String name) implements DataType {
    @Override
    public String toString() {
      return name;
    }
  }
}
