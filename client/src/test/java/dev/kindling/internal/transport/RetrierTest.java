package dev.kindling.internal.transport;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Any;
import com.google.rpc.RetryInfo;
import dev.kindling.ConnectionException;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Which faults are tried again, for how long, and what the user is told. */
@Timeout(60)
class RetrierTest {
  @AutoClose private final FakeServer server = new FakeServer();

  private static StatusRuntimeException status(Status code, String text) {
    return code.withDescription(text).asRuntimeException();
  }

  @Test
  void aBusyGatewayIsWaitedForOnTheFirstCall() {
    server.refuse("AnalyzePlan", 8, status(Status.UNAVAILABLE, "HTTP status code 503"));
    assertThat(server.connect().version()).isEqualTo("4.2.0");
  }

  @Test
  void aSlowFirstCallIsWaitedForAndMadeOnce() {
    server.analysisTime = ofSeconds(45);
    assertThat(server.connect().version()).isEqualTo("4.2.0");
    assertThat(server.calls.count("AnalyzePlan")).isEqualTo(1);
  }

  @Test
  void aFirstCallThatIsNeverAnsweredIsGivenUp() {
    server.analysisTime = Duration.ofDays(1);
    assertThatThrownBy(server::connect).hasMessageContaining("did not answer in 5 minutes");
  }

  @Test
  void anAddressWhereNothingListensIsNotTriedAgain() {
    server.reachable = false;
    server.refuse("AnalyzePlan", 1, status(Status.UNAVAILABLE, "connection refused"));
    assertThatThrownBy(server::connect).hasMessageContaining("Cannot reach fake:1");
    assertThat(server.clock.elapsed()).isZero();
  }

  @Test
  void retriesEndAMinuteAfterTheLastSignOfLife() {
    Transport transport = server.connect();
    server.refusal = method -> status(Status.UNAVAILABLE, "connection reset");
    assertThatThrownBy(() -> server.readWhole(transport, ZERO))
        .isInstanceOf(ConnectionException.class)
        .hasMessageContaining("Cannot reach fake:1: connection reset");
    assertThat(server.clock.elapsed()).isBetween(ofSeconds(60), ofSeconds(67));
  }

  @Test
  void aServerThatAnswersNothingIsTestedAndThenGivenUp() {
    Transport transport = server.connect();
    server.refusal = method -> Status.OK.asRuntimeException();
    assertThatThrownBy(() -> server.readWhole(transport, ZERO))
        .hasMessageContaining("has gone silent");
  }

  @Test
  void theDelayThatAServerAsksForIsKept() {
    Transport transport = server.connect();
    var delay =
        RetryInfo.newBuilder()
            .setRetryDelay(com.google.protobuf.Duration.newBuilder().setSeconds(200));
    var busy =
        com.google.rpc.Status.newBuilder()
            .setCode(Status.Code.RESOURCE_EXHAUSTED.value())
            .addDetails(Any.pack(delay.build()));
    server.refuse("ExecutePlan", 1, StatusProto.toStatusRuntimeException(busy.build()));
    server.readWhole(transport, ZERO);
    assertThat(server.clock.elapsed()).isEqualTo(ofSeconds(200));
  }

  @Test
  void aClusterThatIsStartingGetsTwentyMinutes() {
    server.refusal =
        method -> status(Status.INVALID_ARGUMENT, "BAD_REQUEST: the cluster is in state PENDING");
    assertThatThrownBy(server::connect).hasMessageContaining("did not start in 20 minutes");
    assertThat(server.clock.elapsed()).isBetween(ofMinutes(20), ofMinutes(21));
  }

  @Test
  void anOrdinaryBadRequestIsNotTriedAgain() {
    Transport transport = server.connect();
    server.refuse("ExecutePlan", 1, status(Status.INVALID_ARGUMENT, "BAD_REQUEST: no"));
    assertThatThrownBy(() -> server.readWhole(transport, ZERO)).hasMessage("BAD_REQUEST: no");
    assertThat(server.calls.count("ReattachExecute")).isZero();
  }

  @Test
  void aFailureWithNoReasonIsTriedThreeTimesMore() {
    server.refuse("AnalyzePlan", 3, Status.UNKNOWN.asRuntimeException());
    assertThat(server.connect().version()).isEqualTo("4.2.0");
  }

  @Test
  void aFailureWithNoReasonThatLastsPointsToTheLog() {
    server.refuse("AnalyzePlan", 4, Status.UNKNOWN.asRuntimeException());
    assertThatThrownBy(server::connect).hasMessageContaining("The server's log has the cause");
  }

  @Test
  void aTokenThatExpiredOnItsWayIsRenewedOnce() {
    server.refuse("AnalyzePlan", 1, status(Status.UNAUTHENTICATED, "expired"));
    assertThat(server.connect().version()).isEqualTo("4.2.0");
  }

  @Test
  void aRefusalInPlainHttpGivesItsReason() {
    server.refusal =
        method ->
            status(
                Status.PERMISSION_DENIED,
                "HTTP status code 403\ninvalid content-type: text/html\nheaders: Metadata(:status=403)\n"
                    + "DATA-----------------------------\n<p>Source IP address: 192.0.2.7 is\n blocked by an IP access list</p>");
    assertThatThrownBy(server::connect)
        .hasMessageContaining(
            "refused access: HTTP status code 403: Source IP address: 192.0.2.7 is blocked by an IP access list\n");
  }
}
