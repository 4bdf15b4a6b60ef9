package dev.kindling.frame;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Period;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class FrameTest {
  private static final Frame CARS =
      Frame.of(
          Column.ofStrings("name", "a", null, "c"),
          Column.of("mpg", Arrays.asList(21.5, null, 30)),
          Column.ofInts("cyl", 6, 8, 4));

  @Test
  void verbsGiveNewFrames() {
    assertThat(
            CARS.filter(row -> row.getInt("cyl") < 8)
                .select("cyl", "name")
                .with(Column.ofLongs("cyl", 1, 2)))
        .isEqualTo(Frame.of(Column.ofLongs("cyl", 1, 2), Column.ofStrings("name", "a", "c")));
    assertThat(
            CARS.sort(Comparator.comparingInt(row -> row.getInt("cyl")))
                .drop("mpg", "cyl")
                .column(0)
                .values())
        .containsExactly("c", "a", null);
    assertThat(Frame.concat(List.of(CARS.head(1), CARS.slice(1, 3))))
        .isEqualTo(CARS)
        .hasSameHashCodeAs(CARS)
        .isNotEqualTo(CARS.head(2));
  }

  @Test
  void arraysAreCopiedBothWays() {
    double[] values = {1, 2};
    Frame frame = Frame.of(Column.ofDoubles("x", values));
    values[0] = 9;
    frame.doubles("x")[1] = 9;
    assertThat(frame.doubles("x")).containsExactly(1, 2);
    FrameBuilder builder = Frame.builder("s string, x int").add("a", null);
    Frame first = builder.build();
    builder.add(null, 2);
    assertThat(first.rows().toString()).isEqualTo("[{s: a, x: null}]");
    assertThat(builder.build().rowCount()).isEqualTo(2);
  }

  @Test
  void primitivesNeverHideANullOrAFraction() {
    assertThatThrownBy(() -> CARS.doubles("mpg")).hasMessageStartingWith("`mpg` is null in row 1");
    assertThatThrownBy(() -> CARS.rows().get(1).getDouble("mpg"))
        .isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> CARS.column("mpg").getLong(0))
        .hasMessage("column `mpg`: 21.5 does not fit long");
    assertThatThrownBy(() -> CARS.longs("name"))
        .hasMessage("`name` holds string, which is not a long");
  }

  static Stream<Arguments> lossy() {
    return Stream.of(
        Arguments.of("int", 1L << 31),
        Arguments.of("byte", 128),
        Arguments.of("long", 0x1p63),
        Arguments.of("long", Double.NaN),
        Arguments.of("double", Long.MAX_VALUE),
        Arguments.of("double", (1L << 53) + 1),
        Arguments.of("float", 0.1),
        Arguments.of("double", new BigDecimal("0.12345678901234567890")),
        Arguments.of("decimal(3,1)", 100),
        Arguments.of("decimal(3,1)", 0.25),
        Arguments.of("decimal(3,1)", new BigDecimal("1e999999999")),
        Arguments.of("long", "1"),
        Arguments.of("string", 1),
        Arguments.of("string", "\uD83D"),
        Arguments.of("date", 1),
        Arguments.of("timestamp", Instant.ofEpochSecond(0, 1)),
        Arguments.of("timestamp", Instant.MAX.minusNanos(999)),
        Arguments.of("interval year to month", Period.ofDays(1)),
        Arguments.of("array<int>", List.of(1.5)),
        Arguments.of("struct<a:int>", Row.of("b", 1)),
        Arguments.of("void", 1),
        Arguments.of("map<int,int>", Collections.singletonMap(null, 1)));
  }

  @ParameterizedTest
  @MethodSource("lossy")
  void aValueThatWouldChangeIsRefused(String type, Object value) {
    assertThatThrownBy(() -> Column.of("x", type, List.of(value)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith("column `x`: ");
  }

  @Test
  void aValueThatStaysTheSameConverts() {
    assertThat(
            Frame.builder("a long, b float, c decimal(4,2), d double, e struct<x:long,y:string>")
                .add(4.0, 0.5, 0.1, new BigDecimal("0.1"), Row.of("y", "s", "x", 1))
                .build()
                .rows()
                .get(0)
                .values())
        .containsExactly(4L, 0.5f, new BigDecimal("0.10"), 0.1, Row.of("x", 1L, "y", "s"));
  }

  @Test
  void badShapesAreRefused() {
    assertThatThrownBy(() -> CARS.with(Column.ofInts("x", 1)))
        .hasMessage("column `x` has 1 values, but the frame has 3 rows");
    assertThatThrownBy(() -> Frame.row("a", 1, "a", 2)).hasMessage("two columns are named `a`");
    assertThatThrownBy(() -> CARS.column("MPG"))
        .hasMessage("there is no column `MPG`. Did you mean `mpg`?\n  columns: name, mpg, cyl");
    assertThatThrownBy(() -> Column.of("x", List.of(1, "a")))
        .hasMessage("column `x`: the values mix int and string");
  }

  enum Fuel {
    PETROL,
    DIESEL
  }

  record Engine(int cylinders, Fuel fuel) {}

  record Car(
      String name,
      Double mpg,
      Engine engine,
      List<LocalDate> services,
      Map<String, Engine> spares) {}

  record Thrift(double mpg) {}

  @Test
  void recordsGoInAndComeOut() {
    List<Car> cars =
        List.of(
            new Car(
                "a",
                1.5,
                new Engine(4, Fuel.DIESEL),
                List.of(LocalDate.EPOCH),
                Map.of("s", new Engine(1, null))),
            new Car(null, null, null, null, null));
    Frame frame = Frame.fromRecords(Car.class, cars);
    assertThat(frame.schema())
        .hasToString(
            "name string, mpg double, engine struct<cylinders:int,fuel:string>, services array<date>, spares map<string,struct<cylinders:int,fuel:string>>");
    assertThat(frame.toRecords(Car.class)).isEqualTo(cars);
    assertThat(Frame.row("mpg", 3).toRecords(Thrift.class)).containsExactly(new Thrift(3));
    assertThatThrownBy(() -> frame.toRecords(Thrift.class))
        .hasMessage("`mpg` has a null, which double cannot hold. Use Double.");
  }

  @Test
  void aTableLinesUpWideCharactersAndShowsControls() {
    Frame frame =
        Frame.of(
            Column.ofStrings("text", "\u4e16\u754c\uD83D\uDD25x", "e\u0301\033[2J\n", "c"),
            Column.ofDoubles("x", 1e7, 1.0 / 3, 2));
    assertThat(frame.toString(2))
        .isEqualTo(
            """
        text                   x
        string            double
        ------------  ----------
        \u4e16\u754c\uD83D\uDD25x       10000000.0
        e\u0301\\u001b[2J\\n   0.3333333
        ... 1 more row""");
  }

  @Test
  void ddlReadsBackAndBadDdlIsPointedAt() {
    String ddl =
        "`a``b c` decimal(10,2), m map<string,array<struct<`x.y`:timestamp_ntz>>>, i interval day to second";
    assertThat(Schema.parse(ddl)).hasToString(ddl);
    assertThat(Schema.parse("a: BIGINT not null comment 'it\\'s', struct varchar(3)"))
        .hasToString("a long, struct string");
    for (String bad :
        List.of(
            "",
            "a",
            "a int,",
            "a int b int",
            "a int, a int",
            "a decimal(39,0)",
            "`a int",
            "a array<int",
            "a int comment 'x\\")) {
      assertThatThrownBy(() -> Schema.parse(bad))
          .as(bad)
          .isInstanceOf(IllegalArgumentException.class);
    }
    assertThatThrownBy(() -> DataType.parse("array<".repeat(100_000)))
        .hasMessage("types nest at most 64 deep");
  }
}
