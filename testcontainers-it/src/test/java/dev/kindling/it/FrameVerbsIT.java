package dev.kindling.it;

import static dev.kindling.Functions.col;
import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kindling.Table;
import dev.kindling.frame.Frame;
import dev.kindling.frame.FrameBuilder;
import dev.kindling.it.support.SparkTest;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A frame's verbs against a table's, on seeded rows that are full of awkward values. */
class FrameVerbsIT extends SparkTest {
  private static final Frame ROWS = rows();

  private static Frame rows() {
    List<List<?>> domains =
        List.of(
            Arrays.asList(null, NaN, 0.0, -0.0, 1.5, Double.NEGATIVE_INFINITY),
            Arrays.asList(null, "", "a", "B", "é", "\uFF5E", "\uD83D\uDE00"),
            Arrays.asList(null, new BigDecimal("-1e20"), new BigDecimal("1e19"), BigDecimal.ONE),
            Arrays.asList(null, new byte[0], new byte[] {1}, new byte[] {-1}),
            Arrays.asList(
                null,
                List.of(),
                List.of(NaN),
                List.of(0.0),
                List.of(-0.0, 1.0),
                Arrays.asList(0.0, null)),
            Arrays.asList(null, true, false),
            Arrays.asList(null, LocalDate.of(1500, 1, 1), LocalDate.of(2026, 3, 14)));
    FrameBuilder rows =
        Frame.builder(
            "x double, s string, d decimal(30,0), b binary, a array<double>, t boolean, day date, id long");
    Random random = new Random(13);
    for (long id = 0; id < 120; id++) {
      List<Object> values = new ArrayList<>();
      domains.forEach(domain -> values.add(domain.get(random.nextInt(domain.size()))));
      values.add(id);
      rows.add(values.toArray());
    }
    return rows.build();
  }

  private final Table table = spark.copyTo(ROWS);

  @ParameterizedTest
  @CsvSource({"x,s", "a,b", "d,t"})
  void arrangeAgrees(String first, String second) {
    assertThat(ROWS.arrange(first, second)).isEqualTo(table.arrange(first, second).collect());
  }

  @Test
  void arrangeDescendingAgrees() {
    assertThat(ROWS.arrangeDescending("x", "a"))
        .isEqualTo(table.arrange(col("x").desc(), col("a").desc()).collect());
  }

  @ParameterizedTest
  @CsvSource({"x,s", "a,b"})
  void groupsAreThoseThatAFunctionGets(String first, String second) {
    Frame seen =
        table
            .groupBy(first, second)
            .apply(f -> Frame.row("ids", Arrays.toString(f.longs("id"))))
            .collect();
    assertThat(ROWS.groups(first, second).stream().map(f -> Arrays.toString(f.longs("id"))))
        .containsExactlyInAnyOrder(seen.strings("ids"));
  }

  @Test
  void groupsComeInTheOrderOfASummary() {
    assertThat(ROWS.groups("x", "a").stream().mapToLong(Frame::rowCount).toArray())
        .isEqualTo(table.count("x", "a").collect().longs("n"));
  }

  @Test
  void summaryAgrees() {
    Frame local = ROWS.summary();
    Frame remote = table.summary();
    assertThat(local.drop("mean", "sd")).isEqualTo(remote.drop("mean", "sd"));
    for (String measure : List.of("mean", "sd")) {
      double[] expected = remote.doubles(measure, -1);
      double[] actual = local.doubles(measure, -1);
      for (int i = 0; i < expected.length; i++) {
        double tolerance = Double.isNaN(expected[i]) ? 0 : Math.abs(expected[i]) * 1e-12;
        assertThat(actual[i]).isCloseTo(expected[i], within(tolerance));
      }
    }
  }
}
