package dev.kindling;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Addresses on loopback where this test has put no Spark. */
class WrongAddressTest {
  private static ServerSocket listener() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  }

  @Test
  @Timeout(30)
  void aClosedPortIsNamedWithNoRetry() throws IOException {
    ServerSocket gone = listener();
    gone.close();
    assertThatThrownBy(() -> Spark.connect("sc://127.0.0.1:" + gone.getLocalPort()))
        .isInstanceOf(ConnectionException.class)
        .hasMessageContainingAll("Cannot reach 127.0.0.1:" + gone.getLocalPort(), "refused");
  }

  @Test
  @Timeout(30)
  void aPortThatNeverAnswersIsGivenUpOn() throws IOException {
    try (ServerSocket mute = listener()) {
      assertThatThrownBy(() -> Spark.connect("sc://127.0.0.1:" + mute.getLocalPort()))
          .hasMessageContainingAll("127.0.0.1:" + mute.getLocalPort(), "did not answer in 4 s");
    }
  }

  @Test
  void aHeaderWithALineBreakIsRefusedUnshown() throws IOException {
    ServerSocket gone = listener();
    gone.close();
    assertThatThrownBy(
            () -> Spark.connect("sc://127.0.0.1:" + gone.getLocalPort() + "/;token=s3cret%0Ax"))
        .hasMessageContaining("header authorization has a line break")
        .hasMessageNotContaining("s3cret");
  }
}
