package dev.kindling.it;

import static dev.kindling.Functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kindling.FunctionException;
import dev.kindling.FunctionLog;
import dev.kindling.Query;
import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.Udf;
import dev.kindling.WriteResult;
import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Servers;
import dev.kindling.udf.FrameFunction;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.NOPLogger;

/** What functions print, warn of and count reaches the client, once, whatever Spark repeats. */
@Timeout(180)
class FunctionLogIT {
  private static final Logger LOG = LoggerFactory.getLogger("acme.Model");
  private static final List<FunctionLog> HEARD = new CopyOnWriteArrayList<>();

  /** Its line differs in each run, as one with a time in it would. */
  private static final FrameFunction.WithPart TALKER =
      (f, part) -> {
        System.out.println("at " + System.nanoTime());
        part.count("rows", f.rowCount());
        return f;
      };

  @SuppressWarnings("NonFinalStaticField")
  private static Spark spark;

  @BeforeAll
  static void connect() {
    spark = Servers.connection().onFunctionLog(HEARD::add).connect();
  }

  @AfterAll
  static void disconnect() {
    spark.close();
  }

  @BeforeEach
  void forget() {
    HEARD.clear();
  }

  /** The numbers below 12, in three partitions, with a key of four values. */
  private static Table numbers() {
    return spark.sql("select id, id % 4 k from range(0, 12, 1, 3)");
  }

  private static Table talkingGroups() {
    return numbers().groupBy("k").apply("id long, k long", TALKER);
  }

  private static List<String> lines() {
    return HEARD.stream().map(FunctionLog::toString).toList();
  }

  private static Map<String, Long> counters(Table table) {
    try (Query query = table.start()) {
      query.collect();
      return query.counters();
    }
  }

  private static void assertEachGroupOnce(Table table) {
    assertThat(counters(table)).isEqualTo(Map.of("rows", 12L));
    assertThat(HEARD)
        .extracting(FunctionLog::part)
        .containsExactlyInAnyOrder("group k = 0", "group k = 1", "group k = 2", "group k = 3");
  }

  @Test
  @Tag("contract")
  void everyWayOfSpeakingArrivesWithItsGroup() {
    spark
        .range(1)
        .groupBy("id")
        .apply(
            "id long",
            (f, part) -> {
              System.out.println("out");
              System.err.println("err");
              LOG.info("fitted {} of {} in {} s", 1, 2, 0.5);
              LOG.debug("hidden");
              LOG.atWarn().log("fluent {}", true);
              java.util.logging.Logger.getLogger("acme.Old").warning("old");
              part.warn("few rows");
              return f;
            })
        .collect();
    assertThat(lines())
        .containsExactly(
            "[group id = 0] out",
            "[group id = 0] err",
            "[group id = 0] INFO acme.Model: fitted 1 of 2 in 0.5 s",
            "[group id = 0] WARN acme.Model: fluent true",
            "[group id = 0] WARNING acme.Old: old",
            "[group id = 0] warning: few rows");
  }

  @Test
  void aLoggerOfAClientThatHasNoProviderIsHeard() {
    Logger nowhere = NOPLogger.NOP_LOGGER;
    spark
        .sql("select 1 x")
        .apply(
            "x int",
            f -> {
              nowhere.info("still here");
              return f;
            })
        .collect();
    assertThat(lines()).containsExactly("[partition 0] INFO function: still here");
  }

  @Test
  void linesGoToStderrUnlessThereIsAListener() {
    try (Spark plain = Servers.connection().connect()) {
      Table table =
          plain
              .sql("select 1 x")
              .apply(
                  "x int",
                  f -> {
                    System.out.println("red \033[31m");
                    return f;
                  });
      assertThat(Observe.stderr(table::collect)).contains("[partition 0] red \\u001b[31m\n");
    }
  }

