package dev.kindling.internal.transport;

import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kindling.ConnectionException;
import dev.kindling.internal.proto.AnalyzePlanRequest;
import io.grpc.Status;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Whose session it is, and whether it is still there. */
@Timeout(60)
class SessionWatchTest {
  @AutoClose private final FakeServer server = new FakeServer();

  private void assertLost(Runnable call) {
    assertThat(assertThrows(ConnectionException.class, call::run).reason())
        .isEqualTo(ConnectionException.Reason.SESSION_LOST);
  }

  @Test
  void aReplyFromAnotherSessionEndsAllLaterWork() {
    Transport transport = server.connect();
    server.serverSideId = "second";
    assertLost(() -> transport.analyze(AnalyzePlanRequest.newBuilder()));
    assertLost(() -> server.readWhole(transport, ZERO));
    assertThat(server.plansRun).isZero();
  }

  @Test
  void aServerWithNoIdsIsKnownToHaveRestartedBeforeAPlanIsSent() {
    server.serverSideId = "";
    Transport transport = server.connect();
    server.conf.clear();
    assertLost(() -> server.readWhole(transport, ZERO));
    assertThat(server.plansRun).isZero();
  }

  @Test
  void anExpiredSessionIsLost() {
    Transport transport = server.connect();
    server.refuse(
        "ExecutePlan",
        1,
        Status.FAILED_PRECONDITION
            .withDescription("INACTIVITY_TIMEOUT: the session id is no longer usable")
            .asRuntimeException());
    assertLost(() -> server.readWhole(transport, ZERO));
  }

  @Test
  void closingEndsASessionThatWeMade() {
    server.connect().close();
    assertThat(server.calls.count("ReleaseSession")).isEqualTo(1);
  }

  @Test
  void closingLeavesASessionThatTheUserNamed() {
    server.endpoint.sessionIsShared = true;
    server.connect().close();
    assertThat(server.calls.count("ReleaseSession")).isZero();
  }

  @Test
  void aClosedConnectionRefusesWork() {
    Transport transport = server.connect();
    transport.close();
    assertThatThrownBy(() -> server.readWhole(transport, ZERO))
        .hasMessage("This connection to fake:1 is closed.");
  }
}
