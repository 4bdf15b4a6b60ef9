package dev.kindling.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.Table;
import dev.kindling.files.DataFiles;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Checkout;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.Shell;
import dev.kindling.it.support.SparkTest;
import dev.kindling.testing.Installed;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Local files beside the real Spark and the real pyarrow. */
class FilesIT extends SparkTest {
  private static final String ALL_TYPES =
      """
      select id, id % 2 = 0 b, tinyint(id) i8, float(id / 3) f, id / 7 d, repeat('\u00e9', id) s, binary('a') bin,
        date'1999-12-31' + int(id) day, timestamp'2026-03-14 01:02:03.000004Z' at, timestamp_ntz'1969-12-31 23:59:59' wall,
        cast(-id / 4 as decimal(9,2)) cost, if(id = 1, null, array(named_struct('m', map('k', array(id, null))), null)) deep
      from range(0, 3, 1, 1)""";

  private static final String COMPARE =
      """
      import sys, json, pyarrow.csv, pyarrow.feather, pyarrow.json, pyarrow.parquet
      truth = pyarrow.feather.read_table("a.feather")
      parquet = pyarrow.parquet.read_table("a.parquet", page_checksum_verification=True)
      assert parquet.equals(truth), (parquet, truth)
      flat = truth.select(["id", "b", "d", "s", "day", "at"])
      options = pyarrow.csv.ConvertOptions(column_types=flat.schema, include_columns=flat.column_names)
      assert pyarrow.csv.read_csv("a.csv.gz", convert_options=options).equals(flat)
      assert pyarrow.csv.read_csv("a.tsv", parse_options=pyarrow.csv.ParseOptions(delimiter="\\t"), convert_options=options).equals(flat)
      assert pyarrow.json.read_json("a.jsonl").select(["id", "b", "d", "s"]).equals(truth.select(["id", "b", "d", "s"]))
      print(json.dumps(parquet.select(["id", "cost", "took", "deep"]).to_pylist()[2], default=str))
      """;

  private final String name = freshName();

  @TempDir Path folder;

  @AfterEach
  void drop() {
    spark.sql("drop table if exists " + name);
  }

  @Test
  void pyarrowReadsBackWhatWeWrite() throws Exception {
    String python = Installed.python("pyarrow");
    Frame rows =
        spark.sql("select *, make_dt_interval(id) took from (" + ALL_TYPES + ")").collect();
    for (String file : List.of("a.feather", "a.parquet", "a.csv.gz", "a.tsv", "a.jsonl")) {
      DataFiles.write(rows, folder.resolve(file));
    }
    assertThat(Shell.of(python, "-c", COMPARE).in(folder).run().ok().strip())
        .isEqualTo(
            """
            {"id": 2, "cost": "-0.50", "took": "2 days, 0:00:00", "deep": [{"m": [["k", [2, null]]]}, null]}""");
  }

  @Test
  void sparkAndWeReadEachOthersParquet() throws Exception {
    Servers.local();
    Frame rows = spark.sql(ALL_TYPES).collect();
    DataFiles.write(rows, folder.resolve("ours.parquet"));
    assertThat(spark.read().parquet(folder.resolve("ours.parquet").toString()).collect())
        .isEqualTo(rows);
    spark.sql(ALL_TYPES).write().parquet(folder.resolve("sparks").toString());
    try (Stream<Path> files = Files.list(folder.resolve("sparks"))) {
      Path part =
          files.filter(file -> file.toString().endsWith(".parquet")).findFirst().orElseThrow();
      assertThat(DataFiles.read(part)).isEqualTo(rows);
    }
  }

  /** 400 rows with 100 kB each, which is more than copyTo sends as one frame. */
  private static List<Frame> manyFrames() {
    return IntStream.range(0, 400)
        .mapToObj(
            id ->
                Frame.row(
                    "id",
                    id,
                    "filler",
                    "x".repeat(100_000),
                    "items",
                    List.of(LocalDate.of(1, 1, 1).plusDays(id))))
        .toList();
  }