  @Test
  @Tag("contract")
  void aFailedTasksLinesComeBeforeItsErrorAndAreNotInIt() {
    Table failing =
        spark
            .sql("select 1 x")
            .apply(
                "x int",
                f -> {
                  LOG.error("giving up", new IllegalStateException("singular"));
                  throw new ArithmeticException("no fit");
                });
    assertThatThrownBy(failing::collect)
        .isInstanceOf(FunctionException.class)
        .hasMessageNotContaining("giving up");
    assertThat(lines())
        .containsOnlyOnce("[partition 0] ERROR acme.Model: giving up")
        .contains("[partition 0] java.lang.IllegalStateException: singular");
  }

  @Test
  @Tag("contract")
  void aSortsSamplingPassRepeatsNothing() {
    assertThat(counters(numbers().apply("id long, k long", TALKER).arrange("id")))
        .isEqualTo(Map.of("rows", 12L));
    assertThat(HEARD)
        .extracting(FunctionLog::part)
        .containsExactlyInAnyOrder("partition 0", "partition 1", "partition 2");
  }

  @Test
  void aLargePartitionThatASortSamplesTwiceCountsOnce() {
    Table skewed =
        spark
            .sql("select id from range(0, 8, 1, 8)")
            .apply(
                "id long",
                (f, part) -> {
                  long id = f.longs("id")[0];
                  System.out.println("id " + id);
                  part.count("ids", id);
                  return Frame.of(
                      Column.ofLongs("id", LongStream.range(0, id == 7 ? 50_000 : 1).toArray()));
                });
    assertThat(counters(skewed.arrange("id"))).isEqualTo(Map.of("ids", 28L));
    assertThat(HEARD).extracting(FunctionLog::text).hasSize(8).doesNotHaveDuplicates();
  }

  @Test
  void aTableJoinedToItselfCountsOnce() {
    Table table = talkingGroups();
    assertEachGroupOnce(table.innerJoin(table.filter(col("k").gt(0)), "id"));
  }

  @Test
  void partitionsInAUnionWithThemselvesCountOnce() {
    Table table = numbers().apply("id long, k long", TALKER);
    assertThat(counters(table.unionAll(table))).isEqualTo(Map.of("rows", 12L));
  }

  private static Table joinedWithoutKeys(Table table) {
    table.createView("unkeyed");
    return spark.sql(
        "select /*+ shuffle_replicate_nl(u) */ * from unkeyed u, range(0, 2, 1, 2) r(n)");
  }

  @Test
  void groupsUnderAJoinWithoutKeysCountOnce() {
    assertEachGroupOnce(joinedWithoutKeys(talkingGroups()));
  }

  @Test
  void partitionsUnderAJoinWithoutKeysAreRefusedRatherThanMultiplied() {
    Table table = joinedWithoutKeys(numbers().apply("id long, k long", TALKER));
    assertThatThrownBy(() -> counters(table)).hasMessageContaining("they cannot be exact");
  }

  @Test
  void cachedPartitionsUnderAJoinWithoutKeysCountOnce() {
    Table cached = numbers().apply("id long, k long", TALKER).cache();
    assertThat(counters(joinedWithoutKeys(cached))).isEqualTo(Map.of("rows", 12L));
    cached.uncache();
  }

  @Test
  @Tag("contract")
  void aViewThatAnEarlierConnectionLeftInTheSessionIsHeard() {
    String url = Servers.local().url() + ";session_id=" + UUID.randomUUID();
    try (Spark earlier = Spark.connect(url)) {
      assertThat(counters(earlier.range(1))).isEmpty();
      earlier.range(2).apply("id long", TALKER).createView("left_behind");
    }
    try (Spark later = Spark.builder().remote(url).onFunctionLog(HEARD::add).connect()) {
      assertThat(counters(later.table("left_behind"))).isEqualTo(Map.of("rows", 2L));
      assertThat(HEARD).isNotEmpty();
    }
  }

  @Test
  void oneFunctionInTwoStepsCountsInEach() {
    assertThat(counters(talkingGroups().apply("id long, k long", TALKER)))
        .isEqualTo(Map.of("rows", 24L));
  }

