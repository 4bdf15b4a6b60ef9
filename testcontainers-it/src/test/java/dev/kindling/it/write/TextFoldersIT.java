package dev.kindling.it.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.Table;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** All the files of a folder of text must be readable with one set of options. */
class TextFoldersIT extends SparkTest {
  @TempDir Path folder;
  private String path;

  @BeforeEach
  void choosePath() {
    Servers.local();
    path = folder.resolve("out").toString();
  }

  private Table values(String rows, String names) {
    return spark.sql("select * from values " + rows + " t(" + names + ")");
  }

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
