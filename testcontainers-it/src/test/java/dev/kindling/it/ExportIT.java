package dev.kindling.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.Export;
import dev.kindling.FunctionException;
import dev.kindling.QueryException;
import dev.kindling.Table;
import dev.kindling.files.DataFiles;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.Shell;
import dev.kindling.it.support.SparkTest;
import dev.kindling.local.LocalSpark;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A spooled result is the one that the query gives directly, and leaves nothing behind. */
class ExportIT extends SparkTest {
  private final String schema = freshName();

  @BeforeEach
  void useOwnSchema() {
    spark.sql("create schema " + schema);
    spark.sql("use " + schema);
  }

  @AfterEach
  void nothingIsLeft() {
    List<String> left = rows(spark.sql("show tables"));
    spark.sql("use default");
    spark.sql("drop schema " + schema + " cascade");
    assertThat(left).isEmpty();
  }

  private static void assertSpoolsTheSame(Table table) {
    Frame direct = table.collect();
    List<Object> spooled = new ArrayList<>();
    try (Export export = table.export(true)) {
      assertThat(export.schema()).isEqualTo(direct.schema());
      assertThat(export.rows()).hasValue(direct.rowCount());
      for (Frame frame : export) {
        assertThat(frame.schema()).isEqualTo(direct.schema());
        spooled.addAll(frame.rows());
      }
    }
    assertThat(spooled).isEqualTo(direct.rows());
  }

  @Test
  @Tag("contract")
  void valuesNamesAndOrderAreKept() {
    assertSpoolsTheSame(
        spark.sql(
            """
            select id, -id id, id place, null `a b.c`, cast('ab' as char(4)) bytes, binary('a') bin,
              date'0001-01-01' + int(id) day, timestamp'1582-10-10 01:02:03.000004Z' at,
              timestamp_ntz'1969-12-31 23:59:59' wall, array(double('-0.0'), 0, double('NaN'))[pmod(id, 3)] x,
              cast(-id / 4 as decimal(30,2)) cost, interval '1-2' year to month months, interval 3 hours took,
              if(id = 1, null, array(named_struct('m', map('k', array(id, null))), null)) deep
            from range(0, 50, 1, 3) order by hash(place)"""));
  }

  @Test
  void theOrderOfVerbsIsKeptAndSoIsAnEmptyResult() {
    Table mixed = spark.sql("select id, id % 7 k from range(0, 100, 1, 3)").arrange("k");
    assertSpoolsTheSame(mixed);
    assertSpoolsTheSame(mixed.head(0));
  }

  @Test
  void aFunctionRunsOnceAndItsCountsArrive() {
    AtomicInteger calls = new AtomicInteger();
    Table table =
        spark
            .sql("select id from range(0, 10, 1, 1)")
            .apply(
                "s string",
                (rows, part) -> {
                  part.count("rows", rows.rowCount());
                  return Frame.row("s", "call " + calls.incrementAndGet());
                });
    try (Export export = table.export(true)) {
      assertThat(export).containsExactly(Frame.row("s", "call 1"));
      assertThat(export.counters()).containsEntry("rows", 10L);
    }
  }

  @Test
  void aFailingFunctionIsReportedAsSuch() {
    Table table =
        spark
            .range(3)
            .apply(
                "n int",
                rows -> {
                  throw new IllegalStateException("no fit");
                });
    assertThatThrownBy(() -> table.export(true))
        .isInstanceOf(FunctionException.class)
        .hasMessageContaining("no fit");
  }

  @Test
  void onlyWhatLooksLargeAndCanBeKeptIsSpooled() {
    String large = "select %s from range(0, 5000000, 1, 1) where id %% 5000000 = 0";
    String twins = "named_struct('a', 1, 'A', 2) s";
    try (Export small =
            spark.sql("select * from range(9000) a join range(9000) b using (id)").export();
        Export kept = spark.sql(large.formatted("id")).export();
        Export unfit = spark.sql(large.formatted(twins)).export()) {
      assertThat(small.rows()).isEmpty();
      assertThat(kept.rows()).hasValue(1);
      assertThat(unfit.rows()).isEmpty();
      assertThat(unfit.iterator().next().rowCount()).isOne();
    }
    assertThatThrownBy(() -> spark.sql("select " + twins).export(true))
        .isInstanceOf(QueryException.class)
        .hasMessageContaining("cast any column that Parquet cannot hold");
  }

  @Test
  void aSpoolThatAKilledClientLeftGoesAfterADay() {
    String name = "__kindling_spool_%d_" + "0".repeat(32);
    String recent = name.formatted(System.currentTimeMillis() / 1000 - 3600);
    spark.sql("create table " + name.formatted(1_700_000_000) + " (x int) using parquet");
    spark.sql("create table " + recent + " (x int) using parquet");
    spark.range(1).export(true).close();
    spark.sql("drop table " + recent);
  }

  @Test
  @Tag("slow")
  void aCommandThatIsStoppedDropsItsSpool(@TempDir Path folder, @TempDir Path cache)
      throws Exception {
    String script =
        "use " + schema + "; select id from range(0, 1000000000000, 1, 1) where hash(id) = 0";
    // With an empty cache the launcher stays to make its archive, and must hand the signal on.
    Process command =
        Shell.kindling("sql", script, "-o", folder.resolve("rows.csv"))
            .env("XDG_CACHE_HOME", cache)
            .start();
    try {
      while (rows(spark.sql("show tables")).isEmpty()) {
        assertThat(command.isAlive()).isTrue();
        Thread.sleep(200);
      }
      Thread.sleep(1000);
    } finally {
      command.toHandle().destroy();
    }
    assertThat(command.waitFor()).isNotZero();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  @Tag("soak")
  void aResultBeyondTheServersLimitComesInOrder(@TempDir Path folder) throws Exception {
    String query = "select id, repeat('x', int(id % 1000)) s from range(0, 200000, 1, 1)";
    try (LocalSpark server = Servers.builder().conf("spark.driver.maxResultSize", "64m").start()) {
      Path file = Files.writeString(folder.resolve("rows.arrow"), "old");
      Shell.Exit exit =
          Shell.kindling("sql", query, "-o", file).env("SPARK_REMOTE", server.url()).run();
      assertThat(exit.err()).contains("spark.driver.maxResultSize", "--spool");
      assertThat(file).hasContent("old");

      exit =
          Shell.kindling("sql", query, "-o", file, "--spool")
              .env("SPARK_REMOTE", server.url())
              .env("KINDLING_PROGRESS", true)
              .run();
      exit.ok();
      assertThat(exit.err()).contains("% read");
      assertThat(DataFiles.read(file).longs("id"))
          .isEqualTo(LongStream.range(0, 200_000).toArray());
    }
  }
}
