package dev.kindling.it.write;

import static dev.kindling.it.support.SparkTest.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.QueryException;
import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Servers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables of plain files, whose folders the driver swaps. */
@Tag("contract")
class FileTableWritesIT extends TableWritesContract {
  @Override
  Spark connect() {
    return Servers.local().connect();
  }

  @Override
  String format() {
    return "orc";
  }

  @Test
  void anOverwriteDropsThePartitionsThatItLacks() {
    createPartitioned();
    values("(4, 40, 'd')", "id, n, day").write().overwrite().table(name);
    assertThat(rows(spark.sql("show partitions " + name))).containsExactly("day=d");
  }

  @Test
  void anExternalTableKeepsItsFolderBucketsAndLengths(@TempDir Path folder) {
    spark.sql(
        "create table %s (id long, code varchar(3)) using parquet clustered by (id) into 2 buckets location '%s'"
            .formatted(name, folder.resolve("t")));
    values("(1, 'a'), (2, 'b')", "id, code").write().append().table(name);
    values("(3, 'c', true)", "id, code, extra").write().overwrite().table(name);
    assertThatThrownBy(
            () -> values("(4, 'long', true)", "id, code, extra").write().append().table(name))
        .isInstanceOf(QueryException.class);
    assertThat(rows(spark.sql("select * from " + name + " where id = 3")))
        .containsExactly("3 c true");
    assertThat(String.join("\n", rows(spark.sql("describe extended " + name))))
        .contains("Num Buckets 2", "EXTERNAL", "varchar(3)");
    assertThat(rows(spark.read().parquet(folder.resolve("t").toString())))
        .containsExactly("3 c true");
    assertThat(folder.toFile().list()).containsExactly("t");
  }

  @Test
  void aPartitionKeptElsewhereGetsItsRows(@TempDir Path folder) {
    createPartitioned();
    spark.sql(
        "alter table %s add partition (day = 'e') location '%s'"
            .formatted(name, folder.resolve("e")));
    values("(5, 50, 'e')", "id, n, day").write().append().table(name);
    assertThat(stored()).contains("5 50 e").hasSize(4);
  }

  @Test
  @Tag("once")
  void firstAppendsThatRunAtOnceAllCount() {
    List<CompletableFuture<Void>> writes =
        IntStream.range(0, 4)
            .mapToObj(
                i ->
                    CompletableFuture.runAsync(
                        () -> {
                          try (Spark own = connect()) {
                            own.range(100L * i, 100L * i + 100, 1).write().append().table(name);
                          }
                        },
                        work -> new Thread(work).start()))
            .toList();
    writes.forEach(CompletableFuture::join);
    assertThat(rows(spark.sql("select count(1), count(distinct id) from " + name)))
        .containsExactly("400 400");
  }

  @Test
  void anUpsertSaysWhatItNeeds() {
    createPartitioned();
    assertThatThrownBy(() -> values("(1, 1, 'a')", "id, n, day").write().upsert("id").table(name))
        .hasMessageContainingAll(
            "is orc, which cannot update rows", "Delta or Iceberg", "overwritePartitions()");
  }

  @Test
  void aTemporaryViewOfTheSameNameIsNotInTheWay() {
    spark.range(5).createView(name);
    spark.table(name).write().table(name);
    spark.table(name).write().append().table(name);
    spark.sql("drop view " + name);
    assertThat(spark.table(name).count()).isEqualTo(10);
  }

  @Test
  @Tag("once")
  void aCsvTableOfSparksDefaultsRefusesWhatItWouldChange() {
    spark.sql("create table " + name + " (id int, text string) using csv");
    values("(1, ' a ')", "id, text").write().append().table(name);
    assertThatThrownBy(() -> values("(2, 'a\\nb')", "id, text").write().append().table(name))
        .hasMessageContaining("line break");
    assertThatThrownBy(() -> values("(2, '')", "id, text").write().append().table(name))
        .hasMessageContaining("back as null");
    assertThatThrownBy(
            () -> values("(2, 'b')", "id, text").write().option("sep", ";").append().table(name))
        .hasMessageContaining("read with its own options");
    assertThat(stored()).containsExactly("1  a ");
  }

