package dev.kindling.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Futures;
import dev.kindling.CancelledException;
import dev.kindling.ConnectionException;
import dev.kindling.Progress;
import dev.kindling.QueryException;
import dev.kindling.Spark;
import dev.kindling.SparkBuilder;
import dev.kindling.Table;
import dev.kindling.Udf;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Gateway;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import dev.kindling.udf.FrameFunction;
import io.grpc.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Connecting, cancelling, closing, and the details of errors. */
@Tag("contract")
class ConnectionIT extends SparkTest {
  @TempDir Path marks;

  private Table sleeping(Spark on) {
    return on.range(1).apply("id long", Observe.sleeper(marks));
  }

  private void assertCancels(Spark on, Consumer<Thread> stop, String reason) throws Exception {
    Table table = sleeping(on);
    FutureTask<Frame> query = new FutureTask<>(table::collect);
    Thread thread = new Thread(query);
    thread.start();
    Observe.until("the function runs", () -> Observe.marks(marks, "started") == 1);
    stop.accept(thread);
    assertThatThrownBy(query::get)
        .cause()
        .isInstanceOf(CancelledException.class)
        .hasMessageContaining(reason);
    Observe.until("the server stops it", () -> Observe.marks(marks, "stopped") == 1);
  }

  @Test
  void anInterruptCancelsTheJobAndKeepsTheConnection() throws Exception {
    Servers.local();
    assertCancels(spark, Thread::interrupt, "interrupted");
    assertThat(spark.range(2).count()).isEqualTo(2);
  }

  @Test
  void cancelAllCancelsTheJob() throws Exception {
    Servers.local();
    assertCancels(spark, thread -> spark.cancelAll(), "cancelAll");
  }

  @Test
  void closeCancelsTheJobAndRefusesMore() throws Exception {
    Spark own = Servers.local().connect();
    assertCancels(own, thread -> own.close(), "closed");
    assertThatThrownBy(() -> own.range(1).count())
        .isInstanceOf(ConnectionException.class)
        .hasMessageContaining("is closed");
  }

  @Test
  void aTimeoutCancelsTheJobAndProgressIsReportedUntilThen() throws Exception {
    List<Progress> reports = new CopyOnWriteArrayList<>();
    try (Spark own =
        Spark.builder()
            .remote(Servers.local().url())
            .timeout(Duration.ofSeconds(5))
            .onProgress(reports::add)
            .connect()) {
      assertCancels(own, thread -> {}, "timeout of 5.0 s");
    }
    if (isAtLeast("4")) {
      assertThat(reports.get(0).tasks()).isPositive();
      assertThat(reports)
          .filteredOn(Progress::finished)
          .containsExactly(Iterables.getLast(reports));
    }
  }

  @Test
  @Tag("once")
  void oneConnectionServes32Threads() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(32);
    try (Spark shared = Servers.connection().connect()) {
      List<Callable<Object>> work =
          IntStream.range(0, 64)
              .<Callable<Object>>mapToObj(
                  i ->
                      () ->
                          value(
                              i % 2 == 0
                                  ? shared.sql("select ?", i)
                                  : shared.sql("select 1").apply("x int", f -> Frame.row("x", i))))
              .toList();
      assertThat(threads.invokeAll(work).stream().map(Futures::getUnchecked))
          .containsExactlyElementsOf(IntStream.range(0, 64).boxed().toList());
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void closeLeavesNoThread() throws Exception {
    SparkBuilder builder = Servers.connection();
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    try (Spark own = builder.connect()) {
      assertThat(value(own.range(1).apply("id long", f -> f))).isEqualTo(0L);
    }
    Observe.until("the threads end", () -> before.containsAll(Thread.getAllStackTraces().keySet()));
  }

  @Test
  void connectionsInTurnShareASessionThatTheUserNamed() {
    String url = Servers.local().url() + ";session_id=" + UUID.randomUUID();
    FrameFunction count = f -> Frame.row("n", f.rowCount());
    for (int turn = 0; turn < 2; turn++) {
      try (Spark own = Spark.connect(url)) {
        if (turn == 0) {
          own.sql("create temporary view kept as select id from range(0, 3, 1, 1)");
          own.register("twice", Udf.of("x long", "long", (Long x) -> 2 * x));
        }
        assertThat(value(own.table("kept").apply("n int", count))).isEqualTo(3);
        assertThat(value(own.sql("select sum(twice(id)) from kept"))).isEqualTo(6L);
      }
    }
  }

  @Test
  void errorsKeepSparksDetails() {
    QueryException unknown =
        assertThrows(QueryException.class, () -> spark.sql("select id,\n  nope from range(1)"));
    assertThat(unknown.errorClass()).contains("UNRESOLVED_COLUMN.WITH_SUGGESTION");
    assertThat(unknown.sqlState()).contains("42703");
    assertThat(unknown.position()).contains(new QueryException.Position(2, 3));
    assertThat(unknown.parameters()).containsEntry("objectName", "`nope`");
    assertThat(unknown)
        .hasMessageContaining("`nope` cannot be resolved")
        .hasMessageNotContaining("Project")
        .cause()
        .asString()
        .contains("AnalysisException");
    QueryException syntax = assertThrows(QueryException.class, () -> spark.sql("select 1 frm a b"));
    assertThat(
            List.of(
                syntax.errorClass(),
                syntax.sqlState(),
                syntax.position().map(QueryException.Position::line)))
        .containsExactly(Optional.of("PARSE_SYNTAX_ERROR"), Optional.of("42601"), Optional.of(1));
  }

  @Test
  void anErrorInATaskKeepsItsClassAndPosition() {
    try (Spark strict = Servers.connection().connect()) {
      strict.conf().set("spark.sql.ansi.enabled", true);
      QueryException error =
          assertThrows(
              QueryException.class, () -> strict.sql("select 1 / id from range(2)").collect());
      assertThat(List.of(error.errorClass(), error.sqlState(), error.position()))
          .containsExactly(
              Optional.of("DIVIDE_BY_ZERO"),
              Optional.of("22012"),
              Optional.of(new QueryException.Position(1, 8)));
      assertThat(error.getMessage()).doesNotContain("\tat ");
    }
  }

  @Test
  @Tag("once")
  void aWrongTokenIsNamedAndNeverShown() throws IOException {
    String token = "wrong-" + UUID.randomUUID();
    try (Gateway echo = new Gateway(Servers.local())) {
      echo.gate =
          (method, headers) -> {
            throw Status.UNAUTHENTICATED
                .withDescription(
                    "no such "
                        + headers.get(Gateway.AUTHORIZATION)
                        + " for "
                        + headers.get(Gateway.header("x-team")))
                .asRuntimeException();
          };
      ConnectionException error =
          assertThrows(
              ConnectionException.class,
              () ->
                  Spark.builder()
                      .remote(echo.url() + "/;token=" + token)
                      .header("x-team", "blue")
                      .connect());
      assertThat(error.reason()).isEqualTo(ConnectionException.Reason.SIGN_IN);
      assertThat(Throwables.getStackTraceAsString(error))
          .contains("no such Bearer *** for blue")
          .doesNotContain(token);
    }
  }
}
