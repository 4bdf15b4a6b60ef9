package dev.kindling.it.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.TableWriter;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Folders that several writes or programs have filled, of which Spark would see only part. */
@Tag("slow")
class MixedFoldersIT extends SparkTest {
  @TempDir Path folder;
  private String path;

  @BeforeEach
  void choosePath() {
    Servers.local();
    path = folder.toString();
  }

  @Test
  void filesBesidePartitionsAreAnErrorIfTheyAreData() throws IOException {
    spark.sql("select 2 id").write().json(path + "/day=2");
    Files.writeString(folder.resolve("README.md"), "Orders");
    assertThat(rows(spark.read().schema("id int").json(path))).containsExactly("2 2");
    Files.writeString(folder.resolve("more.json"), "{\"id\":1}");
    assertThatThrownBy(() -> spark.read().schema("id int").json(path))
        .hasMessageContaining("files beside its partitions");
  }

  @Test
  void anOverwriteDeletesNoFolderThatIsNoPartition() {
    spark.range(2).write().parquet(path + "/other");
    assertThatThrownBy(() -> spark.range(1).write().overwrite().parquet(path))
        .hasMessageContaining("subfolders that are no partitions");
    assertThatThrownBy(
            () -> spark.range(1).write().option("path", path).overwrite().table(freshName()))
        .hasMessageContaining("holds files");
    assertThat(spark.read().parquet(path + "/other").count()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"true, ''", "true, p", "false, ''", "false, p"})
  void anOverwriteDeletesNoFileThatIsNoData(boolean driver, String partition) throws IOException {
    try (Spark own = Servers.local().connect()) {
      Table row =
          (driver ? own : CopiedWritesIT.withoutDriverTasks(own)).sql("select 1 id, 1.5D p");
      TableWriter writer = row.write().overwrite();
      (partition.isEmpty() ? writer : writer.partitionBy(partition)).parquet(path);
      writer.parquet(path);
      Path notes = Files.writeString(folder.resolve("plan.xlsx"), "mine");
      assertThatThrownBy(() -> writer.parquet(path))
          .hasMessageContaining("holds the file plan.xlsx");
      assertThatThrownBy(() -> writer.option("path", path).table(freshName()))
          .hasMessageContaining("holds files");
      assertThat(notes).hasContent("mine");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"k=1/sub/plan.docx", "k=1/readme.txt", "k=1/.git/HEAD"})
  void noOverwriteDeletesWhatLiesInsideAPartition(String name) throws IOException {
    TableWriter writer = spark.sql("select 1 id, 1 k").write().partitionBy("k");
    writer.parquet(path);
    Path stray = folder.resolve(name);
    Files.createDirectories(stray.getParent());
    Files.writeString(stray, "mine");
    assertThatThrownBy(() -> writer.overwrite().parquet(path))
        .hasMessageContaining("is no part of the data");
    assertThatThrownBy(() -> writer.overwritePartitions().parquet(path))
        .hasMessageContaining("is no part of the data");
    spark.sql("select 2 id, 2 k").write().overwritePartitions().parquet(path);
    assertThat(stray).hasContent("mine");
  }

  @Test
  void anOverwriteOfATableDeletesNoSubfolder() {
    String table = freshName();
    spark.range(1).write().option("path", path).table(table);
    spark.range(2).write().parquet(path + "/other");
    assertThatThrownBy(() -> spark.range(3).write().overwrite().table(table))
        .hasMessageContaining("other is no part of the data");
    try (Spark own = CopiedWritesIT.withoutDriverTasks(Servers.local().connect())) {
      String qualified = value(spark.sql("select current_database()")) + "." + table;
      assertThatThrownBy(() -> own.range(3).write().overwrite().table(qualified))
          .hasMessageContaining("subfolders that are no partitions");
    }
    assertThat(spark.table(table).count()).isEqualTo(1);
    spark.sql("drop table " + table);
    assertThat(spark.read().parquet(path + "/other").count()).isEqualTo(2);
  }

