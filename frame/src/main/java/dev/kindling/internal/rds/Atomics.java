package dev.kindling.internal.rds;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.vector.BytesBuilder;
import dev.kindling.internal.vector.ConversionException;
import dev.kindling.internal.vector.FixedBuilder;
import dev.kindling.internal.vector.FixedVector;
import dev.kindling.internal.vector.Inference;
import dev.kindling.internal.vector.Vector;
import dev.kindling.internal.vector.VectorBuilder;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes columns of R's logical, integer, double and character vectors, by their classes. */
final class Atomics {
  private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,37})(\\.\\d{1,38})?");
  private static final long NANOS_IN_DAY = 86_400_000_000_000L;

  private Atomics() {}

  static Vector column(RValue value, @Nullable DataType wanted) {
    if (value.data() instanceof byte[][] strings) {
      Vector text = strings(strings);
      return value.inherits(Format.EXACT_NUMBER) ? exactNumbers(text) : text;
    }
    if (value.data() instanceof int[] codes && value.inherits("factor")) {
      return factor(codes, value.attribute("levels"));
    }
    if (value.data() instanceof double[] bits && value.inherits("integer64")) {
      return integer64(bits);
    }
    FixedVector numbers = numbers(value);
    if (value.inherits("Date")) {
      return dates(numbers);
    }
    if (value.inherits("POSIXct")) {
      Vector instants = times(numbers, 1, Simple.TIMESTAMP);
      return wanted == Simple.TIMESTAMP_NTZ ? wallClocks(instants, value) : instants;
    }
    if (value.inherits("difftime")) {
      boolean ofDay =
          wanted == Simple.TIME || (value.inherits("hms") && wanted != Simple.DAY_TIME_INTERVAL);
      return times(numbers, unit(value), ofDay ? Simple.TIME : Simple.DAY_TIME_INTERVAL);
    }
    return numbers;
  }

  static Vector nulls(int size) {
    BitSet all = new BitSet();
    all.set(0, size);
    return new FixedVector(Simple.NULL, size, all, new byte[size]);
  }

  private static FixedVector numbers(RValue value) {
    BitSet nulls = new BitSet();
    int size = value.length();
    if (value.data() instanceof double[] doubles) {
      for (int i = 0; i < size; i++) {
        if (Format.isNa(doubles[i])) {
          nulls.set(i);
        }
      }
      double[] values = nulls.isEmpty() ? doubles : doubles.clone();
      nulls.stream().forEach(row -> values[row] = 0);
      return new FixedVector(Simple.DOUBLE, size, nulls, values);
    }
    int[] integers = ((int[]) value.data()).clone();
    for (int i = 0; i < size; i++) {
      if (integers[i] == Format.NA_INTEGER) {
        nulls.set(i);
        integers[i] = 0;
      }
    }
    if (value.kind() == RValue.Kind.INTEGER) {
      return new FixedVector(Simple.INT, size, nulls, integers);
    }
    byte[] flags = new byte[size];
    for (int i = 0; i < size; i++) {
      flags[i] = (byte) (integers[i] == 0 ? 0 : 1);
    }
    // R's plain NA is logical, and stands for a missing value of any type.
    boolean untyped = size > 0 && nulls.cardinality() == size;
    return new FixedVector(untyped ? Simple.NULL : Simple.BOOLEAN, size, nulls, flags);
  }

  private static Vector strings(byte[][] strings) {
    BytesBuilder text = (BytesBuilder) VectorBuilder.of(Simple.STRING, strings.length);
    for (byte @Nullable [] string : strings) {
      if (string == null) {
        text.addNull();
      } else {
        requireUtf8(string);
        text.addBytes(string);
      }
    }
    return text.build();
  }

  private static void requireUtf8(byte[] string) {
    int highBits = 0;
    for (byte part : string) {
      highBits |= part;
    }
    try {
      if (highBits < 0) {
        UTF_8.newDecoder().decode(ByteBuffer.wrap(string));
      }
    } catch (CharacterCodingException e) {
      throw new ConversionException(
          "its text is not valid UTF-8. Convert it with iconv(), or make it a list of raw vectors");
    }
  }

  private static Vector exactNumbers(Vector text) {
    List<@Nullable Object> numbers = new ArrayList<>();
    for (Object digits : text.asList(0, text.size())) {
      if (digits != null && !NUMBER.matcher((String) digits).matches()) {
        throw ConversionException.doesNotFit(digits, "a number");
      }
      BigDecimal number = digits == null ? null : new BigDecimal((String) digits);
      boolean isLong =
          number != null && number.scale() == 0 && number.toBigInteger().bitLength() < 64;
      numbers.add(number != null && isLong ? Long.valueOf(number.longValue()) : number);
    }
    VectorBuilder column = VectorBuilder.of(Inference.typeOfAll(numbers), numbers.size());
    numbers.forEach(column::add);
    return column.build();
  }

  private static Vector factor(int[] codes, RValue levels) {
    Vector labels = strings(levels.data() instanceof byte[][] text ? text : new byte[0][]);
    VectorBuilder text = VectorBuilder.of(Simple.STRING, codes.length);
    for (int code : codes) {
      if (code == Format.NA_INTEGER) {
        text.addNull();
      } else if (code < 1 || code > labels.size()) {
        throw new ConversionException("the factor has no level " + code);
      } else {
        text.addRange(labels, code - 1, code);
      }
    }
    return text.build();
  }

  /** The bit64 package keeps a long in the bits of a double, and the lowest one is its NA. */
  private static Vector integer64(double[] bits) {
    FixedBuilder longs = (FixedBuilder) VectorBuilder.of(Simple.LONG, bits.length);
    for (double value : bits) {
      if (Double.doubleToRawLongBits(value) == Long.MIN_VALUE) {
        longs.addNull();
      } else {
        longs.addLong(Double.doubleToRawLongBits(value));
      }
    }
    return longs.build();
  }

  private static Vector dates(FixedVector days) {
    FixedBuilder dates = (FixedBuilder) VectorBuilder.of(Simple.DATE, days.size());
    for (int row = 0; row < days.size(); row++) {
      if (days.isNull(row) || Double.isNaN(days.doubleAt(row))) {
        dates.addNull();
      } else {
        dates.addDouble(days.doubleAt(row));
      }
    }
    return dates.build();
  }

  private static Vector times(FixedVector amounts, double secondsEach, Simple type) {
    FixedBuilder times = (FixedBuilder) VectorBuilder.of(type, amounts.size());
    for (int row = 0; row < amounts.size(); row++) {
      double seconds = amounts.doubleAt(row) * secondsEach;
      if (amounts.isNull(row) || Double.isNaN(seconds)) {
        times.addNull();
        continue;
      }
      long count = Seconds.toCount(seconds, type);
      if (type == Simple.TIME && (count < 0 || count >= NANOS_IN_DAY)) {
        throw new ConversionException(seconds + " seconds are no time of day");
      }
      times.addLong(count);
    }
    return times.build();
  }

  private static double unit(RValue difftime) {
    String units = String.join("", difftime.attribute("units").texts());
    return switch (units) {
      case "secs" -> 1;
      case "mins" -> 60;
      case "hours" -> 3600;
      case "days" -> 86_400;
      case "weeks" -> 604_800;
      default -> throw new ConversionException("a difftime has the unknown units " + units);
    };
  }

  /** The times as R prints them, in the zone that the vector names. */
  private static Vector wallClocks(Vector instants, RValue value) {
    String name = value.attribute("tzone").texts().stream().findFirst().orElse("");
    ZoneId zone;
    try {
      zone = name.isEmpty() ? ZoneId.systemDefault() : ZoneId.of(name);
    } catch (DateTimeException e) {
      throw new ConversionException("the time zone " + name + " is not known");
    }
    VectorBuilder clocks = VectorBuilder.of(Simple.TIMESTAMP_NTZ, instants.size());
    for (Object instant : instants.asList(0, instants.size())) {
      clocks.add(instant == null ? null : LocalDateTime.ofInstant((Instant) instant, zone));
    }
    return clocks.build();
  }
}
