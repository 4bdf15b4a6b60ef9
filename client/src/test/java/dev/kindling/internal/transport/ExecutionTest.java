package dev.kindling.internal.transport;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import dev.kindling.CancelledException;
import dev.kindling.ConnectionException;
import dev.kindling.internal.proto.Plan;
import io.grpc.Status;
import java.time.Duration;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reattaching, keeping alive and cancelling, against a fake server and a fake clock. */
@Timeout(60)
class ExecutionTest {
  @AutoClose private final FakeServer server = new FakeServer();

  private Transport.Responses start(Duration timeout) {
    return server
        .connect()
        .execute(Plan.getDefaultInstance(), UUID.randomUUID().toString(), timeout);
  }

  @Test
  void aResultThatIsReadToItsEndIsReleased() {
    server.readWhole(server.connect(), ZERO);
    assertThat(server.operations).isEmpty();
  }

  @Test
  void aQueryOfAnHourIsWaitedForAndSentOnce() {
    server.workTime = Duration.ofHours(1);
    server.readWhole(server.connect(), ZERO);
    assertThat(server.calls.count("ExecutePlan")).isEqualTo(1);
  }

  @Test
  void aPlanThatNeverArrivedIsSentAgain() {
    server.refuse("ExecutePlan", 2, Status.UNAVAILABLE.asRuntimeException());
    server.readWhole(server.connect(), ZERO);
    assertThat(server.plansRun).isEqualTo(1);
  }

  @Test
  void aPlanWhoseFirstReplyWasLostIsNotSentAgain() {
    AtomicBoolean first = new AtomicBoolean(true);
    server.cut = index -> first.getAndSet(false) ? Status.UNAVAILABLE : null;
    server.readWhole(server.connect(), ZERO);
    assertThat(server.calls.count("ExecutePlan")).isEqualTo(1);
  }

  @Test
  void aPlanThatTheServerDroppedAsItStartedIsNotSentAgain() {
    server.cut = index -> Status.UNAVAILABLE;
    server.refuse(
        "ReattachExecute",
        1,
        FakeServer.sparkError("SPARK_CONNECT_ILLEGAL_STATE.EXECUTION_STATE_OPERATION_ORPHANED"));
    assertThatThrownBy(start(null)::next)
        .isInstanceOf(ConnectionException.class)
        .hasMessageContaining("has dropped this query");
    assertThat(server.calls.count("ExecutePlan")).isEqualTo(1);
  }

  @Test
  void seededCutsAndSilencesLoseAndDoubleNothing() {
    Random random = new Random(1);
    Transport transport = server.connect();
    server.result = FakeServer.responses(20, 10);
    server.cut = index -> random.nextInt(5) == 0 ? Status.UNAVAILABLE : null;
    server.refusal =
        method ->
            method.startsWith("Release") || random.nextInt(8) > 0
                ? null
                : (method.contains("Execute") && random.nextBoolean()
                        ? Status.OK
                        : Status.UNAVAILABLE)
                    .asRuntimeException();
    for (int query = 1; query <= 200; query++) {
      server.readWhole(transport, ZERO);
      assertThat(server.plansRun).isEqualTo(query);
    }
    assertThat(server.calls.count("ReattachExecute")).isGreaterThan(1000);
  }

  @ParameterizedTest(name = "{0} batches of {1} bytes, {2} s each")
  @CsvSource({"400, 80000, 10", "12, 2000000, 3600", "5, 13000000, 900", "3, 10, 86400"})
  void aSteadyReaderKeepsItsQueryHoweverSlow(int batches, int bytes, int seconds) {
    server.result = FakeServer.responses(batches, bytes);
    server.readWhole(server.connect(), ofSeconds(seconds));
    assertThat(server.plansRun).isEqualTo(1);
  }

  @Test
  void keepingAQueryAliveReadsOnlyABoundedWayAhead() {
    server.result = FakeServer.responses(100, 1 << 20);
    try (Transport.Responses responses = start(null)) {
      responses.next();
      server.clock.pass(Duration.ofDays(1));
      assertThat(Iterables.getOnlyElement(server.operations.values()).furthestSent)
          .isBetween(12, 24);
    }
  }

  @Test
  void anErrorThatCameWhileTheReaderWasAwayFollowsTheRowsBeforeIt() {
    server.cut =
        index -> index == 2 ? Status.INVALID_ARGUMENT.withDescription("row 3 is bad") : null;
    try (Transport.Responses responses = start(null)) {
      responses.next();
      server.clock.pass(ofMinutes(10));
      assertThat(responses.next().getResponseId()).isEqualTo("1");
      assertThatThrownBy(responses::next).hasMessage("row 3 is bad");
    }
  }

  @Test
  void aTimeoutOfItsOwnCancelsTheQueryOnTheServer() {
    server.workTime = ofMinutes(5);
    assertThatThrownBy(start(ofSeconds(30))::next)
        .isInstanceOf(CancelledException.class)
        .hasMessageContaining("timeout of 30.0 s");
    assertThat(server.operations).isEmpty();
  }

  @Test
  void aCancelGivesItsReasonToTheWaitingReader() {
    server.workTime = ofMinutes(5);
    Transport.Responses responses = start(null);
    server.clock.schedule(ofSeconds(1), () -> responses.cancel("it was asked to stop"));
    assertThatThrownBy(responses::next)
        .hasMessage("The query was cancelled: it was asked to stop.");
    assertThat(server.operations).isEmpty();
  }

  @Test
  void aConnectionWhoseThreadHasDiedIsReplacedMidQuery() {
    server.workTime = ofSeconds(10);
    Transport transport = server.connect();
    server.clock.schedule(ofSeconds(1), () -> server.connections.get(0).broken = true);
    server.readWhole(transport, ZERO);
    assertThat(server.connections).hasSize(2);
    assertThat(server.plansRun).isEqualTo(1);
  }
}
