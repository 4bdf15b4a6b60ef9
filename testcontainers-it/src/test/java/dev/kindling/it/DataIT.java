package dev.kindling.it;

import static dev.kindling.Functions.col;
import static dev.kindling.Functions.length;
import static dev.kindling.Functions.lit;
import static dev.kindling.local.FrameAssert.assertFrame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.ArrowIpc;
import dev.kindling.Batches;
import dev.kindling.Catalog;
import dev.kindling.Csv;
import dev.kindling.QueryException;
import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.TableWriter;
import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import dev.kindling.udf.FrameFunction;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows on their way in and out: uploads, streams, files, tables and the catalog. */
class DataIT extends SparkTest {
  private static final Frame TRICKY =
      Frame.builder("id long, text string, at timestamp")
          .add(1, " spaces ", Instant.parse("2020-01-02T03:04:05.000006Z"))
          .add(2, "a \"quote\", a\\b\nline", null)
          .add(3, null, null)
          .add(4, "", null)
          .build();

  /** Uploads rows of a kilobyte each, and checks their number, order and content. */
  static void assertUploadsWhole(Spark spark, int rows) {
    Frame thousand = Frame.of(Column.of("pad", Collections.nCopies(1000, "x".repeat(1000))));
    Frame frame =
        Frame.concat(Collections.nCopies(rows / 1000, thousand))
            .with(Column.ofLongs("i", LongStream.range(0, rows).toArray()));
    Frame back = spark.copyTo(frame).select(col("i"), length(col("pad")).as("size")).collect();
    assertThat(Arrays.equals(back.longs("i"), frame.longs("i"))).as("all rows, in order").isTrue();
    assertThat(Arrays.stream(back.longs("size")).sum()).isEqualTo(1000L * rows);
  }

  @Test
  void anUploadOfManyBatchesPassesAnyMessageLimit() {
    assertUploadsWhole(spark, 10_000);
    assertUploadsWhole(spark, 140_000);
  }

  @Test
  void aStreamOfSeveralBatchesUploadsEveryRow() throws IOException {
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    try (Batches batches = spark.sql("select id from range(0, 3, 1, 3)").batches()) {
      ArrowIpc.write(batches, stream);
    }
    assertThat(rows(spark.copyTo(ArrowIpc.read(new ByteArrayInputStream(stream.toByteArray())))))
        .containsExactly("0", "1", "2");
    assertFrame(spark.copyTo(TRICKY.head(0)).collect()).isEqualTo(TRICKY.head(0));
  }

  @Test
  void closingBatchesCancelsTheQuery(@TempDir Path marks) throws Exception {
    Servers.singleJvm();
    FrameFunction sleeper = Observe.sleeper(marks);
    try (Batches batches =
        spark
            .sql("select id from range(0, 2, 1, 2)")
            .apply("id long", (f, part) -> part.partition() == 0 ? f : sleeper.apply(f))
            .batches()) {
      assertThat(batches.iterator().next().longs("id")).containsExactly(0);
      Observe.until("the second task runs", () -> Observe.marks(marks, "started") == 1);
    }
    Observe.until("it is stopped", () -> Observe.marks(marks, "stopped") == 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "json", "csv"})
  void filesKeepEveryValueAndAreNotReplacedUnasked(String format, @TempDir Path folder) {
    Servers.local();
    String path = folder.resolve("out").toString();
    TableWriter writer = spark.copyTo(TRICKY).write().format(format);
    Supplier<Table> read = () -> spark.read().schema(TRICKY.schema().toString()).load(format, path);
    writer.save(path);
    assertFrame(read.get().arrange("id").collect()).isEqualTo(TRICKY);
    assertThatThrownBy(() -> writer.save(path))
        .isInstanceOf(QueryException.class)
        .hasMessageContaining("PATH_ALREADY_EXISTS");
    writer.append().save(path);
    assertThat(read.get().count()).isEqualTo(8);
    writer.overwrite().save(path);
    assertThat(read.get().count()).isEqualTo(4);
  }

