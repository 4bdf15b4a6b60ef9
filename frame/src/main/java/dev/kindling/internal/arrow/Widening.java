package dev.kindling.internal.arrow;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.vector.ConversionException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.function.BiFunction;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FixedSizeBinary;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Interval;
import org.apache.arrow.flatbuf.IntervalUnit;
import org.apache.arrow.flatbuf.Precision;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.Type;
import org.jspecify.annotations.Nullable;

/**
 * A fixed-width type of Arrow's that Spark lacks, with the type that holds all its values.
 *
 * @param width the bytes of each value
 * @param value reads the value that begins at an offset
 */
public record Widening(DataType type, int width, BiFunction<ByteBuffer, Integer, Object> value) {
  /** The type that holds every unsigned long, as in Spark's own reader of Parquet. */
  public static final DataType UNSIGNED_LONG = new DataType.Decimal(20, 0);

  private static final long MILLIS_IN_DAY = 86_400_000;

  /** Null for a type whose bytes a frame takes as they are. */
  static @Nullable Widening of(Field field) {
    return switch (field.typeType()) {
      case Type.Int -> unsigned((Int) field.type(new Int()));
      case Type.FloatingPoint ->
          ((FloatingPoint) field.type(new FloatingPoint())).precision() == Precision.HALF
              ? new Widening(Simple.FLOAT, 2, (bytes, at) -> halfToFloat(bytes.getShort(at)))
              : null;
      case Type.Decimal -> decimal((Decimal) field.type(new Decimal()));
      case Type.Date ->
          ((Date) field.type(new Date())).unit() == DateUnit.DAY
              ? null
              : new Widening(Simple.DATE, 8, (bytes, at) -> date(bytes.getLong(at)));
      case Type.Time -> shortTime((Time) field.type(new Time()), ArrowTypes.nanosPerCount(field));
      case Type.Interval -> interval(((Interval) field.type(new Interval())).unit());
      case Type.FixedSizeBinary -> {
        int width = ((FixedSizeBinary) field.type(new FixedSizeBinary())).byteWidth();
        yield new Widening(Simple.BINARY, width, (bytes, at) -> copy(bytes, at, width));
      }
      default -> null;
    };
  }

  private static @Nullable Widening shortTime(Time time, long unit) {
    return time.bitWidth() == 64
        ? null
        : new Widening(
            Simple.TIME, 4, (bytes, at) -> LocalTime.ofNanoOfDay(bytes.getInt(at) * unit));
  }

  private static @Nullable Widening unsigned(Int integer) {
    if (integer.isSigned()) {
      return null;
    }
    return switch (integer.bitWidth()) {
      case 8 -> new Widening(Simple.SHORT, 1, (bytes, at) -> Byte.toUnsignedInt(bytes.get(at)));
      case 16 -> new Widening(Simple.INT, 2, (bytes, at) -> (int) bytes.getChar(at));
      case 32 ->
          new Widening(Simple.LONG, 4, (bytes, at) -> Integer.toUnsignedLong(bytes.getInt(at)));
      default -> new Widening(UNSIGNED_LONG, 8, (bytes, at) -> unsignedLong(bytes.getLong(at)));
    };
  }

  public static Number unsignedLong(long bits) {
    if (bits >= 0) {
      return bits;
    }
    return new BigDecimal(Long.toUnsignedString(bits));
  }

  /** IEEE 754's binary16: a sign, 5 bits of exponent and 10 of fraction. */
  public static float halfToFloat(short bits) {
    int exponent = (bits >> 10) & 0x1F;
    int fraction = bits & 0x3FF;
    float size;
    if (exponent == 0x1F) {
      size = fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
    } else {
      size = Math.scalb((float) (exponent == 0 ? 2 * fraction : 0x400 + fraction), exponent - 25);
    }
    return bits < 0 ? -size : size;
  }

  /** Spark's decimal of these digits, or the type that says why it has none. */
  public static DataType decimalType(int precision, int scale) {
    return precision >= 1 && precision <= 38 && scale >= 0 && scale <= precision
        ? new DataType.Decimal(precision, scale)
        : new DataType.Unsupported("decimal(" + precision + "," + scale + ")");
  }

  private static @Nullable Widening decimal(Decimal decimal) {
    int width = decimal.bitWidth() / 8;
    int scale = decimal.scale();
    if (width == 16) {
      return null;
    }
    return new Widening(
        decimalType(decimal.precision(), scale),
        width,
        (bytes, at) -> {
          byte[] highFirst = new byte[width];
          for (int i = 0; i < width; i++) {
            highFirst[i] = bytes.get(at + width - 1 - i);
          }
          return new BigDecimal(new BigInteger(highFirst), scale);
        });
  }

  private static LocalDate date(long millis) {
    if (millis % MILLIS_IN_DAY != 0) {
      throw new ConversionException("a date has a time of day. Make the column a timestamp.");
    }
    return LocalDate.ofEpochDay(millis / MILLIS_IN_DAY);
  }

  private static @Nullable Widening interval(short unit) {
    return switch (unit) {
      case IntervalUnit.YEAR_MONTH -> null;
      case IntervalUnit.DAY_TIME ->
          new Widening(
              Simple.DAY_TIME_INTERVAL,
              8,
              (bytes, at) -> duration(0, bytes.getInt(at), bytes.getInt(at + 4) * 1_000_000L));
      default ->
          new Widening(
              Simple.DAY_TIME_INTERVAL,
              16,
              (bytes, at) ->
                  duration(bytes.getInt(at), bytes.getInt(at + 4), bytes.getLong(at + 8)));
    };
  }

  /** Spark's intervals have either months or days, and a file's type does not say which. */
  public static Duration duration(int months, long days, long nanos) {
    if (months != 0) {
      throw new ConversionException(
          "an interval has months, which are no fixed time. Write the column as text or as days.");
    }
    return Duration.ofDays(days).plusNanos(nanos);
  }

  private static byte[] copy(ByteBuffer bytes, int at, int width) {
    byte[] copy = new byte[width];
    bytes.get(at, copy);
    return copy;
  }
}
