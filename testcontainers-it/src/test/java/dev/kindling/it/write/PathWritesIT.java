package dev.kindling.it.write;

import static dev.kindling.Functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.CancelledException;
import dev.kindling.KindlingException;
import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Folders of plain files. */
@Tag("contract")
class PathWritesIT extends PathTest {
  @Test
  void failedWritesLeaveWhatWasThereAndNothingElse() {
    Table failing =
        spark.sql("select if(id < 3, id, raise_error('late')) id from range(0, 4, 1, 4)");
    assertThatThrownBy(() -> failing.write().parquet(path)).isInstanceOf(KindlingException.class);
    assertThat(Path.of(path)).doesNotExist();
    spark.range(2).write().parquet(path);
    assertThatThrownBy(() -> failing.write().overwrite().parquet(path))
        .isInstanceOf(KindlingException.class);
    spark.read().parquet(path).mutate("id", col("id").plus(1)).write().overwrite().parquet(path);
    assertThat(rows(spark.read().parquet(path))).containsExactlyInAnyOrder("1", "2");
    assertThat(folder.toFile().list()).containsExactly("out");
  }

  @Test
  @Tag("once")
  void aCancelledOverwriteSaysThatNothingChanged(@TempDir Path marks) throws Exception {
    spark.range(2).write().parquet(path);
    Table slow = numbers(1).apply("id long", Observe.sleeper(marks));
    CompletableFuture<?> write =
        CompletableFuture.runAsync(() -> slow.write().overwrite().parquet(path));
    Observe.until("the function runs", () -> Observe.marks(marks, "started") == 1);
    spark.cancelAll();
    assertThatThrownBy(write::join)
        .cause()
        .isInstanceOf(CancelledException.class)
        .hasMessageEndingWith("Nothing was written to " + path + ".");
    assertThat(spark.read().parquet(path).count()).isEqualTo(2);
  }

  @Test
  void partitionsKeepTheirTypesAndNeedNotBeRepeated() {
    values("('007', 1L, 1), ('7', 2L, 2)", "k, m, v").write().partitionBy("k", "m").orc(path);
    values("(3, 1, '1.50')", "v, m, k").write().append().save(path);
    values("(4, 2, '7')", "v, m, k").write().overwritePartitions().save(path);
    Table back = spark.read().orc(path);
    assertThat(back.schema()).hasToString("v int, k string, m long");
    assertThat(rows(back)).containsExactlyInAnyOrder("1 007 1", "3 1.50 1", "4 7 2");
    assertThat(spark.read().orc(path + "/k=007").schema()).hasToString("v int, m long");
  }

  @Test
  @Tag("once")
  void aPartitionThatAnotherProgramSpelledOtherwiseIsReplaced() throws IOException {
    Files.writeString(
        Files.createDirectories(Path.of(path, "month=01")).resolve("a.json"), "{\"v\":1}\n");
    Files.writeString(
        Files.createDirectories(Path.of(path, "month=02")).resolve("a.json"), "{\"v\":2}\n");
    values("(3L, 1)", "v, month").write().overwritePartitions().save(path);
    assertThat(rows(spark.read().json(path))).containsExactlyInAnyOrder("3 1", "2 2");
  }

  @Test
  @Tag("once")
  void anAppendMustFitTheFilesThatAreThere() {
    spark.range(1).write().parquet(path);
    assertThatThrownBy(() -> values("(2.75d)", "id").write().append().parquet(path))
        .hasMessageContaining("cannot hold the double 2.75");
    assertThatThrownBy(() -> values("(1)", "ids").write().append().parquet(path))
        .hasMessageContainingAll("missing: id", "not in the target: ids");
    assertThatThrownBy(() -> spark.range(1).write().append().csv(path))
        .hasMessageContaining("is parquet, and cannot take csv");
    assertThatThrownBy(() -> spark.range(1).write().overwritePartitions().save(path))
        .hasMessageContaining("has no partitions");
    values("(1)", "ID").write().append().save(path);
    assertThat(rows(spark.read().parquet(path))).containsExactlyInAnyOrder("0", "1");
  }

  @Test
  void aPathIsAPatternOnlyIfNothingHasThatName() {
    for (String name : new String[] {"a?b", "axb", "a[1]", "{a,b} %41"}) {
      spark.sql("select ? name", name).write().csv(folder + "/" + name);
    }
    for (String name : new String[] {"a?b", "a[1]", "{a,b} %41"}) {
      assertThat(rows(spark.read().csv(folder + "/" + name))).containsExactly(name);
    }
    assertThat(rows(spark.read().csv(folder + "/a*b"))).containsExactlyInAnyOrder("a?b", "axb");
  }

