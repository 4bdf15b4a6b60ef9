package dev.kindling.testing;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.frame.FrameBuilder;
import dev.kindling.frame.Schema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Tuple;

/** Arbitrary schemas and frames, nested, with nulls at every level. */
public final class RandomFrames {
  private static final List<String> NAMES =
      List.of("a", "b.c", "d e", "f`g", "\u00e9\u4e16", "select");
  private static final List<Simple> SIMPLE =
      List.copyOf(EnumSet.complementOf(EnumSet.of(Simple.TIME, Simple.VARIANT)));

  private RandomFrames() {}

  public static Arbitrary<DataType> types(int depth, boolean withMaps) {
    Arbitrary<DataType> decimals =
        Arbitraries.integers()
            .between(1, 38)
            .flatMap(
                digits ->
                    Arbitraries.integers()
                        .between(0, digits)
                        .map(scale -> new DataType.Decimal(digits, scale)));
    Arbitrary<DataType> flat =
        Arbitraries.frequencyOf(
            Tuple.of(8, Arbitraries.<DataType>of(List.copyOf(SIMPLE))), Tuple.of(1, decimals));
    if (depth == 0) {
      return flat;
    }
    Arbitrary<DataType> inner = types(depth - 1, withMaps);
    Arbitrary<DataType> arrays = inner.map(DataType.ArrayOf::new);
    Arbitrary<DataType> maps =
        Combinators.combine(Arbitraries.of(Simple.STRING, Simple.LONG, Simple.DATE), inner)
            .as(DataType.MapOf::new);
    return Arbitraries.oneOf(
        flat, flat, arrays, withMaps ? maps : arrays, schemas(inner).map(DataType.Struct::new));
  }

  private static Arbitrary<Schema> schemas(Arbitrary<DataType> types) {
    return types
        .list()
        .ofMinSize(1)
        .ofMaxSize(4)
        .map(
            list ->
                Schema.of(
                    IntStream.range(0, list.size())
                        .mapToObj(
                            i ->
                                new Field(NAMES.get((i + list.size()) % NAMES.size()), list.get(i)))
                        .toList()));
  }

  public static Arbitrary<Frame> frames(Arbitrary<DataType> types) {
    return schemas(types)
        .flatMap(
            schema ->
                cells(schema)
                    .list()
                    .ofMaxSize(20)
                    .map(
                        rows -> {
                          FrameBuilder frame = Frame.builder(schema);
                          rows.forEach(row -> frame.add(row.toArray()));
                          return frame.build();
                        }));
  }

  private static Arbitrary<List<Object>> cells(Schema schema) {
    return Combinators.combine(schema.fields().stream().map(field -> orNull(field.type())).toList())
        .as(ArrayList::new);
  }

  private static Arbitrary<Object> orNull(DataType type) {
    return values(type).asGeneric().injectNull(0.2);
  }

  private static Arbitrary<?> values(DataType type) {
    if (type instanceof DataType.Decimal decimal) {
      BigInteger most = BigInteger.TEN.pow(decimal.precision()).subtract(BigInteger.ONE);
      return Arbitraries.bigIntegers()
          .between(most.negate(), most)
          .map(digits -> new BigDecimal(digits, decimal.scale()));
    }
    if (type instanceof DataType.ArrayOf array) {
      return orNull(array.element()).list().ofMaxSize(3);
    }
    if (type instanceof DataType.MapOf map) {
      return Arbitraries.maps(values(map.key()), orNull(map.value())).ofMaxSize(3);
    }
    if (type instanceof DataType.Struct struct) {
      return cells(struct.schema())
          .map(row -> Frame.builder(struct.schema()).add(row.toArray()).build().rows().get(0));
    }
    Arbitrary<Instant> instants =
        Arbitraries.longs()
            .between(-62_000_000_000_000_000L, 250_000_000_000_000_000L)
            .map(micros -> Instant.EPOCH.plus(micros, ChronoUnit.MICROS));
    return switch ((Simple) type) {
      case BOOLEAN -> Arbitraries.of(true, false);
      case BYTE -> Arbitraries.bytes();
      case SHORT -> Arbitraries.shorts();
      case INT -> Arbitraries.integers();
      case LONG -> Arbitraries.longs();
      case FLOAT ->
          Arbitraries.oneOf(
              Arbitraries.floats(),
              Arbitraries.of(Float.NaN, -0.0f, 0.0f, Float.POSITIVE_INFINITY));
      case DOUBLE ->
          Arbitraries.oneOf(
              Arbitraries.doubles(),
              Arbitraries.of(Double.NaN, -0.0, 0.0, Double.NEGATIVE_INFINITY));
      case STRING ->
          Arbitraries.of("", "a", "\0", "\n", "\u00df", "\uD83D\uDD25")
              .list()
              .ofMaxSize(4)
              .map(parts -> String.join("", parts));
      case BINARY -> Arbitraries.bytes().array(byte[].class).ofMaxSize(4);
      case DATE -> Arbitraries.integers().between(-700_000, 2_900_000).map(LocalDate::ofEpochDay);
      case TIMESTAMP -> instants;
      case TIMESTAMP_NTZ ->
          instants.map(instant -> LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
      case YEAR_MONTH_INTERVAL -> Arbitraries.integers().map(Period::ofMonths);
      case DAY_TIME_INTERVAL ->
          Arbitraries.longs().map(micros -> Duration.of(micros, ChronoUnit.MICROS));
      case NULL, TIME, VARIANT -> Arbitraries.just(null);
    };
  }
}
