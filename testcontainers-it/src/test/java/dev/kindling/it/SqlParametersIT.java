package dev.kindling.it;

import static dev.kindling.local.FrameAssert.assertFrame;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.frame.Frame;
import dev.kindling.it.support.SparkTest;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A parameter is its value, also where the server pastes it into the statement as text. */
@Tag("contract")
class SqlParametersIT extends SparkTest {
  @Test
  void aNegativeNumberAfterAMinusBeginsNoComment() {
    assertThat(rows(spark.sql("select 1-?, ?", -1, "\n, 7 --"))).containsExactly("2 \n, 7 --");
    assertThat(rows(spark.sql("select 1-:a, 5", Map.of("a", -1)))).containsExactly("2 5");
  }

  @Test
  void aCommandWithManyParametersGetsThemInOrder() {
    String table = freshName();
    spark.sql("create table " + table + " (a array<int>, b string) using parquet");
    try {
      spark.sql(
          "insert into " + table + " select array(?,?,?,?,?), case ? when ? then ? end limit ?",
          1,
          2,
          3,
          4,
          5,
          6,
          6,
          "x",
          1);
      assertThat(rows(spark.table(table))).containsExactly("[1, 2, 3, 4, 5] x");
    } finally {
      spark.sql("drop table " + table);
    }
  }

  @Test
  void aVariableInAParameterStaysTextInAView() {
    // Earlier servers refuse a parameter in a view.
    if (isAtLeast("4.1")) {
      spark.sql(
          "create temporary view pasted as select ? a, ? b", "${env:HOME}", List.of("${env:HOME}"));
    } else {
      spark.sql("select ? a, ? b", "${env:HOME}", List.of("${env:HOME}")).createView("pasted");
    }
    assertThat(rows(spark.table("pasted"))).containsExactly("${env:HOME} [${env:HOME}]");
  }

  @Test
  void anAliasAfterAMarkerIsNoSuffixOfItsNumber() {
    assertFrame(spark.sql("select ?d", 1).collect()).isEqualTo(Frame.row("d", 1));
  }

  @Test
  void everyValueComesBackInAZoneWhoseClocksChange() {
    Instant repeatedHour = Instant.parse("2024-11-03T06:30:00Z");
    List<Object> values =
        List.of(
            repeatedHour,
            repeatedHour.minusSeconds(3600),
            List.of(repeatedHour),
            Instant.parse("1800-01-01T00:00:00.000001Z"),
            Instant.parse("+10000-01-01T00:00:00Z"),
            LocalDateTime.of(2024, 3, 10, 2, 30),
            LocalDate.of(1, 1, 1),
            LocalDate.of(10_000, 1, 1),
            Long.MIN_VALUE,
            Integer.MIN_VALUE,
            -0.0,
            Double.MIN_VALUE,
            Double.MAX_VALUE,
            Float.NaN,
            new BigDecimal("0.00000000010"),
            Duration.ofNanos(-1_000),
            Period.ofMonths(-13),
            "it's \\' '' \\u0041 \\% ${env:HOME} ?");
    spark.conf().set("spark.sql.session.timeZone", "America/New_York");
    try {
      String marks = String.join(", ", Collections.nCopies(values.size(), "?"));
      List<?> expected =
          values.stream().map(value -> Frame.row("x", value).column(0).get(0)).toList();
      assertThat(spark.sql("select " + marks, values.toArray()).collect().rows().get(0).values())
          .isEqualTo(expected);
    } finally {
      spark.conf().unset("spark.sql.session.timeZone");
    }
  }
}
