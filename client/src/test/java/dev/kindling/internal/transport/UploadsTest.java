package dev.kindling.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.ByteSource;
import dev.kindling.CancelledException;
import dev.kindling.internal.proto.AddArtifactsRequest;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class UploadsTest {
  private static final List<Transport.Artifact> BLOB =
      List.of(new Transport.Artifact("cache/a", 3, ByteSource.wrap(new byte[3])));

  @AutoClose private final FakeServer server = new FakeServer();

  @Test
  void anArtifactIsSentOnce() {
    Transport transport = server.connect();
    transport.upload(BLOB);
    transport.upload(BLOB);
    assertThat(server.artifacts).containsExactly("cache/a");
  }

  @Test
  void aDamagedUploadIsSentAgain() {
    server.damagedUploads = 2;
    server.connect().upload(BLOB);
    assertThat(server.artifacts).containsExactly("cache/a");
  }

  @Test
  void anUploadThatIsAlwaysDamagedIsGivenUp() {
    server.damagedUploads = 3;
    assertThatThrownBy(() -> server.connect().upload(BLOB))
        .hasMessageContaining("failed its checksum 3 times");
  }

  @Test
  void aCancelBetweenTwoChunksIsACancellation() {
    Transport transport = server.connect();
    ByteSource cancelling =
        new ByteSource() {
          @Override
          public InputStream openStream() {
            transport.cancelAll();
            return new ByteArrayInputStream(new byte[2 << 20]);
          }
        };
    assertThatThrownBy(
            () -> transport.upload(List.of(new Transport.Artifact("cache/b", 2 << 20, cancelling))))
        .isInstanceOf(CancelledException.class);
    assertThat(server.artifacts).isEmpty();
  }

  /** Another thread's cancel can come between the uploader's check and its send. */
  @Test
  void sendingOnACancelledCallIsHarmless() {
    var channel = new GrpcChannel(server.endpoint, () -> server.new InProcess(), server.clock);
    try (channel) {
      var call = RemoteSession.of(server.endpoint, channel).calls().addArtifacts();
      call.cancel();
      call.with(AddArtifactsRequest.getDefaultInstance());
      assertThatThrownBy(call::take).hasMessageStartingWith("CANCELLED");
    }
  }
}
