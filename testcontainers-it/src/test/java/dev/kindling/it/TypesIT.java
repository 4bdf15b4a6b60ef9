package dev.kindling.it;

import static dev.kindling.Functions.col;
import static dev.kindling.Functions.lit;
import static dev.kindling.Functions.sum;
import static dev.kindling.local.FrameAssert.assertFrame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kindling.Expr;
import dev.kindling.QueryException;
import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Row;
import dev.kindling.internal.util.ValueText;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Every type at its extremes, and odd names, through copyTo, apply, literals and collect. */
@Tag("contract")
class TypesIT extends SparkTest {
  private static final Frame EXTREMES =
      Frame.of(
          column("byte", Byte.MIN_VALUE, Byte.MAX_VALUE),
          column("short", Short.MIN_VALUE, Short.MAX_VALUE),
          column("int", Integer.MIN_VALUE, Integer.MAX_VALUE),
          column("long", Long.MIN_VALUE, Long.MAX_VALUE),
          column("float", Float.NaN, Float.NEGATIVE_INFINITY),
          column("double", -0.0, Double.MIN_VALUE),
          column(
              "decimal(38,0)",
              new BigDecimal("9".repeat(38)),
              new BigDecimal("-" + "9".repeat(38))),
          column("decimal(38,38)", new BigDecimal("1e-38"), new BigDecimal("-0.5")),
          column("string", "", "line\nbreak \0 \uD83D\uDD25 '; drop table x --"),
          column("binary", new byte[0], new byte[] {0, -1}),
          column("boolean", true, false),
          column("date", LocalDate.of(1582, 10, 10), LocalDate.of(-44, 3, 15)),
          column(
              "timestamp",
              Instant.parse("0001-01-01T00:00:00.000001Z"),
              Instant.parse("2026-03-29T01:30:00.999999Z")),
          column(
              "timestamp_ntz",
              LocalDateTime.parse("1969-12-31T23:59:59.999999"),
              LocalDateTime.parse("2026-03-29T02:30")),
          column("interval year to month", Period.of(-3, -2, 0), Period.ofYears(1000)),
          column("interval day to second", Duration.ofNanos(-1000), Duration.ofDays(100_000)),
          column("void", null, null),
          column("array<array<int>>", List.of(), Arrays.asList(null, Arrays.asList(1, null))),
          column("map<string,array<date>>", Map.of(), Collections.singletonMap("k", null)),
          column(
              "struct<`a.b`:struct<c:long>>",
              Collections.singletonMap("a.b", null),
              Row.of("a.b", Row.of("c", 1L))));

  private static Column column(String type, Object first, Object second) {
    return Column.of(type, type, Arrays.asList(first, null, second));
  }

  @Test
  void everyTypeIsUnchangedWhateverTheZoneAndLocale() {
    TimeZone zone = TimeZone.getDefault();
    Locale locale = Locale.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Chatham"));
    Locale.setDefault(Locale.forLanguageTag("tr-TR-u-nu-arab"));
    try (Spark other = Servers.connection().connect()) {
      other.conf().set("spark.sql.session.timeZone", "Europe/Berlin");
      Table copied = other.copyTo(EXTREMES);
      assertFrame(copied.collect()).isEqualTo(EXTREMES);
      assertFrame(copied.apply(f -> f).collect()).isEqualTo(EXTREMES);
      assertFrame(copied.groupBy("boolean").apply(EXTREMES.schema(), f -> f).collect())
          .ignoringRowOrder()
          .isEqualTo(EXTREMES);
    } finally {
      TimeZone.setDefault(zone);
      Locale.setDefault(locale);
    }
  }

  @Test
  void everyValueIsALiteral() {
    for (Row row : List.of(EXTREMES.rows().get(0), EXTREMES.rows().get(2))) {
      Expr[] literals =
          EXTREMES.columnNames().stream()
              .map(name -> lit(row.get(name)).as(name))
              .toArray(Expr[]::new);

      Frame found = numbers(1).mutate(literals).drop("id").collect();
      assertThat(ValueText.exact(found.rows().get(0).values()))
          .isEqualTo(ValueText.exact(found.columnNames().stream().map(row::get).toList()));
    }
    assertThat(value(numbers(1).select(lit(new BigDecimal("-0.005")))))
        .isEqualTo(new BigDecimal("-0.005"));
  }

  @Test
  void oddNamesStayNames() {
    Frame frame =
        Frame.of(
            Column.ofStrings("a.b", "x\ny", "", null),
            Column.ofStrings("with space", "\uD83D\uDD25", "b", "c"),
            Column.ofLongs("tick`s", 1, 2, 3),
            Column.ofLongs("*", 4, 5, 6));
    Table table = spark.copyTo(frame);
    assertFrame(table.select("a.b", "with space", "tick`s", "*").apply(f -> f).collect())
        .isEqualTo(frame);
    assertThat(
            rows(
                table
                    .filter(col("tick`s").gt(1))
                    .groupBy("a.b")
                    .summarise(sum(col("*")).as("`"))
                    .rename("`", "x.y")
                    .distinct("x.y")))
        .containsExactly("5", "6");
    assertThat(table.distinct("a.b", "tick`s").count()).isEqualTo(3);
  }

  @Test
  void aBareNullIsCollected() {
    assertThat(rows(spark.sql("select null, 1"))).containsExactly("null 1");
  }

  @Test
  void anUnsupportedTypeIsAnErrorThatNamesTheColumn() {
    Table table = spark.sql("select 1 fine, array(make_interval(1, 2, 0, 3)) span");
    assertThat(table.schema()).hasToString("fine int, span array<calendar_interval>");
    assertThatThrownBy(table::collect)
        .isInstanceOf(QueryException.class)
        .hasMessageContaining("column `span` is of type array<calendar_interval>");
    assertThatThrownBy(() -> table.apply(f -> f)).hasMessageContaining("column `span`");
    assertThat(rows(table.drop("span"))).containsExactly("1");
  }

  @Test
  void variantsAreCollectedAsJson() {
    assumeTrue(isAtLeast("4"), "variant came with Spark 4.0");
    String json =
        "{\"a\":[1,-300,70000,12345678901,2.5,null,true],\"b\":{\"c\":\""
            + "x".repeat(70)
            + "\\n\"},\"d\":\"\"}";
    Frame found = spark.sql("select parse_json(j) v from values (?), (null) t(j)", json).collect();
    assertThat(found.column("v").values()).containsExactly(json, null);
    assertFrame(spark.copyTo(found).collect()).isEqualTo(found);
    assertThat(value(spark.sql("select date'2020-01-02'::variant"))).isEqualTo("\"2020-01-02\"");
  }

  @Test
  void timesOfDayAreCollected() {
    assumeTrue(isAtLeast("4.1"), "time came with Spark 4.1");
    try (Spark other = Servers.connection().connect()) {
      other.conf().set("spark.sql.timeType.enabled", true);
      assertThat(value(other.sql("select time'23:59:58.000001'")))
          .isEqualTo(LocalTime.of(23, 59, 58, 1000));
    }
  }
}
