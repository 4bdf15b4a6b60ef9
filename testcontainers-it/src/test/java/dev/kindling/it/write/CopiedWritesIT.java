package dev.kindling.it.write;

import static dev.kindling.Functions.col;
import static dev.kindling.it.support.SparkTest.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.KindlingException;
import dev.kindling.Spark;
import dev.kindling.TableWriter;
import dev.kindling.it.support.Servers;
import java.nio.file.Path;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server whose driver runs no task of Kindling's, so that an overwrite goes through a copy. */
@Tag("slow")
class CopiedWritesIT extends TableWritesContract {
  @Override
  Spark connect() {
    return withoutDriverTasks(Servers.local().connect());
  }

  /** Without this rule Spark plans the call as a task, and there it declines. */
  static Spark withoutDriverTasks(Spark spark) {
    spark
        .conf()
        .set(
            "spark.sql.optimizer.excludedRules",
            "org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation");
    return spark;
  }

  @Override
  String format() {
    return "parquet";
  }

  @Test
  @Override
  void overwritingPartitionsTwiceGivesTheSameTable() {
    createPartitioned();
    assertThatThrownBy(
            () -> values("(8, 80, 'b')", "id, n, day").write().overwritePartitions().table(name))
        .hasMessageContaining("Set spark.sql.sources.partitionOverwriteMode to dynamic first.");
    assertThat(stored()).isEqualTo(OLD);
  }

  @Test
  void aPathOutlastsAFailureAndMayBeReadAsItIsReplaced(@TempDir Path folder) {
    String path = folder.resolve("a[1]").toString();
    assertThatThrownBy(() -> failing().write().parquet(path)).isInstanceOf(KindlingException.class);
    values("(1, 10, 'a'), (2, 20, 'b')", "id, n, day").write().partitionBy("day").parquet(path);
    assertThatThrownBy(() -> failing().write().overwrite().parquet(path))
        .isInstanceOf(KindlingException.class);
    spark.read().parquet(path).mutate("n", col("n").plus(1)).write().overwrite().save(path);
    values("(3, 30, 'b')", "id, n, day").write().overwritePartitions().save(path);
    assertThat(rows(spark.read().parquet(path))).containsExactlyInAnyOrder("1 11 a", "3 30 b");
    assertThatThrownBy(() -> values("(4, 40, '007')", "id, n, day").write().append().save(path))
        .hasMessageContaining("another spelling of the number");
  }

  @Test
  void aNumberIsNullAfterTheCopyOnlyWhereItWasBefore(@TempDir Path folder) {
    String path = folder.resolve("out").toString();
    spark.range(1).write().parquet(path);
    spark
        .sql("select if(id = 0, null, id) maybe, id + 1 always, -double(id) x from range(2)")
        .write()
        .overwrite()
        .parquet(path);
    assertThat(rows(spark.read().parquet(path)))
        .containsExactlyInAnyOrder("null 1 -0.0", "1 2 -1.0");
  }

  @Test
  void whenTheSecondStepFailsTheErrorNamesTheCopy(@TempDir Path folder) {
    String path = folder.resolve("out").toString();
    spark.range(1).write().csv(path);
    // Only the writer of the target looks at this option.
    TableWriter writer = spark.range(3).write().option("encoding", "no-such").overwrite();
    Throwable error = Assertions.catchThrowable(() -> writer.csv(path));
    assertThat(error).hasMessageContaining("All the new rows are in the table __kindling_copy_");
    String copy = error.getMessage().replaceFirst("(?s).*(__kindling_copy_\\w+).*", "$1");
    assertThat(rows(spark.table(copy))).containsExactlyInAnyOrder("0", "1", "2");
    spark.sql("drop table " + copy);
  }
}
