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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Folders that several writes or programs have filled, of which Spark would see only part. */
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
