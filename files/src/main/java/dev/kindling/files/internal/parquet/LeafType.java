package dev.kindling.files.internal.parquet;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.arrow.ArrowFields;
import dev.kindling.internal.arrow.Widening;
import dev.kindling.internal.vector.BytesBuilder;
import dev.kindling.internal.vector.ConversionException;
import dev.kindling.internal.vector.FixedBuilder;
import dev.kindling.internal.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalTime;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * The type that holds every value of a Parquet column.
 *
 * @param copy adds the reader's value to a builder of that type
 */
record LeafType(DataType type, BiConsumer<ColumnReader, VectorBuilder> copy) {
  private static final long MICRO = 1000;
  private static final long MILLI = 1_000_000;
  private static final long JULIAN_EPOCH = 2_440_588;

  static LeafType of(SchemaElement element, ArrowFields.Leaf hint) {
    LogicalType logical = element.isSetLogicalType() ? element.getLogicalType() : new LogicalType();
    ConvertedType converted = element.getConverted_type();
    if (logical.isSetUNKNOWN()) {
      return boxed(Simple.NULL, in -> null);
    }
    if (logical.isSetDECIMAL()) {
      return decimal(element.getType(), logical.getDECIMAL());
    }
    if (converted == ConvertedType.DECIMAL) {
      return decimal(
          element.getType(), new DecimalType(element.getScale(), element.getPrecision()));
    }
    return switch (element.getType()) {
      case BOOLEAN -> boxed(Simple.BOOLEAN, ColumnReader::getBoolean);
      case INT32 -> int32(logical, converted, hint);
      case INT64 -> int64(logical, converted, hint);
      case INT96 -> boxed(Simple.TIMESTAMP, in -> int96(littleEndian(in)));
      case FLOAT -> boxed(Simple.FLOAT, ColumnReader::getFloat);
      case DOUBLE ->
          new LeafType(Simple.DOUBLE, (in, out) -> ((FixedBuilder) out).addDouble(in.getDouble()));
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> bytes(logical, converted);
    };
  }

  private static LeafType int32(
      LogicalType logical, @Nullable ConvertedType converted, ArrowFields.Leaf hint) {
    if (logical.isSetDATE() || converted == ConvertedType.DATE) {
      return counted(Simple.DATE, ColumnReader::getInteger);
    }
    if (logical.isSetTIME() || converted == ConvertedType.TIME_MILLIS) {
      return boxed(Simple.TIME, in -> LocalTime.ofNanoOfDay(in.getInteger() * MILLI));
    }
    if (hint.isMonths()) {
      return counted(Simple.YEAR_MONTH_INTERVAL, ColumnReader::getInteger);
    }
    IntType integer = integer(logical, converted, 32);
    if (!integer.isIsSigned() && integer.getBitWidth() == 32) {
      return counted(Simple.LONG, in -> Integer.toUnsignedLong(in.getInteger()));
    }
    // Spark has no unsigned types, so these take the next wider one.
    Simple type =
        switch (integer.getBitWidth() * (integer.isIsSigned() ? 1 : 2)) {
          case 8 -> Simple.BYTE;
          case 16 -> Simple.SHORT;
          default -> Simple.INT;
        };
    return counted(type, ColumnReader::getInteger);
  }

  private static LeafType int64(
      LogicalType logical, @Nullable ConvertedType converted, ArrowFields.Leaf hint) {
    if (logical.isSetTIMESTAMP()) {
      boolean isInstant = logical.getTIMESTAMP().isIsAdjustedToUTC();
      return micros(
          isInstant ? Simple.TIMESTAMP : Simple.TIMESTAMP_NTZ,
          nanosIn(logical.getTIMESTAMP().getUnit()));
    }
    if (converted == ConvertedType.TIMESTAMP_MILLIS
        || converted == ConvertedType.TIMESTAMP_MICROS) {
      return micros(Simple.TIMESTAMP, converted == ConvertedType.TIMESTAMP_MILLIS ? MILLI : MICRO);
    }
    if (logical.isSetTIME() || converted == ConvertedType.TIME_MICROS) {
      long unit = logical.isSetTIME() ? nanosIn(logical.getTIME().getUnit()) : MICRO;
      return boxed(Simple.TIME, in -> LocalTime.ofNanoOfDay(in.getLong() * unit));
    }
    if (hint.nanosPerCount() > 0) {
      return micros(Simple.DAY_TIME_INTERVAL, hint.nanosPerCount());
    }
    return integer(logical, converted, 64).isIsSigned()
        ? counted(Simple.LONG, ColumnReader::getLong)
        : boxed(Widening.UNSIGNED_LONG, in -> Widening.unsignedLong(in.getLong()));
  }

