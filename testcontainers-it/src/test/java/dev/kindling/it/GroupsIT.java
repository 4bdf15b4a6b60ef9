package dev.kindling.it;

import static dev.kindling.Functions.array;
import static dev.kindling.Functions.arraySort;
import static dev.kindling.Functions.col;
import static dev.kindling.Functions.collectList;
import static dev.kindling.Functions.n;
import static dev.kindling.Functions.struct;
import static dev.kindling.Functions.sum;
import static dev.kindling.local.FrameAssert.assertFrame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kindling.Table;
import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.SparkTest;
import dev.kindling.udf.FrameFunction;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A function's groups are those of Spark's GROUP BY, whether rows travel packed or sorted. */
@Tag("contract")
class GroupsIT extends SparkTest {
  private static final FrameFunction MEMBERS =
      f -> Frame.row("ids", Arrays.stream(f.longs("id")).sorted().toArray());

  private static void assertGroupsAsSpark(Table table, String... keys) {
    Table grouped = table.groupBy(keys);
    List<String> expected =
        rows(
            grouped.summarise(arraySort(collectList(col("id"))).as("ids")).ungroup().select("ids"));
    String columns = grouped.select(keys).schema() + ", ids array<long>";
    assertThat(rows(grouped.apply(columns, MEMBERS).select("ids")))
        .as("packed, by %s", columns)
        .containsExactlyInAnyOrderElementsOf(expected);
    assertThat(rows(grouped.arrange("id").apply(columns, MEMBERS).select("ids")))
        .as("sorted, by %s", columns)
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void nullNaNAndBothZerosGroupAsInSql() {
    Frame frame =
        Frame.of(
            Column.ofLongs("id", 0, 1, 2, 3, 4, 5, 6),
            Column.of(
                "k",
                Arrays.asList(
                    -0.0,
                    0.0,
                    Double.NaN,
                    Double.longBitsToDouble(0xfff8000000000001L),
                    null,
                    null,
                    1.0)));
    assertThat(rows(spark.copyTo(frame).groupBy("k").apply(MEMBERS)))
        .containsExactlyInAnyOrder("0.0 [0, 1]", "NaN [2, 3]", "null [4, 5]", "1.0 [6]");
    assertGroupsAsSpark(
        spark
            .copyTo(frame)
            .mutate(array(col("k")).as("a"), struct(col("k").cast("float").as("f")).as("s")),
        "a",
        "s");
  }

  @Test
  void collatedStringsAndMapsGroupByTheirMeaning() {
    assumeTrue(isAtLeast("4"), "Spark 3.5 groups by neither");
    Table words =
        spark.sql(
            "select id, w collate utf8_lcase w from values (0L, 'a'), (1L, 'A'), (2L, 'b'), (3L, null), (4L, 'a') t(id, w)");
    assertThat(rows(words.groupBy("w").apply(MEMBERS).select("ids")))
        .containsExactlyInAnyOrder("[0, 1, 4]", "[2]", "[3]");
    assertGroupsAsSpark(words.mutate("ws", array(col("w"))), "ws");
    Table maps =
        spark.sql(
            "select * from values (0L, map(1, 'a', 2, 'b')), (1L, map(2, 'b', 1, 'a')), (2L, map(1, 'b')), (3L, null) t(id, m)");
    assertThat(rows(maps.groupBy("m").apply(MEMBERS).select("ids")))
        .containsExactlyInAnyOrder("[0, 1]", "[2]", "[3]");
    assertGroupsAsSpark(maps.mutate("s", array(struct(col("m")))), "s");
  }

  @Test
  void manyGroupsAndOneThatDwarfsThemAllArriveWhole() {
    Table skewed =
        spark
            .sql(
                "select id, if(id % 4 = 0, id % 20000, -1) k, repeat('x', 120) pad from range(0, 600000, 1, 3)")
            .groupBy("k");
    assertFrame(
            skewed
                .apply(
                    "k long, n long, total long",
                    f -> Frame.row("n", f.rowCount(), "total", Arrays.stream(f.longs("id")).sum()))
                .collect())
        .ignoringRowOrder()
        .isEqualTo(skewed.summarise(n().as("n"), sum(col("id")).as("total")).collect());
  }
}