  @Test
  void aWriteToAFolderAboveOrBelowKeepsThePartitionsTypes() {
    spark.sql("select 1 id, '007' z").write().partitionBy("z").parquet(path + "/a/y=1");
    spark.sql("select 1 id, 1 y, '007' z").write().partitionBy("y", "z").parquet(path + "/b");
    Table number = spark.sql("select 2 id, 7 z, 1 y");
    assertThatThrownBy(() -> number.write().overwritePartitions().parquet(path + "/a"))
        .hasMessageContaining("`z` is string in the target");
    assertThatThrownBy(
            () -> number.drop("y").write().overwritePartitions().parquet(path + "/b/y=1"))
        .hasMessageContaining("`z` is string in the target");
    spark.sql("select 2 id, '7' z, 1 y").write().overwritePartitions().parquet(path + "/a");
    assertThat(rows(spark.read().parquet(path + "/a")))
        .containsExactlyInAnyOrder("1 1 007", "2 1 7");
  }

  @Test
  void foldersWhosePartitionsDifferInTypeNeedASchema() {
    spark.sql("select 1 id, 7 zip").write().partitionBy("zip").parquet(path + "/y=1");
    spark.sql("select 2 id, '007' zip").write().partitionBy("zip").parquet(path + "/y=2");
    assertThatThrownBy(() -> spark.read().parquet(path))
        .hasMessageContainingAll("zip int", "zip string");
    assertThat(rows(spark.read().schema("id int, zip string").parquet(path)))
        .containsExactlyInAnyOrder("1 1 7", "2 2 007");
  }

  @Test
  void aRewriteLosesNoColumnThatOnlySomeFilesHave() {
    spark.sql("select 1 id").write().parquet(path + "/d=1");
    spark.sql("select 2 id, 'keep' extra").write().parquet(path + "/d=2");
    Table first = spark.read().parquet(path);
    assertThatThrownBy(() -> first.write().overwrite().parquet(path))
        .hasMessageContainingAll("extra string", "mergeSchema");
    assertThatThrownBy(() -> first.write().overwritePartitions().parquet(path))
        .hasMessageContaining("extra string");
    spark.read().option("mergeSchema", true).parquet(path).write().overwrite().parquet(path);
    assertThat(rows(spark.read().parquet(path))).containsExactlyInAnyOrder("1 null 1", "2 keep 2");
  }

  @Test
  void partitionsKeepTheirTypesInAFolderAboveAndInATablesFolder() {
    Table row = spark.sql("select 1 id, '007' zip");
    row.write().partitionBy("zip").parquet(path + "/all/y=2026");
    assertThat(rows(spark.read().parquet(path + "/all"))).containsExactly("1 2026 007");
    String table = freshName();
    row.write().partitionBy("zip").option("path", path + "/table").table(table);
    row.write().overwrite().table(table);
    spark.sql("drop table " + table);
    assertThat(rows(spark.read().parquet(path + "/table"))).containsExactly("1 007");
  }

  @Test
  void noPartitionGetsANameThatSparkPassesOver() {
    assertThatThrownBy(
            () -> spark.sql("select 1 id, 'a._COPYING_' p").write().partitionBy("p").parquet(path))
        .hasMessageContaining("no folder with that ending");
    assertThatThrownBy(
            () -> spark.sql("select 1 id, 'a' `.pred`").write().partitionBy(".pred").parquet(path))
        .hasMessageContaining("begins with a dot");
  }

  @Test
  void anAppendToJsonSpellsItsFieldsAsTheFolderDoes() {
    spark.sql("select 1 id").write().json(path);
    spark.sql("select 2 ID").write().append().json(path);
    assertThat(rows(spark.read().schema("id int").json(path))).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void aColumnOfBothAFileAndItsFolderIsNamed() throws IOException {
    Files.writeString(
        Files.createDirectory(folder.resolve("zip=7")).resolve("a.csv"), "id,zip\n1,007\n");
    assertThatThrownBy(() -> spark.read().csv(path))
        .hasMessageContaining("`zip` is in the name of a folder too");
    assertThat(rows(spark.read().option("recursiveFileLookup", true).csv(path)))
        .containsExactly("1 007");
  }
}
