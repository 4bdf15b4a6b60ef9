package dev.kindling.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.kindling.Batches;
import dev.kindling.ConnectionException;
import dev.kindling.FunctionException;
import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.frame.Frame;
import dev.kindling.internal.proto.ExecutePlanResponse;
import dev.kindling.it.support.FaultProxy;
import dev.kindling.it.support.Gateway;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.SeededFaults;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import dev.kindling.local.LocalSpark;
import dev.kindling.udf.FrameFunction;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Broken networks and restarted servers, through proxies in front of a real Spark. */
@Tag("contract")
class ResilienceIT extends SparkTest {
  @Test
  void seededFaultsLoseAndDoubleNothing(@TempDir Path folder) throws IOException {
    assertThat(SeededFaults.survive(12, 1, folder).faults()).isGreaterThanOrEqualTo(12);
  }

  @Test
  void aConnectionThatGoesSilentMidResultIsReplacedWithANotice() throws IOException {
    try (FaultProxy proxy = new FaultProxy(Servers.local());
        Spark flaky =
            Spark.builder().remote(proxy.url()).maxSilence(Duration.ofMillis(500)).connect()) {
      Table three = flaky.sql("select id from range(0, 30000, 1, 3)");
      proxy.arm(FaultProxy.Fault.SILENCE, false, 100_000);
      assertThat(
              Observe.stderr(
                  () ->
                      assertThat(three.collect().longs("id"))
                          .isEqualTo(LongStream.range(0, 30_000).toArray())))
          .contains("has gone silent", "Trying again");
    }
  }

  @Test
  void aCommandWhoseReplyIsLostRunsOnce() throws IOException {
    String name = freshName();
    try (FaultProxy proxy = new FaultProxy(Servers.local());
        Spark flaky = Spark.connect(proxy.url())) {
      flaky.sql("create table " + name + " (x int) using parquet");
      for (int bytes : List.of(0, 150, 400)) {
        proxy.arm(FaultProxy.Fault.RESET, false, bytes);
        flaky.sql("insert into " + name + " values (1)");
        assertThat(proxy.disarm()).isZero();
      }
      assertThat(flaky.table(name).count()).isEqualTo(3);
      flaky.sql("drop table " + name);
    }
  }

  @Test
  void aRestartedServerIsOneClearErrorAndANewConnectionShipsAgain() throws IOException {
    FrameFunction count = f -> Frame.row("n", f.rowCount());
    try (Gateway address = new Gateway(Servers.singleJvm());
        Spark before = Spark.connect(address.url());
        LocalSpark fresh = Servers.builder().start()) {
      Table counted = before.range(1).apply("n int", count);
      // A late release meets the next call at the new server, and may crash Spark 3.5's handler.
      CountDownLatch restarted = new CountDownLatch(1);
      address.gate =
          (method, headers) -> {
            if (method.equals("ReleaseExecute")) {
              Uninterruptibles.awaitUninterruptibly(restarted);
            }
          };
      assertThat(value(counted)).isEqualTo(1);
      address.forwardTo(fresh);
      restarted.countDown();

      for (Runnable call :
          List.<Runnable>of(
              counted::collect, () -> before.sql("select 1"), () -> before.conf().get("a"))) {
        assertThat(assertThrows(ConnectionException.class, call::run))
            .hasMessageContaining("Connect again")
            .extracting(ConnectionException::reason)
            .isEqualTo(ConnectionException.Reason.SESSION_LOST);
      }
      try (Spark after = Spark.connect(address.url())) {
        assertThat(value(after.range(1).apply("n int", count))).isEqualTo(1);
      }
    }
  }

  /** Makes a gateway refuse the next calls of a method. */
  private static void refuse(
      Gateway gateway, String method, int times, StatusRuntimeException status) {
    AtomicInteger left = new AtomicInteger(times);
    gateway.gate =
        (name, headers) -> {
          if (name.equals(method) && left.getAndDecrement() > 0) {
            throw status;
          }
        };
  }

  @Test
  void aDamagedUploadIsSentAgainAndThenGivenUp() throws IOException {
    try (Gateway gateway = new Gateway(Servers.local());
        Spark connected = Spark.connect(gateway.url())) {
      AtomicInteger toDamage = new AtomicInteger(1);
      gateway.requests =
          (method, message) -> {
            if (method.equals("AddArtifacts") && toDamage.getAndDecrement() > 0) {
              message[message.length / 2] ^= 1;
            }
            return message;
          };
      Table one = connected.range(1).apply("x int", f -> Frame.row("x", 1));
      assertThat(gateway.calls.count("AddArtifacts")).isEqualTo(2);
      assertThat(value(one)).isEqualTo(1);
      toDamage.set(100);
      assertThatThrownBy(() -> connected.range(1).apply("x int", f -> Frame.row("y", 2)))
          .hasMessageContaining("failed its checksum 3 times");
    }
  }

  @Test
  @Tag("soak")
  void aReaderThatPausesForLongerThanTheServerWaitsKeepsItsQuery() throws InterruptedException {
    Servers.local();
    try (LocalSpark impatient =
            Servers.builder()
                .conf("spark.connect.execute.manager.detachedTimeout", "4s")
                .conf("spark.connect.execute.manager.maintenanceInterval", "500ms")
                .start();
        Spark own =
            Spark.builder().remote(impatient.url()).maxSilence(Duration.ofMillis(400)).connect();
        Batches batches = own.sql("select id from range(0, 5000000, 1, 4)").batches()) {
      long next = 0;
      for (Frame frame : batches) {
        Thread.sleep(next == 0 ? 12_000 : 0);
        assertThat(frame.column("id").getLong(0)).isEqualTo(next);
        next += frame.rowCount();
      }
      assertThat(next).isEqualTo(5_000_000);
    }
  }

  @Test
  void aMissingPieceOfABatchIsAnError() throws IOException {
    assumeTrue(isAtLeast("4.1"), "pieces came with Spark 4.1");
    try (Gateway gateway = new Gateway(Servers.local());
        Spark connected = Spark.connect(gateway.url())) {
      gateway.responses =
          (method, message) ->
              method.contains("Execute")
                      && !method.startsWith("Release")
                      && ExecutePlanResponse.parseFrom(message).getArrowBatch().getChunkIndex() == 1
                  ? null
                  : message;
      assertThatThrownBy(
              () ->
                  connected
                      .sql("select repeat('x', 5000000 + int(id)) text from range(1)")
                      .collect())
          .hasMessageContaining("piece 2 of 3 of a batch is missing");
    }
  }

  @Test
  @Tag("once")
  void aClusterOnAnOlderJavaIsNamed() throws IOException {
    try (Gateway gateway = new Gateway(Servers.local());
        Spark connected = Spark.connect(gateway.url())) {
      // No supported Spark runs on Java 8, so this is the text that such a JVM gives.
      refuse(
          gateway,
          "ExecutePlan",
          1,
          Status.UNKNOWN
              .withDescription(
                  "java.lang.UnsupportedClassVersionError: dev/kindling/internal/spark/Payload has been compiled by a more recent version of the Java Runtime"
                      + " (class file version 61.0), this version of the Java Runtime only recognizes class file versions up to 52.0")
              .asRuntimeException());
      assertThatThrownBy(() -> connected.range(1).apply("id long", f -> f).collect())
          .isInstanceOf(FunctionException.class)
          .hasMessageContainingAll("need Java 17", "it runs Java 8", "16.4");
    }
  }
}