  @Test
  void framesThatAreUploadedAsTheyComeKeepTheirValuesAndOrder() {
    List<Frame> frames = manyFrames();
    Table table = spark.copyTo(frames.get(0).schema(), frames);
    assertThat(table.select("id", "items").collect())
        .isEqualTo(Frame.concat(frames).drop("filler"));
    assertThat(rows(table.select("id").head(2))).containsExactly("0", "1");
  }

  @Test
  @Tag("soak")
  void aFunctionCanReadAndWriteFiles() {
    Frame rows =
        spark
            .range(0, 1, 1)
            .apply(
                "id long",
                frame -> {
                  Path file = Files.createTempFile("rows", ".parquet");
                  try {
                    DataFiles.write(frame, file);
                    return DataFiles.read(file);
                  } finally {
                    Files.delete(file);
                  }
                })
            .collect();
    assertThat(rows).isEqualTo(Frame.row("id", 0L));
  }

  @Test
  @Tag("soak")
  void theCommandWritesAWorkbookAndUploadsIt() throws Exception {
    Path file = folder.resolve("a.xlsx");
    Shell.kindling("sql", "select '=1+1' note, '007' code, date'2026-03-14' day", "-o", file)
        .run()
        .ok();
    Shell.kindling("upload", file, name).run().ok();
    assertThat(spark.table(name).collect())
        .isEqualTo(Frame.row("note", "=1+1", "code", "007", "day", LocalDate.of(2026, 3, 14)));
  }

  @Test
  @Tag("soak")
  void aCompressedFeatherFileWithAnUntypedColumnIsUploaded() throws Exception {
    Path file = Checkout.ROOT.resolve("files/src/test/resources/samples/pandas.feather");
    Shell.kindling("upload", file, name).run().ok();
    assertThat(spark.table(name).drop("none").arrange("u8").collect())
        .isEqualTo(DataFiles.read(file).drop("none"));
  }

  @Test
  @Tag("soak")
  void aBadLastRowOfALargeFileLeavesTheTable() throws Exception {
    spark.sql("select 1 id, 'a' filler").write().table(name);
    String row = "2," + "x".repeat(10_000) + "\n";
    Path file =
        Files.writeString(folder.resolve("a.csv"), "id,filler\n" + row.repeat(5000) + "2.5,b\n");
    Shell.Exit exit = Shell.kindling("upload", file, name, "--append").run();
    assertThat(exit.err()).contains("line 5002, column `id`: 2.5 does not fit int");
    assertThat(rows(spark.table(name))).containsExactly("1 a");
  }

  /** {@code -Dit.fileMegabytes=2048} runs it at the size that the manual names. */
  @ParameterizedTest
  @ValueSource(strings = {"csv", "parquet"})
  @Tag("soak")
  @Timeout(1200)
  void aFileLargerThanTheHeapGoesOutAndBackIn(String ending) throws Exception {
    int megabytes = Integer.getInteger("it.fileMegabytes", 160);
    String heap = "-Xmx" + Math.min(256, megabytes * 4 / 5) + "m";
    String query =
        "select id, id / 7 x, concat(sha2(string(id), 512), sha2(string(-id), 512)) s from range(0, %d, 1, %d)"
            .formatted(megabytes * 4000L, megabytes / 8);
    Path file = folder.resolve("large." + ending);
    Shell.kindling("sql", query, "-o", file).env("KINDLING_JAVA_OPTS", heap).run().ok();
    assertThat(Files.size(file)).isGreaterThan(megabytes * 1_000_000L);
    Shell.Exit upload =
        Shell.kindling("upload", file, name)
            .env("KINDLING_JAVA_OPTS", heap)
            .env("KINDLING_PROGRESS", true)
            .run();
    upload.ok();
    assertThat(upload.err()).contains("% read");
    String summary = "select count(*), bit_xor(xxhash64(*)) from ";
    assertThat(rows(spark.sql(summary + name)))
        .isEqualTo(rows(spark.sql(summary + "(" + query + ")")));
  }
}