  @Test
  void theTrialRunIsSilent() {
    assertEachGroupOnce(numbers().groupBy("k").apply(TALKER));
  }

  @Test
  void aFunctionInAViewReportsToTheQueryThatReadsIt() {
    talkingGroups().createView("talking");
    assertEachGroupOnce(spark.sql("select * from talking union all select * from talking"));
  }

  @Test
  @Tag("contract")
  void aWriteIsHeardAndCounted(@TempDir Path folder) {
    Servers.local();
    WriteResult result = talkingGroups().arrange("id").write().parquet(folder + "/rows");
    assertThat(result.counters()).isEqualTo(Map.of("rows", 12L));
    assertThat(HEARD).hasSize(4);
  }

  @Test
  void twoQueriesAtOnceOnOneTableEachGetTheirOwn() {
    Table table = talkingGroups();
    try (Query first = table.start();
        Query second = table.start()) {
      for (Query query : List.of(second, first)) {
        query.collect();
        assertThat(query.counters()).isEqualTo(Map.of("rows", 12L));
        assertThat(query.log()).hasSize(4).allMatch(line -> line.queryId().equals(query.id()));
      }
    }
  }

  record Id(long id) {}

  @Test
  void aFunctionOfRecordsIsHeard() {
    Table table =
        numbers()
            .groupBy("k")
            .applyRecords(
                Id.class,
                Id.class,
                (rows, part) -> {
                  part.warn("checked");
                  part.count("rows", rows.size());
                  return rows;
                });
    assertEachGroupOnce(table);
  }

  private static Udf echo() {
    return Udf.of(
        "x long",
        "long",
        (Long x) -> {
          System.out.println("saw " + x);
          return x;
        });
  }

  @Test
  void aScalarFunctionIsHeardOnceForEachRow() {
    spark
        .sql("select id from range(0, 2, 1, 2)")
        .mutate("x", echo().call(col("id")))
        .filter(col("x").ge(0))
        .arrange("x")
        .collect();
    assertThat(lines()).containsExactlyInAnyOrder("[partition 0] saw 0", "[partition 1] saw 1");
  }

  @Test
  @Tag("contract")
  void aScalarFunctionThatTheDriverComputesIsHeard() {
    spark
        .copyTo(Frame.of(Column.ofLongs("id", 4, 4)))
        .mutate("x", echo().call(col("id")))
        .collect();
    assertThat(lines()).containsExactly("[driver] saw 4", "[driver] saw 4");
  }

  @Test
  void aTasksLinesArriveWhileAnotherStillRuns(@TempDir Path marks) throws Exception {
    Servers.local();
    String go = marks.resolve("go").toString();
    Table table =
        spark
            .sql("select id from range(0, 2, 1, 2)")
            .apply(
                "id long",
                (f, part) -> {
                  System.out.println("hello");
                  while (part.partition() == 1 && !new File(go).exists()) {
                    Thread.sleep(20);
                  }
                  return f;
                });
    try (Query query = table.start()) {
      Observe.until("the first task is heard", () -> !HEARD.isEmpty());
      assertThat(lines()).containsExactly("[partition 0] hello");
      Files.createFile(Path.of(go));
      assertThat(query.collect().rowCount()).isEqualTo(2);
    }
  }

  @Test
  @Tag("contract")
  void aRetriedTaskCountsOnce(@TempDir Path marks) {
    assumeTrue(!Servers.MASTER.matches("local\\[\\d+]"), "needs a master that retries tasks");
    String once = marks.resolve("failed").toString();
    assertEachGroupOnce(
        numbers()
            .groupBy("k")
            .apply(
                "id long, k long",
                (f, part) -> {
                  System.out.println("fitting");
                  part.count("rows", f.rowCount());
                  if (f.longs("k")[0] == 2 && new File(once).createNewFile()) {
                    throw new IllegalStateException("only the first attempt fails");
                  }
                  return f;
                }));
    assertThat(Path.of(once)).exists();
  }
}
