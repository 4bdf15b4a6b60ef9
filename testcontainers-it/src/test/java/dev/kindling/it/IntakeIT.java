package dev.kindling.it;

import static dev.kindling.Functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A function gets each row once and in order, whichever way its plan hands rows on. */
@Tag("contract")
class IntakeIT extends SparkTest {
  private static Table through(Table table) {
    return table.apply(table.schema(), f -> f);
  }

  private static void assertUnchangedBy(UnaryOperator<Table> functions, Table table) {
    // Not as frames, whose difference would be too long to read.
    assertThat(rows(functions.apply(table)).equals(rows(table))).as("the same rows").isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 8191, 8192, 8193, 16384, 20000})
  void atTheEndsOfBatches(int count) {
    assertUnchangedBy(
        IntakeIT::through,
        spark.sql(
            "select id, if(id % 3 = 0, null, id / 7) x, if(id % 5 = 0, null, int(id)) i, string(id) s from range(0, ?, 1, 1)"
                .replace("?", Integer.toString(count))));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select id, explode(sequence(1, 5000)) n from range(0, 7, 1, 2)",
        "select /*+ broadcast(b) */ a.id, b.id n from range(0, 9, 1, 2) a join range(0, 9000, 1, 1) b on a.id % 3 = b.id % 3",
        "select /*+ coalesce(1) */ id from range(0, 30000, 1, 3)",
        "select id from range(0, 3000000, 1, 2) where id % 1000000 = 7"
      })
  void afterStepsThatGiveManyRowsAtOnceOrFew(String query) {
    assertUnchangedBy(IntakeIT::through, spark.sql(query));
  }

  @Test
  void inAChainOfFunctionsThatShareATask() {
    assertUnchangedBy(table -> through(through(through(table))), numbers(20_000));
  }

  @Test
  void whenOneStepIsReadTwiceInATask() {
    Table once = through(numbers(10_000));
    once.unionAll(once).createView("twice");
    assertThat(through(spark.sql("select /*+ coalesce(1) */ * from twice")).collect().longs("id"))
        .isEqualTo(LongStream.range(0, 20_000).map(id -> id % 10_000).toArray());
  }

  @Test
  void withoutGeneratedLoops() {
    try (Spark own = Servers.connection().connect()) {
      own.conf().set("spark.sql.codegen.wholeStage", "false");
      assertUnchangedBy(IntakeIT::through, own.sql("select id from range(0, 20000, 1, 2)"));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {16, 17, 64, 65})
  void atEachWidthWhereTheWayChanges(int width) {
    assertUnchangedBy(
        IntakeIT::through,
        spark.sql(
            IntStream.range(0, width)
                .mapToObj(i -> "nullif(id, %1$d) * %1$d n%1$d".formatted(i))
                .collect(Collectors.joining(", ", "select ", " from range(0, 9000, 1, 1)"))));
  }

  @Test
  void longValuesMakeShortBatches() {
    long[] sizes =
        spark
            .sql("select repeat(string(id % 10), 1000000) s from range(0, 30, 1, 1)")
            .applyBatches("n long", batches -> batches.map(f -> Frame.row("n", f.rowCount())))
            .collect()
            .longs("n");
    assertThat(LongStream.of(sizes).sum()).isEqualTo(30);
    assertThat(LongStream.of(sizes).max().orElseThrow()).isLessThanOrEqualTo(10);
  }

  @Test
  void theIntakeRunsInTheLoopThatMakesTheRows() {
    String plan = through(spark.range(10).mutate("x", col("id").times(2))).explain();
    assertThat(plan).containsPattern("\\*\\(1\\) Filter .*kindling.apply.*\n.*\\*\\(1\\) Project");
  }
}