  /** Old writers name an integer's type only as UINT_8, INT_16 and so on. */
  private static IntType integer(LogicalType logical, @Nullable ConvertedType converted, int bits) {
    if (logical.isSetINTEGER()) {
      return logical.getINTEGER();
    }
    String name = String.valueOf(converted);
    return name.matches("U?INT_\\d+")
        ? new IntType(Byte.parseByte(name.replaceAll("\\D", "")), name.startsWith("INT"))
        : new IntType((byte) bits, true);
  }

  private static LeafType bytes(LogicalType logical, @Nullable ConvertedType converted) {
    if (logical.isSetUUID()) {
      return boxed(
          Simple.STRING,
          in -> {
            ByteBuffer bytes = ByteBuffer.wrap(in.getBinary().getBytes());
            return new UUID(bytes.getLong(), bytes.getLong()).toString();
          });
    }
    if (logical.isSetFLOAT16()) {
      return boxed(Simple.FLOAT, in -> Widening.halfToFloat(littleEndian(in).getShort()));
    }
    if (converted == ConvertedType.INTERVAL) {
      return boxed(
          Simple.DAY_TIME_INTERVAL,
          in -> {
            ByteBuffer parts = littleEndian(in);
            return Widening.duration(
                parts.getInt(), parts.getInt(), Integer.toUnsignedLong(parts.getInt()) * MILLI);
          });
    }
    boolean isText =
        logical.isSetSTRING()
            || logical.isSetENUM()
            || logical.isSetJSON()
            || converted == ConvertedType.UTF8
            || converted == ConvertedType.ENUM
            || converted == ConvertedType.JSON;
    return new LeafType(
        isText ? Simple.STRING : Simple.BINARY,
        (in, out) -> ((BytesBuilder) out).addBytes(in.getBinary().getBytesUnsafe()));
  }

  private static LeafType decimal(Type stored, DecimalType decimal) {
    int scale = decimal.getScale();
    return boxed(
        Widening.decimalType(decimal.getPrecision(), scale),
        in ->
            switch (stored) {
              case INT32 -> BigDecimal.valueOf(in.getInteger(), scale);
              case INT64 -> BigDecimal.valueOf(in.getLong(), scale);
              default -> new BigDecimal(new BigInteger(in.getBinary().getBytes()), scale);
            });
  }

  private static long nanosIn(TimeUnit unit) {
    if (unit.isSetMILLIS()) {
      return MILLI;
    }
    return unit.isSetMICROS() ? MICRO : 1;
  }

  private static LeafType micros(Simple type, long nanosPerCount) {
    return counted(
        type,
        in -> {
          long count = in.getLong();
          if (nanosPerCount >= MICRO) {
            return Math.multiplyExact(count, nanosPerCount / MICRO);
          }
          if (count % MICRO != 0) {
            throw new ConversionException(
                "it has nanoseconds, and Spark keeps microseconds. Round the column first.");
          }
          return count / MICRO;
        });
  }

  /** Spark's and Impala's timestamp: the nanoseconds of the day, and then the Julian day. */
  private static Instant int96(ByteBuffer parts) {
    long nanos = parts.getLong();
    return Instant.ofEpochSecond((parts.getInt() - JULIAN_EPOCH) * 86_400, nanos);
  }

  private static ByteBuffer littleEndian(ColumnReader in) {
    return ByteBuffer.wrap(in.getBinary().getBytes()).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static LeafType counted(DataType type, ToLongFunction<ColumnReader> count) {
    return new LeafType(type, (in, out) -> ((FixedBuilder) out).addLong(count.applyAsLong(in)));
  }

  private static LeafType boxed(DataType type, Function<ColumnReader, @Nullable Object> value) {
    return new LeafType(type, (in, out) -> out.add(value.apply(in)));
  }
}
