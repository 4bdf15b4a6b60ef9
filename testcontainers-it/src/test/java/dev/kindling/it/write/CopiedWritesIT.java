package dev.kindling.it.write;

import static dev.kindling.Functions.col;
import static dev.kindling.it.support.SparkTest.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.KindlingException;
import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.TableWriter;
import dev.kindling.it.support.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

  @Test
  void theFilesKeepAnOrderThatWasAskedFor(@TempDir Path folder) throws IOException {
    Path out = folder.resolve("out");
    spark.range(1).write().csv(out.toString());
    // Later partitions have longer rows, and Spark reads the largest file first.
    spark.conf().set("spark.sql.adaptive.enabled", "false");
    spark.conf().set("spark.sql.shuffle.partitions", "3");
    try {
      Table rows = spark.sql("select id, repeat('x', int(id)) s from range(0, 300, 1, 3)");
      for (Table ordered :
          List.of(
              rows.arrange("id"),
              rows.arrange("id").apply(rows.schema().toString(), frame -> frame),
              spark.sql("select id, repeat('x', int(id)) s from range(300) order by id"),
              spark.copyTo(rows.collect()))) {
        ordered.write().option("header", false).overwrite().csv(out.toString());
        List<Long> ids = new ArrayList<>();
        for (Path file : parts(out)) {
          Files.readAllLines(file)
              .forEach(line -> ids.add(Long.valueOf(line.substring(0, line.indexOf(',')))));
        }
        assertThat(parts(out)).hasSizeGreaterThan(1);
        assertThat(ids).isEqualTo(LongStream.range(0, 300).boxed().toList());
      }
    } finally {
      spark.conf().unset("spark.sql.adaptive.enabled");
      spark.conf().unset("spark.sql.shuffle.partitions");
    }
  }

  @Test
  void onePartitionGivesOneFile(@TempDir Path folder) throws IOException {
    Path out = folder.resolve("out");
    spark.range(1).write().parquet(out.toString());
    spark.conf().set("spark.sql.files.maxPartitionBytes", "1k");
    try {
      spark.range(1000).repartition(1).write().overwrite().parquet(out.toString());
    } finally {
      spark.conf().unset("spark.sql.files.maxPartitionBytes");
    }
    assertThat(parts(out)).hasSize(1);
    assertThat(spark.read().parquet(out.toString()).count()).isEqualTo(1000);
  }

  private static List<Path> parts(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.getFileName().toString().startsWith("part-"))
          .sorted()
          .toList();
    }
  }

  @Test
  void theCopyDoesNotTakeADefaultFormatThatLosesValues(@TempDir Path folder) {
    String path = folder.resolve("out").toString();
    spark.range(1).write().parquet(path);
    spark.conf().set("spark.sql.sources.default", "csv");
    try {
      values("(1, ''), (2, ' a'), (3, null)", "id, s").write().overwrite().parquet(path);
    } finally {
      spark.conf().unset("spark.sql.sources.default");
    }
    assertThat(spark.read().parquet(path).arrange("id").collect().column("s").values())
        .containsExactly("", " a", null);
  }

  @Test
  void aFolderOfSubfoldersIsNotTakenForAnEmptyOne(@TempDir Path folder) {
    String path = folder.toString();
    spark.range(2).write().parquet(path + "/old");
    assertThatThrownBy(() -> spark.range(1).write().parquet(path))
        .hasMessageContaining("PATH_ALREADY_EXISTS");
    assertThatThrownBy(() -> spark.range(1).write().overwrite().parquet(path))
        .hasMessageContaining("subfolders that are no partitions");
    assertThat(spark.read().parquet(path + "/old").count()).isEqualTo(2);
  }

  @Test
  void anIcebergTablesFolderIsNotOverwritten(@TempDir Path folder) throws IOException {
    Path log = Files.createDirectory(folder.resolve("metadata")).resolve("v1.metadata.json");
    Files.writeString(log, "{}");
    assertThatThrownBy(() -> spark.range(1).write().overwrite().parquet(folder.toString()))
        .hasMessageContaining("is iceberg");
    assertThat(log).exists();
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "json"})
  void randomFramesReadBackEqualOrAreRefused(String format) {
    new WriteOracle(spark, format, () -> Target.table(spark, "")).check(1);
  }
}
