package dev.kindling.it.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.TableWriter;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** All the files of a folder of text must be readable with one set of options. */
@Tag("slow")
class TextFoldersIT extends PathTest {
  @Test
  void laterFilesAreWrittenAsTheFirstWere() {
    values("('\u00e9', date'2026-01-02', 1)", "s, d, p")
        .write()
        .option("encoding", "ISO-8859-1")
        .option("nullValue", "-")
        .option("sep", ";")
        .option("dateFormat", "dd/MM/yyyy")
        .partitionBy("p")
        .csv(path);
    Table more = values("('\u00fc', date'2026-03-04', 2), (null, null, 2)", "s, d, p");
    more.write().append().csv(path);
    more.write().overwritePartitions().save(path);
    assertThatThrownBy(
            () -> values("('-', date'2026-05-06', 3)", "s, d, p").write().append().csv(path))
        .hasMessageContaining("would read it back as null");
    assertThat(
            rows(
                spark
                    .read()
                    .option("encoding", "ISO-8859-1")
                    .option("nullValue", "-")
                    .option("sep", ";")
                    .option("dateFormat", "dd/MM/yyyy")
                    .schema("s string, d date")
                    .csv(path)))
        .containsExactlyInAnyOrder("\u00e9 2026-01-02 1", "\u00fc 2026-03-04 2", "null null 2");
  }

  @Test
  void onlyAnOverwriteChangesTheOptions() {
    Table row = values("(1, 'a')", "id, s");
    row.write().csv(path);
    assertThatThrownBy(() -> row.write().option("header", false).append().csv(path))
        .hasMessageContaining("was written with header \"true\"");
    assertThat(rows(spark.read().csv(path))).containsExactly("1 a");
    row.write().option("sep", ";").overwrite().csv(path);
    row.write().append().csv(path);
    assertThat(rows(spark.read().option("sep", ";").csv(path))).containsExactly("1 a", "1 a");
  }

  @Test
  void columnsAreMatchedByNameWithNoHeader() {
    values("('a', 'b')", "x, y").write().option("header", false).csv(path);
    values("('d', 'c')", "Y, x").write().append().csv(path);
    assertThatThrownBy(() -> values("('e')", "x").write().append().csv(path))
        .hasMessageContaining("missing: y");
    assertThat(rows(spark.read().option("header", false).csv(path)))
        .containsExactlyInAnyOrder("a b", "c d");
  }

  @Test
  void aPartitionThatIsWrittenByItsOwnPathFollowsTheOthers() {
    values("('a', string(null), 1)", "x, y, k")
        .write()
        .option("header", false)
        .option("nullValue", "-")
        .partitionBy("k")
        .csv(path);
    Table swapped = values("(string(null), 'b')", "y, x");
    swapped.write().append().csv(path + "/k=1");
    assertThatThrownBy(() -> swapped.write().csv(path + "/k=2"))
        .hasMessageContaining("theirs: x, y");
    swapped.select("x", "y").write().overwrite().csv(path + "/k=2");
    assertThat(rows(spark.read().option("header", false).csv(path)))
        .containsExactlyInAnyOrder("a - 1", "b - 1", "b - 2");
  }

  @Test
  void aFolderAboveFollowsItsPartitionsIfTheyAgree() {
    Table row = values("(1, 'a')", "id, s");
    row.write().option("sep", ";").csv(path + "/k=1");
    TableWriter above = values("(2, 'b', 1)", "id, s, k").write().append();
    above.csv(path);
    assertThat(rows(spark.read().option("sep", ";").csv(path)))
        .containsExactlyInAnyOrder("1 a 1", "2 b 1");
    row.write().csv(path + "/k=2");
    assertThatThrownBy(() -> above.csv(path)).hasMessageContaining("written apart");
  }