  @Test
  void cachesViewsAndEarlierTablesSeeEachWrite() {
    spark.range(1).write().table(name);
    Table earlier = spark.table(name);
    earlier.createView("seen");
    spark.sql("cache table " + name);
    spark.range(1, 2, 1).write().append().table(name);
    assertThat(List.of(earlier.count(), spark.table("seen").count(), spark.table(name).count()))
        .containsOnly(2L);
    spark.sql("select id + 10 id from seen").write().overwrite().table(name);
    assertThat(stored()).containsExactly("10", "11");
    assertThat(rows(spark.table("seen"))).containsExactlyInAnyOrder("10", "11");
    assertThat(rows(earlier)).containsExactlyInAnyOrder("10", "11");
  }

  @Test
  @Tag("once")
  void anOverwriteFromItselfKeepsWhatAnotherSessionAdded() {
    spark.range(1).write().table(name);
    spark.table(name).createView("seen");
    try (Spark other = connect()) {
      other.range(1, 2, 1).write().append().table(name);
      spark.table(name).write().overwrite().table(name);
      other.range(2, 3, 1).write().append().table(name);
      spark.table("seen").write().overwrite().table(name);
    }
    assertThat(stored()).containsExactly("0", "1", "2");
  }

  @Test
  void anOverwriteThatIsOvertakenFailsOnlyIfItReadTheTable(@TempDir Path marks) throws Exception {

    spark.range(1).write().table(name);
    assertThatThrownBy(overtaken(spark.table(name), marks.resolve("a"))::join)
        .hasMessageContaining("that change would be lost");
    assertThat(stored()).containsExactly("0", "7");
    overtaken(spark.sql("select 3L id"), marks.resolve("b")).join();
    assertThat(stored()).containsExactly("3");
  }

  /** Overwrites the table with these rows, and appends to it while that is under way. */
  private CompletableFuture<?> overtaken(Table rows, Path marks) throws Exception {
    String folder = Files.createDirectory(marks).toString();
    Table waiting =
        rows.apply(
            "id long",
            f -> {
              Observe.mark(folder, "started");
              while (!Files.exists(Path.of(folder, "go"))) {
                Thread.sleep(20);
              }
              return f;
            });
    CompletableFuture<?> write =
        CompletableFuture.runAsync(() -> waiting.write().overwrite().table(name));
    Observe.until("the function runs", () -> Observe.marks(marks, "started") > 0);
    spark.sql("select 7L id").write().append().table(name);
    Files.createFile(marks.resolve("go"));
    return write;
  }

  @Test
  @Tag("once")
  void aTextTablesOwnOptionsAreNotAllowedToLoseValues() {
    spark.sql(
        "create table "
            + name
            + " (at timestamp, text string) using csv options (encoding 'ISO-8859-1', timestampFormat 'yyyy-MM-dd HH:mm')");
    values("(timestamp'2026-01-01 10:11:00', '\u00fc')", "at, text").write().append().table(name);
    assertThatThrownBy(
            () ->
                values("(timestamp'2026-01-01 10:11:12', 'a')", "at, text")
                    .write()
                    .append()
                    .table(name))
        .hasMessageContaining("timestampFormat leaves part of it out");
    assertThatThrownBy(() -> values("(null, '\u0142')", "at, text").write().append().table(name))
        .hasMessageContaining("ISO-8859-1");
    assertThat(stored()).containsExactly("2026-01-01T10:11:00Z \u00fc");
  }

  @Test
  void textIsNotCutToFitItsColumn() {
    spark.sql("create table " + name + " (id int, code varchar(3)) using parquet");
    assertThatThrownBy(() -> values("(1, 'ab  ')", "id, code").write().append().table(name))
        .hasMessageContaining("`code` is varchar(3) in the target, which cannot hold \"ab  \"");
    values("(1, 'ab ')", "id, code").write().append().table(name);
    assertThat(stored()).containsExactly("1 ab ");
  }
}
