package dev.kindling.it;

import static dev.kindling.Functions.col;
import static dev.kindling.local.FrameAssert.assertFrame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.kindling.FunctionException;
import dev.kindling.Query;
import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Row;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import dev.kindling.polyglot.PythonFunction;
import dev.kindling.polyglot.RFunction;
import dev.kindling.testing.Installed;
import dev.kindling.testing.Processes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** R and Python under each verb, and their workers' lives, on every server. */
@Tag("contract")
class ScriptsIT extends SparkTest {
  /** Group 1 fails, group 2 ends its worker, and each says so first. */
  private static final String RISKY_R =
      """
      function(x) {
        k <- x$k[1]
        cat("group", k, fill = TRUE)
        if (k == 0) warning("small")
        if (k == 1) stop("no luck")
        if (k == 2) quit()
        nrow(x)
      }
      """;

  /** One worker serves all of Python's verbs, which saves starting another for each. */
  private static final String PYTHON =
      """
      def f(df, other=None):
          if "fail" in df and df.fail[0]:
              raise ValueError("no luck")
          return {"n": len(df) + 10 * len(other)} if other is not None else df.id * 2
      """;

  @TempDir Path folder;

  @BeforeAll
  static void needExecutorsHere() {
    ScriptSupport.assumeExecutorsHere();
  }

  private static RFunction r(String source) {
    return RFunction.of(source).interpreter(Installed.r());
  }

  private static PythonFunction python() {
    return PythonFunction.of(PYTHON).interpreter(Installed.python());
  }

  private static Table groups(int rows, int count) {
    return spark.range(rows).mutate("k", col("id").mod(count)).groupBy("k");
  }

  @Test
  void manySmallGroupsKeepTheirOwnRows() {
    Table sums = groups(9000, 3000).apply("k long, total long", r("function(x) sum(x$id)"));
    assertThat(sums.collect().rows())
        .hasSize(3000)
        .allMatch(row -> row.getLong("total") == 3 * row.getLong("k") + 9000);
  }

  @Test
  void addedColumnsStayInStepWithTheirRows() {
    Table doubled = groups(3000, 500).applyColumns("twice long", python());
    assertThat(doubled.collect().rows())
        .hasSize(3000)
        .allMatch(row -> row.getLong("twice") == 2 * row.getLong("id"));
  }

  @Test
  void batchesAllReachTheFunction() {
    Frame doubled = numbers(20_000).applyBatches("twice long", python()).collect();
    assertThat(doubled.longs("twice"))
        .isEqualTo(LongStream.range(0, 20_000).map(id -> 2 * id).toArray());
  }

  @Test
  void aCogroupGivesBothSides() {
    assertThat(rows(groups(4, 2).cogroup(groups(3, 3), "k long, n long", python())))
        .containsExactlyInAnyOrder("0 12", "1 12", "2 10");
  }

  @Test
  void tryApplyGoesOnAfterAnErrorAndAfterQuit() {
    try (Query query = groups(8, 4).tryApply("k long, x int", r(RISKY_R)).start()) {
      List<Row> rows =
          query.collect().sort(Comparator.comparingLong(row -> row.getLong("k"))).rows();
      assertThat(rows).extracting(row -> row.get("x")).containsExactly(2, null, null, 2);
      assertThat((String) rows.get(1).get("error"))
          .contains("simpleError", "no luck", "inline.R:5");
      assertThat((String) rows.get(2).get("error"))
          .contains("R exited with status 0, as quit() does");
      assertThat(query.log())
          .extracting(Object::toString)
          .contains(
              "[group k = 0] group 0",
              "[group k = 0] warning: small",
              "[group k = 2] group 2",
              "[group k = 3] group 3");
    }
  }

  @Test
  void aFailureNamesItsLineAndGroupAndCanBeReplayed() {
    Table failing = groups(6, 3).mutate("fail", col("k").eq(1)).apply("k long, id long", python());
    FunctionException failure = catchThrowableOfType(FunctionException.class, failing::collect);
    assertThat(failure).hasMessageContainingAll("ValueError: no luck (group k = 1)", "inline.py:3");
    assertThatThrownBy(() -> python().apply(failure.replay()))
        .hasToString("ValueError: no luck\n  at f (inline.py:3)");
  }

  @Test
  void aJavaFunctionMayCallOne() {
    RFunction count = r("nrow");
    assertFrame(numbers(5).apply("x int", f -> count.apply(f.head(3))).collect())
        .isEqualTo(Frame.row("x", 3));
  }

  @Test
  void cancellingKillsTheWorker() throws Exception {
    Path ids = folder.resolve("ids");
    RFunction spins =
        r("function(x, ids) { cat(Sys.getpid(), '\\n', file = ids); repeat {} }")
            .with("ids", ids.toString());
    try (Query query = numbers(1).apply("x int", spins).start()) {
      long worker = Processes.awaitIds(ids).get(0);
      query.cancel();
      Processes.awaitEnd(worker);
    }
  }

  @Test
  void workersAreReusedAndEndWithTheConnection() throws Exception {
    Set<Long> workers = new HashSet<>();
    try (Spark own = Servers.connection().connect()) {
      Table ids =
          own.sql("select id from range(0, 24, 1, 24)")
              .apply("x long", r("function(x) Sys.getpid()"));
      LongStream.concat(
              LongStream.of(ids.collect().longs("x")), LongStream.of(ids.collect().longs("x")))
          .forEach(workers::add);
      assertThat(workers).hasSizeBetween(1, 4).allMatch(Processes::isRunning);
    }
    for (long worker : workers) {
      Processes.awaitEnd(worker);
    }
  }

  @Test
  void aModuleThatOnlyTheClientHasTravels() throws Exception {
    Path library = Files.createDirectory(folder.resolve("library"));
    Files.writeString(library.resolve("rates.py"), "import base_rate\nRATE = 2 * base_rate.RATE");
    Files.writeString(library.resolve("base_rate.py"), "RATE = 21");
    String python =
        ScriptSupport.twoFaced(folder, Installed.python(), "export PYTHONPATH=" + library, "");
    assertThat(
            value(
                numbers(1)
                    .apply(
                        "x int",
                        PythonFunction.of("import rates\nlambda df: rates.RATE")
                            .interpreter(python))))
        .isEqualTo(42);
  }
}
