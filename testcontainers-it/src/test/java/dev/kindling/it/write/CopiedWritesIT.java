package dev.kindling.it.write;

import static dev.kindling.Functions.col;
import static dev.kindling.it.support.SparkTest.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.KindlingException;
import dev.kindling.QueryException;
import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.TableWriter;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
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
  void whatTheTargetsWriterWouldRefuseLeavesTheOldRows(@TempDir Path folder) {
    String path = folder.resolve("out").toString();
    spark.range(1).write().csv(path);
    TableWriter writer = spark.range(3).write().overwrite();
    assertThatThrownBy(() -> writer.option("encoding", "no-such").csv(path))
        .hasMessageContaining("no-such")
        .hasMessageNotContaining("incomplete");
    assertThat(rows(spark.read().csv(path))).containsExactly("0");
    createPartitioned();
    assertThatThrownBy(() -> writer.partitionBy("id").table(name))
        .hasMessageContaining("ALL_PARTITION_COLUMNS_NOT_ALLOWED");
    assertThat(stored()).isEqualTo(OLD);
  }

  @Test
  void whenTheSecondStepFailsTheErrorTellsHowToGetTheRows(@TempDir Path folder) {
    String path = folder.resolve("out").toString();
    spark.range(1).write().parquet(path);
    // No file system takes the second row's folder.
    Table given =
        spark.sql("select id `a b`, repeat('x', int(1 + 300 * id)) k from range(2)").arrange("a b");
    Throwable error =
        Assertions.catchThrowable(() -> given.write().partitionBy("k").overwrite().parquet(path));
    assertThat(error).hasMessageContaining("as parquet partitioned by k in " + path);
    String query = error.getMessage().replaceFirst("(?s).*(SELECT \\V*).*", "$1");
    assertThat(spark.sql(query).collect()).isEqualTo(given.collect());
    spark.sql("drop table " + query.replaceFirst(".*(__kindling_copy_\\w+).*", "$1"));
  }

  @Test
  void aCopyInsideTheTargetIsRefusedAndLeavesNoFolder(@TempDir Path folder) {
    String path = folder.toString();
    String schema = SparkTest.freshName();
    spark.range(3).write().parquet(path);
    spark.sql("create schema %s location '%s/_db'".formatted(schema, path));
    spark.sql("use " + schema);
    try {
      assertThatThrownBy(() -> spark.range(5).write().overwrite().parquet(path))
          .hasMessageContaining("Choose another schema");
      // In one task, since another that is still being killed could make the folder again.
      Table failing =
          spark.sql("select if(id < 0, id, raise_error('late')) id from range(0, 1, 1, 1)");
      // Spark 3.5 sends no cause for a task that failed as it wrote.
      assertThatThrownBy(() -> failing.write().overwrite().parquet(path))
          .hasMessageContaining(spark.version().startsWith("3.") ? "TASK_WRITE_FAILED" : "late");
      assertThat(folder.resolve("_db")).isEmptyDirectory();
    } finally {
      spark.sql("use default");
      spark.sql("drop schema " + schema);
    }
    assertThat(spark.read().parquet(path).count()).isEqualTo(3);
  }

  @Test
  void aTablesOwnOverwriteModeIsNotTakenForTheOneAskedFor() {
    spark.sql(
        "create table %s (id int, k string) using parquet options (partitionOverwriteMode 'dynamic') partitioned by (k)"
            .formatted(name));
    spark.sql("insert into " + name + " values (1, 'a'), (2, 'b')");
    assertThatThrownBy(() -> values("(9, 'a')", "id, k").write().overwrite().table(name))
        .hasMessageContaining("Set the table's option partitionOverwriteMode to static");
    values("(9, 'a')", "id, k").write().overwritePartitions().table(name);
    assertThat(stored()).containsExactly("2 b", "9 a");
  }

  @Test
  void parquetsSettingsDoNotReachAnotherFormat() {
    Table given =
        spark.sql(
            "select 1 id, array(named_struct('t', timestamp'2020-01-01 00:00:00.123456')) at, date'2020-01-02' day");
    spark.conf().set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MILLIS");
    try {
      given.write().format("orc").table(name);
    } finally {
      spark.conf().unset("spark.sql.parquet.outputTimestampType");
    }
    assertThat(spark.table(name).collect()).isEqualTo(given.collect());
  }

  @Test
  void noPartitionIsWrittenThatWouldBeReadAsAnother(@TempDir Path folder) {
    String path = folder.toString();
    for (String value : List.of("1234567890123456.789", "'10:00:00'", "'2020-01-01 10:00:00'")) {
      assertThatThrownBy(
              () -> values("(1, " + value + ")", "id, k").write().partitionBy("k").parquet(path))
          .hasMessageContaining("as a folder's name it would be read back");
    }
    spark.range(1).write().parquet(path + "/month=01");
    assertThatThrownBy(
            () -> values("(9L, 1)", "id, month").write().overwritePartitions().parquet(path))
        .hasMessageContaining("month=01");
    assertThat(rows(spark.read().parquet(path))).containsExactly("0 1");
  }

  @Test
  void partitionsThatAnotherServerNotedAreNotGuessedWrongly(@TempDir Path folder) {
    String path = folder.toString();
    try (Spark usual = Servers.local().connect()) {
      usual.sql("select 1 id, '7' k").write().partitionBy("k").parquet(path);
      assertThat(rows(spark.read().parquet(path))).containsExactly("1 7");
      usual.sql("select 2 id, '007' k").write().append().parquet(path);
    }
    assertThatThrownBy(() -> spark.read().parquet(path))
        .hasMessageContainingAll("k=007", "schema(");
    assertThat(rows(spark.read().schema("id int, k string").parquet(path)))
        .containsExactlyInAnyOrder("1 7", "2 007");
  }

  @Test
  void anOverwriteFromItsTargetLosesNoAppendThatCameMeanwhile(@TempDir Path marks)
      throws Exception {
    spark.range(1).write().table(name);
    String started = marks.resolve("started").toString();
    String appended = marks.resolve("appended").toString();
    Table waiting =
        spark
            .table(name)
            .apply(
                "id long",
                frame -> {
                  Files.writeString(Path.of(started), "");
                  while (!Files.exists(Path.of(appended))) {
                    Thread.sleep(20);
                  }
                  return frame;
                });
    CompletableFuture<?> write =
        CompletableFuture.runAsync(() -> waiting.write().overwrite().table(name));
    try {
      Observe.until("the function runs", () -> Files.exists(Path.of(started)));
      spark.sql("insert into " + name + " values (99)");
    } finally {
      Files.writeString(Path.of(appended), "");
    }
    assertThatThrownBy(write::join).hasMessageContaining("another write has changed meanwhile");
    assertThat(stored()).containsExactly("0", "99");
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

  @ParameterizedTest
  @ValueSource(strings = {"1.50BD", "float(0.1)", "true", "timestamp_ntz'2026-01-02 03:04:05'"})
  void aPartitionOfATypeThatSparkNeverGuessesIsReplaced(String value, @TempDir Path folder) {
    TableWriter writer = spark.sql("select 1 id, " + value + " p").write().partitionBy("p");
    writer.overwritePartitions().parquet(folder.toString());
    writer.overwritePartitions().parquet(folder.toString());
    assertThat(spark.read().parquet(folder.toString()).count()).isEqualTo(1);
  }

  @Test
  void aPartitionThatTheNewTypeWouldSpellOtherwiseIsRefused(@TempDir Path folder) {
    spark.sql("select 1 id, 1 p").write().partitionBy("p").parquet(folder.toString());
    assertThatThrownBy(
            () ->
                spark
                    .sql("select 2 id, 1D p")
                    .write()
                    .overwritePartitions()
                    .parquet(folder.toString()))
        .hasMessageContaining("would spell the partition");
  }

  @Test
  void aTextTableIsCheckedByItsOwnOptions() {
    spark.sql(
        "create table "
            + name
            + " (s string, t timestamp) using csv options (sep ',', nullValue 'NA', multiLine true)");
    Map.of(
            "('NA', null)", "read it back as null",
            "(' a', null)", "trims it",
            "('a', timestamp'2026-01-01 00:00:00.000001')", "leaves part of it out")
        .forEach(
            (row, cause) ->
                assertThatThrownBy(() -> values(row, "s, t").write().append().table(name))
                    .hasMessageContaining(cause));
    values("('a\\nb', timestamp'2026-01-01 00:00:00.001')", "s, t").write().overwrite().table(name);
    assertThat(spark.table(name).collect().column("s").values()).containsExactly("a\nb");
  }

  @Test
  void aFolderOfSubfoldersIsNotTakenForAnEmptyOne(@TempDir Path folder) {
    String path = folder.toString();
    spark.range(2).write().parquet(path + "/old");
    assertThatThrownBy(() -> spark.range(1).write().parquet(path))
        .hasMessageContaining("PATH_ALREADY_EXISTS");
    assertThatThrownBy(() -> spark.range(1).write().overwrite().parquet(path))
        .hasMessageContaining("subfolders that are no partitions");
    spark.range(2).write().parquet(path + "/day=1");
    assertThatThrownBy(() -> spark.range(1).write().overwrite().parquet(path))
        .isInstanceOf(QueryException.class);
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