  @Test
  void aColumnWithNoNameCanBeAppendedTo() throws IOException {
    Files.writeString(Files.createDirectory(Path.of(path)).resolve("a.csv"), ",id\n0,7\n");
    spark.read().csv(path).write().append().csv(path);
    assertThat(rows(spark.read().csv(path))).containsExactly("0 7", "0 7");
    assertThat(rows(spark.read().schema("row int, id int").csv(path)))
        .containsExactly("0 7", "0 7");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          csv; nullValue; -999; -999;                                    read it back as null
          csv; nullValue; NaN;  double('nan');                           read it back as null
          csv; sep;       ||;   'a|';                                    start of the separator
          xml; rowTag;    r;    ' a';                                    trims it
          xml; rowTag;    r;    array(1, null);                          no null in one
          xml; rowTag;    r;    named_struct('%', slice(array(1), 1, 0)); no empty array
          xml; rowTag;    r;    array(map('_k', 1));                     begins with _
          xml; rowTag;    r;    array(array(1));                         which xml cannot hold
          """)
  void aValueThatWouldBeReadAsAnotherIsRefused(
      String format, String option, String setting, String value, String cause) {
    assumeTrue(!format.equals("xml") || isAtLeast("4.0"), "XML came in Spark 4");
    TableWriter writer = spark.sql("select " + value + " v, 1 id").write().format(format);
    assertThatThrownBy(() -> writer.option(option, setting).save(path)).hasMessageContaining(cause);
  }

  @Test
  void anXmlTableKeepsSpacesAndMicroseconds() {
    assumeTrue(isAtLeast("4.0"), "XML came in Spark 4");
    Table row =
        values(
            "(' a ', timestamp'2026-01-01 01:02:03.123456', array(1, 2), map('k', 1))",
            "s, t, a, m");
    String table = freshName();
    row.write().format("xml").option("rowTag", "r").table(table);
    assertThat(spark.table(table).collect()).isEqualTo(row.collect());
    spark.sql("drop table " + table);
  }

  @Test
  void aTablesPatternWithNoOffsetMeansOneZone() {
    Table row = values("(timestamp'2026-01-01 12:00:00Z', 1)", "t, id");
    String table = freshName();
    try (Spark tokyo = Servers.local().connect()) {
      tokyo.conf().set("spark.sql.session.timeZone", "Asia/Tokyo");
      tokyo
          .copyTo(row.collect())
          .write()
          .format("csv")
          .option("timestampFormat", "yyyy-MM-dd HH:mm:ss")
          .table(table);
    }
    assertThat(spark.table(table).collect()).isEqualTo(row.collect());
    spark.sql("drop table " + table);
  }

  @Test
  void anotherProgramsFolderGetsNoNote() throws IOException {
    Files.writeString(Files.createDirectory(Path.of(path)).resolve("a.csv"), "id;s\n1;a\n");
    values("(2, 'b')", "id, s").write().option("sep", ";").append().csv(path);
    assertThat(rows(spark.read().option("sep", ";").csv(path)))
        .containsExactlyInAnyOrder("1 a", "2 b");
    assertThat(Path.of(path, "_kindling_options")).doesNotExist();
  }

  @Test
  void anAppendFailsIfTheOptionsChangeWhileItRuns() throws Exception {
    Table row = values("(1, 'a')", "id, s");
    row.write().csv(path);
    String begun = folder.resolve("begun").toString();
    String go = folder.resolve("go").toString();
    Table waiting =
        row.apply(
            "id int, s string",
            (Frame frame) -> {
              Files.writeString(Path.of(begun), "");
              for (int i = 0; i < 600 && !Files.exists(Path.of(go)); i++) {
                Thread.sleep(50);
              }
              return frame;
            });
    CompletableFuture<?> append =
        CompletableFuture.supplyAsync(() -> waiting.write().append().csv(path));
    Observe.until("the append has begun", () -> Files.exists(Path.of(begun)));
    row.write().option("sep", ";").overwrite().csv(path);
    assertThat(Path.of(go).toFile().mkdir()).isTrue();
    assertThatThrownBy(append::join).hasMessageContaining("other options or columns meanwhile");
    assertThat(rows(spark.read().option("sep", ";").csv(path))).containsExactly("1 a");
  }
}