  @Test
  void optionsAndPartitionsReachTheFiles(@TempDir Path folder) throws IOException {
    Servers.local();
    String path = folder.resolve("out").toString();
    spark
        .range(4)
        .mutate("a.b", col("id").mod(2))
        .mutate("c", lit("007"))
        .write()
        .partitionBy("a.b")
        .option("sep", ";")
        .csv(path);
    assertThat(new File(path).list()).contains("a.b=0", "a.b=1");
    assertThat(rows(spark.read().option("SEP", ";").csv(path).arrange("id")))
        .containsExactly("0 007 0", "1 007 1", "2 007 0", "3 007 1");
    String bad = Files.writeString(folder.resolve("bad.csv"), "x\n1\nlots\n").toString();
    assertThatThrownBy(() -> spark.read().schema("x int").csv(bad).collect())
        .isInstanceOf(QueryException.class);
  }

  @Test
  void tablesAreWrittenListedAndNotReplacedUnasked() {
    String name = freshName();
    Catalog catalog = spark.catalog();
    assertThat(catalog.tableExists(name)).isFalse();
    spark.copyTo(TRICKY).write().table(name);
    try {
      assertThatThrownBy(() -> spark.range(1).write().table(name))
          .hasMessageContaining("ALREADY_EXISTS");
      spark.copyTo(TRICKY).relocate("text").write().append().table(name);
      String schema = catalog.currentCatalog() + "." + catalog.currentSchema();
      assertFrame(spark.table(schema + "." + name).collect())
          .ignoringRowOrder()
          .isEqualTo(Frame.concat(List.of(TRICKY, TRICKY)));
      assertThat(catalog.catalogs()).contains(catalog.currentCatalog());
      assertThat(catalog.schemas()).contains(catalog.currentSchema());
      assertThat(catalog.tables()).contains(name);
      assertThat(catalog.tables(schema)).contains(name);
      assertThat(catalog.columns(name)).isEqualTo(TRICKY.schema());
      assertThatThrownBy(() -> catalog.tables("default like 'x'; drop table " + name))
          .isInstanceOf(QueryException.class);
      spark.range(1).write().overwrite().table(name);
      assertThat(rows(spark.table(name))).containsExactly("0");
    } finally {
      spark.sql("drop table " + name);
    }
  }

  @Test
  void aCsvColumnThatStaysTextSaysWhichValueIsTheCause(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("costs.csv"), "item,cost\na,1\nb,(2)\nc,3\n");
    assertThat(
            Observe.stderr(
                () ->
                    assertThat(Csv.read(file).column("cost").values())
                        .containsExactly("1", "(2)", "3")))
        .contains("Column `cost` stays text, because of \"(2)\" on line 3")
        .doesNotContain("`item`");
  }

  @Test
  void settingsBelongToTheSession() {
    String key = "spark.sql.legacy.timeParserPolicy";
    Optional<String> before = spark.conf().get(key);
    spark.conf().set(key, "LEGACY");
    assertThat(spark.conf().get(key)).contains("LEGACY");
    assertThat(spark.conf().all()).containsEntry(key, "LEGACY");
    spark.conf().unset(key);
    assertThat(spark.conf().get(key)).isEqualTo(before);
    assertThat(spark.conf().get("no.such.key")).isEmpty();
  }

  @Test
  void oneHugeRowArrivesInPiecesOrTheLimitIsNamed() {
    try (Spark small = Spark.connect(Servers.local().url() + ";grpc_max_message_size=1000000")) {
      Table huge = small.sql("select repeat('x', 3000000 + int(id)) text from range(1)");
      if (isAtLeast("4.1")) {
        assertThat((String) value(huge)).hasSize(3_000_000);
      } else {
        assertThatThrownBy(huge::collect)
            .hasMessageContainingAll("1000000", "grpc_max_message_size");
      }
    }
  }
}
