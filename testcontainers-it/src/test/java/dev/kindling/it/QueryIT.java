package dev.kindling.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kindling.Batches;
import dev.kindling.CancelledException;
import dev.kindling.Query;
import dev.kindling.QueryException;
import dev.kindling.QueryState;
import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Gateway;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A query that is held: its state, its cancellation, and the calls that it costs. */
class QueryIT extends SparkTest {
  @Test
  void aStartedQueryRunsWithNoReaderAndIsReadOnce() throws Exception {
    try (Query query = spark.range(3).start()) {
      Observe.until("it ends", () -> query.state() == QueryState.FINISHED);
      assertThat(query.progress().finished()).isTrue();
      assertThat(query.collect().longs("id")).containsExactly(0, 1, 2);
      assertThatThrownBy(query::batches).hasMessageContaining("Call start() again");
    }
  }

  @Test
  void aResultLargerThanWhatIsHeldStreamsWhole() {
    try (Query query = spark.range(1_500_000).start();
        Batches batches = query.batches()) {
      assertThat(batches.stream().mapToLong(Frame::rowCount).sum()).isEqualTo(1_500_000);
      assertThat(query.state()).isEqualTo(QueryState.FINISHED);
    }
  }

  @Test
  void cancelStopsOneQueryOnTheServerAndNoOther(@TempDir Path first, @TempDir Path second)
      throws Exception {
    Servers.local();
    try (Query stopped = numbers(1).apply("id long", Observe.sleeper(first)).start();
        Query spared = numbers(1).apply("id long", Observe.sleeper(second)).start()) {
      Observe.until(
          "both run",
          () -> Observe.marks(first, "started") + Observe.marks(second, "started") == 2);
      stopped.cancel();
      assertThat(stopped.state()).isEqualTo(QueryState.CANCELLED);
      assertThatThrownBy(stopped::collect)
          .isInstanceOf(CancelledException.class)
          .hasMessageContaining("cancel() was called");
      Observe.until("the server stops it", () -> Observe.marks(first, "stopped") == 1);
      assertThat(spared.state()).isEqualTo(QueryState.RUNNING);
    }
    Observe.until("closing stops the other", () -> Observe.marks(second, "stopped") == 1);
  }

  @Test
  void aQuerysOwnTimeoutEndsItWithNoReader() throws Exception {
    Table endless = spark.sql("select sum(hash(id)) from range(0, 1000000000000000, 1, 1)");
    try (Query query = endless.start(Duration.ofMillis(300))) {
      Observe.until("it times out", () -> query.state() == QueryState.CANCELLED);
      assertThatThrownBy(query::collect).hasMessageContaining("its timeout of 0.3 s");
    }
  }

  @Test
  void aQuerysOwnTimeoutMayBeLongerThanTheConnections() {
    assumeTrue(isAtLeast("4.0"), "on Spark 3.5 the timeout would stop connect() itself");
    try (Spark hasty = Servers.connection().timeout(Duration.ofMillis(1)).connect();
        Query query = hasty.range(3).start(Duration.ofMinutes(2))) {
      assertThat(query.collect().rowCount()).isEqualTo(3);
    }
  }

  @Test
  void aBadTimeoutInTheEnvironmentIsNamed() {
    assertThatThrownBy(
            () -> Servers.connection().environment(Map.of("KINDLING_TIMEOUT", "5m")).connect())
        .hasMessageContaining("KINDLING_TIMEOUT must be a positive number of seconds");
  }

  @Test
  @Tag("contract")
  void aTypoIsAnsweredWithItsDetailsAndNoJar() throws Exception {
    try (Gateway gateway = new Gateway(Servers.local());
        Spark watched = Spark.connect(gateway.url())) {
      List<String> sent = new CopyOnWriteArrayList<>();
      gateway.requests =
          (method, message) -> {
            sent.add(new String(message, ISO_8859_1));
            return message;
          };
      assertThatThrownBy(() -> watched.sql("select * from no_such_table"))
          .isInstanceOfSatisfying(
              QueryException.class,
              error -> {
                assertThat(error.sqlState()).hasValue("42P01");
                assertThat(error.parameters()).containsEntry("relationName", "`no_such_table`");
              });
      assertThat(String.join("", sent)).contains("no_such_table").doesNotContain("jars/");
    }
  }

  @Test
  void aFunctionThatCannotPrintCostsNoRequestForReports() throws Exception {
    try (Gateway gateway = new Gateway(Servers.local());
        Spark watched = Spark.connect(gateway.url())) {
      Table table = watched.range(3).apply("n int", f -> Frame.row("n", f.rowCount()));
      int before = gateway.calls.count("AnalyzePlan");
      table.collect();
      assertThat(gateway.calls.count("AnalyzePlan")).isEqualTo(before);
    }
  }

  /** Makes the request for reports one that the server cannot read, as a sandbox could not. */
  private static void blockReports(Gateway gateway) {
    gateway.requests =
        (method, message) ->
            !method.equals("AnalyzePlan")
                ? message
                : new String(message, ISO_8859_1)
                    .replace("Payload$Reports", "Payload$Missing")
                    .getBytes(ISO_8859_1);
  }

  @Test
  void withNoWayBackAFunctionRunsAndItsCountersAreAnError() throws Exception {
    try (Gateway gateway = new Gateway(Servers.local());
        Spark sealed = Spark.connect(gateway.url())) {
      blockReports(gateway);
      Table table =
          sealed
              .range(3)
              .apply(
                  "id long",
                  (f, part) -> {
                    part.count("rows", f.rowCount());
                    return f;
                  });
      try (Query query = table.start()) {
        assertThat(query.collect().rowCount()).isEqualTo(3);
        assertThatThrownBy(query::counters).hasMessageContaining("no way back");
      }
    }
  }

  @Test
  @Tag("contract")
  void withNoWayBackAFailureCarriesItsLastLines() throws Exception {
    try (Gateway gateway = new Gateway(Servers.local());
        Spark sealed = Spark.connect(gateway.url())) {
      blockReports(gateway);
      Table table =
          sealed
              .range(1)
              .apply(
                  "id long",
                  f -> {
                    for (int i = 0; i < 100; i++) {
                      System.out.println("round " + i);
                    }
                    throw new ArithmeticException("diverged");
                  });
      assertThatThrownBy(table::collect)
          .hasMessageContaining("diverged")
          .hasMessageContaining("Its last lines:")
          .hasMessageEndingWith("round 98\n    round 99");
    }
  }
}
