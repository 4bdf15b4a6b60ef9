package dev.kindling.internal.polyglot;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import org.junit.jupiter.api.Test;

/** Who may be a worker. */
class ChannelTest {
  @Test
  void onlyTheCallerWithTheTokenIsAccepted() throws IOException {
    try (ServerSocketChannel server = Channel.listen();
        SocketChannel silent = SocketChannel.open(server.getLocalAddress());
        SocketChannel wrong = SocketChannel.open(server.getLocalAddress());
        SocketChannel worker = SocketChannel.open(server.getLocalAddress())) {
      wrong.write(ByteBuffer.wrap(new byte[] {1, 1, 9, 0, 0, 0}));
      worker.write(ByteBuffer.wrap(new byte[] {1, 2, 7, 0, 0, 0}));
      try (Channel channel = Channel.accept(server, new byte[] {1, 2}, () -> 10)) {
        assertThat(channel.readInt()).isEqualTo(7);
        assertThat(silent.read(ByteBuffer.allocate(1))).isEqualTo(-1);
      }
    }
  }
}
