package dev.kindling.it;

import static dev.kindling.Functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.Table;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Small groups are shared among the cluster's slots, and a function runs once for each. */
@Tag("contract")
class SpreadIT extends SparkTest {
  private Table groups(int count) {
    return spark.range(4L * count).mutate("k", col("id").mod(count));
  }

  private static Frame groupsOfEachTask(Table rows) {
    return rows.groupBy("k")
        .apply("k long, task int", (f, part) -> Frame.row("task", part.partition()))
        .count("task")
        .collect();
  }

  @Test
  void smallGroupsAreDealtEvenlyToFourTasksForEachSlot() {
    Servers.singleJvm();
    assertThat(groupsOfEachTask(groups(80)).longs("n")).hasSize(16).containsOnly(5);
  }

  @Test
  void moreShufflePartitionsGiveMoreTasksEvenAfterAShuffleByTheSameKey() {
    spark.conf().set("spark.sql.shuffle.partitions", "20");
    Table counted = spark.range(400).rename("id", "k").count("k");
    assertThat(groupsOfEachTask(counted).rowCount()).isGreaterThanOrEqualTo(20);
  }

  @Test
  void aRepartitionIsObeyed() {
    assertThat(groupsOfEachTask(groups(80).repartition(3, "k")).longs("task"))
        .containsExactly(0, 1, 2);
  }

  @Test
  void aSortDoesNotRunTheFunctionAgain(@TempDir Path folder) throws IOException {
    Servers.local();
    List<UnaryOperator<Table>> sorts =
        List.of(
            results -> results.arrange("k"),
            results -> results.innerJoin(spark.range(8).rename("id", "k"), "k").arrange("k"),
            results -> results.arrange("k").apply("k long", f -> f.select("k")));
    for (UnaryOperator<Table> sort : sorts) {
      String calls = Files.createTempDirectory(folder, "calls").toString();
      Table results =
          groups(8)
              .groupBy("k")
              .apply(
                  "k long, n int",
                  f -> {
                    Files.createTempFile(Path.of(calls), "call", "");
                    return Frame.row("n", f.rowCount());
                  });
      assertThat(sort.apply(results).collect().longs("k")).containsExactly(0, 1, 2, 3, 4, 5, 6, 7);
      try (Stream<Path> made = Files.list(Path.of(calls))) {
        assertThat(made).hasSize(8);
      }
    }
  }
}