  @Test
  @Tag("once")
  void anOffsetWithSecondsSurvivesText() {
    try (Spark own = Servers.connection().connect()) {
      own.conf().set("spark.sql.session.timeZone", "America/New_York");
      own.copyTo(Frame.row("at", Instant.parse("1880-01-01T00:00:00Z"))).write().csv(path);
      assertThat(rows(own.read().schema("at timestamp").csv(path)))
          .containsExactly("1880-01-01T00:00:00Z");
      // The clock showed half past one twice that night.
      Table twice = own.copyTo(Frame.row("n", 1, "at", Instant.parse("2026-11-01T06:30:00Z")));
      assertThatThrownBy(() -> twice.write().partitionBy("at").parquet(path + "2"))
          .hasMessageContaining("shows that time twice");
    }
  }

  @Test
  void aValueThatTheFormatWouldLoseIsRefused() {
    assertThatThrownBy(() -> values("('a'), (null)", "s").write().csv(path))
        .hasMessageContainingAll("column `s` holds null", "blank line");
    assertThatThrownBy(() -> values("(1, '')", "v, k").write().partitionBy("k").parquet(path))
        .hasMessageContaining("read back as null");
    assertThatThrownBy(() -> values("(1, string(X'FC'))", "v, s").write().json(path))
        .hasMessageContaining("not UTF-8");
    assertThatThrownBy(() -> values("(timestamp'1969-12-31 23:59:59.5Z')", "at").write().orc(path))
        .hasMessageContaining("last second of 1969");
    assertThatThrownBy(() -> values("(array(0f, float('-0.0')))", "x").write().orc(path))
        .hasMessageContainingAll("`x` holds \"-0.0\"", "plus(0)");
    assertThatThrownBy(() -> values("(1, 2)", "id, ID").write().parquet(path))
        .hasMessageContaining("cannot tell the columns `id` and `ID` apart");
    assertThat(Path.of(path)).doesNotExist();
  }

  @Test
  @Tag("once")
  void aLinkStaysAndItsFolderIsReplaced() throws IOException {
    spark.range(1).write().parquet(path);
    Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of(path));
    spark.range(2).write().overwrite().parquet(link.toString());
    assertThat(link).isSymbolicLink();
    assertThat(spark.read().parquet(path).count()).isEqualTo(2);
  }

  /** Hadoop's view of a local folder stands in for HDFS or an object store. */
  @Test
  void anotherOfHadoopsFileSystemsTakesEveryMode() {
    try (Spark own = Servers.connection().connect()) {
      String table = freshName().replace('_', '-');
      own.conf().set("fs.viewfs.mounttable." + table + ".link./data", folder.toUri().toString());
      String viewed = "viewfs://" + table + "/data/out";
      own.sql("select 1 v, '007' k").write().partitionBy("k").parquet(viewed);
      own.sql("select 2 v, '08' k").write().append().save(viewed);
      own.sql("select 3 v, '08' k").write().overwritePartitions().save(viewed);
      own.read().parquet(viewed).mutate("v", col("v").plus(10)).write().overwrite().save(viewed);
      assertThat(rows(own.read().parquet(viewed))).containsExactlyInAnyOrder("11 007", "13 08");
      assertThat(folder.toFile().list()).containsExactly("out");
    }
  }

  @Test
  void aFolderWithNoRowsKeepsItsColumnsAndPartitioning() {
    Table row = values("(1, '007')", "v, k");
    row.write().partitionBy("k").orc(path);
    row.head(0).write().overwrite().save(path);
    assertThat(spark.read().orc(path).collect()).isEqualTo(row.head(0).collect());
    row.write().overwritePartitions().save(path);
    assertThat(Path.of(path, "k=007")).isDirectoryContaining("glob:**.orc");
  }

  @Test
  @Tag("once")
  void filesThatSparkWouldPassOverAreAnError() throws IOException {
    Path hidden = Files.writeString(folder.resolve("_x.csv"), "a\n1\n");
    assertThatThrownBy(() -> spark.read().schema("a int").csv(hidden.toString()))
        .hasMessageContaining("begins with _");
    Files.writeString(Files.createDirectories(Path.of(path, "2026")).resolve("x.csv"), "a\n1\n");
    assertThatThrownBy(() -> spark.read().schema("a int").csv(path))
        .hasMessageContaining("all its files are in subfolders");
    assertThat(rows(spark.read().option("recursiveFileLookup", true).csv(path)))
        .containsExactly("1");
  }
}
