package dev.kindling.internal.polyglot;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A loopback socket to one worker. It is apart from the worker's standard streams, so nothing that
 * a function prints or reads can corrupt it. Base R has no other kind of socket.
 */
final class Channel implements Closeable {
  private static final int BUFFER = 1 << 18;

  /** Looks after the worker while this waits for it. */
  interface Watch {
    /** Throws to end the wait, or gives the milliseconds until it should be called again. */
    long check() throws IOException;
  }

  private final SocketChannel socket;
  private final Selector selector;
  private final SelectionKey key;
  private final Watch watch;
  private final ByteBuffer received = ByteBuffer.allocateDirect(BUFFER).limit(0);
  private final ByteBuffer unsent = ByteBuffer.allocateDirect(BUFFER);

  private Channel(SocketChannel socket, Selector selector, Watch watch) throws IOException {
    this.socket = socket;
    this.selector = selector;
    this.watch = watch;
    this.key = socket.setOption(StandardSocketOptions.TCP_NODELAY, true).register(selector, 0);
  }

  static ServerSocketChannel listen() throws IOException {
    return ServerSocketChannel.open()
        .bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0));
  }

  /** Waits for the caller that knows the token. No other is sent anything, or can hold it up. */
  static Channel accept(ServerSocketChannel server, byte[] token, Watch watch) throws IOException {
    Map<SocketChannel, ByteBuffer> callers = new HashMap<>();
    try (Selector waiting = Selector.open()) {
      server.configureBlocking(false).register(waiting, SelectionKey.OP_ACCEPT);
      while (true) {
        waiting.select(ready -> {}, watch.check());
        SocketChannel arrived = server.accept();
        if (arrived != null) {
          callers.put(arrived, ByteBuffer.allocate(token.length));
          arrived.configureBlocking(false).register(waiting, SelectionKey.OP_READ);
        }
        for (SocketChannel caller : List.copyOf(callers.keySet())) {
          ByteBuffer said = Objects.requireNonNull(callers.get(caller));
          if (hasFinished(caller, said)) {
            callers.remove(caller);
            byte[] answer = new byte[token.length];
            said.get(0, answer);
            if (MessageDigest.isEqual(answer, token)) {
              return new Channel(caller, Selector.open(), watch);
            }
            caller.close();
          }
        }
      }
    } finally {
      for (SocketChannel stranger : callers.keySet()) {
        stranger.close();
      }
    }
  }

  private static boolean hasFinished(SocketChannel caller, ByteBuffer said) {
    try {
      return caller.read(said) < 0 || !said.hasRemaining();
    } catch (IOException hungUp) {
      return true;
    }
  }

  /** The next bytes as a stream that ends after them. Closing it passes over what was not read. */
  InputStream take(int count) {
    return new InputStream() {
      private int left = count;

      @Override
      public int read() throws IOException {
        if (left == 0) {
          return -1;
        }
        left--;
        return fill().get() & 0xFF;
      }

      @Override
      public int read(byte[] target, int from, int length) throws IOException {
        if (length == 0 || left == 0) {
          return length == 0 ? 0 : -1;
        }
        int step = Math.min(Math.min(length, left), fill().remaining());
        received.get(target, from, step);
        left -= step;
        return step;
      }

      @Override
      public void close() throws IOException {
        skipNBytes(left);
      }
    };
  }

  /** Whether everything that has arrived has been read. */
  boolean isDrained() throws IOException {
    if (!received.hasRemaining()) {
      socket.read(received.clear());
      received.flip();
    }
    return !received.hasRemaining();
  }

  int readInt() throws IOException {
    int value = 0;
    for (int shift = 0; shift < 32; shift += 8) {
      value |= (fill().get() & 0xFF) << shift;
    }
    return value;
  }

  private ByteBuffer fill() throws IOException {
    while (!received.hasRemaining()) {
      int count = socket.read(received.clear());
      received.flip();
      if (count < 0) {
        throw new EOFException();
      }
      if (count == 0) {
        await(SelectionKey.OP_READ);
      }
    }
    return received;
  }

  final OutputStream out =
      new OutputStream() {
        @Override
        public void write(int value) throws IOException {
          write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int from, int length) throws IOException {
          for (int at = from, step; at < from + length; at += step) {
            step = Math.min(from + length - at, unsent.remaining());
            if (!unsent.put(bytes, at, step).hasRemaining()) {
              flush();
            }
          }
        }

        @Override
        public void flush() throws IOException {
          for (unsent.flip(); unsent.hasRemaining(); ) {
            if (socket.write(unsent) == 0) {
              await(SelectionKey.OP_WRITE);
            }
          }
          unsent.clear();
        }
      };

  private void await(int readiness) throws IOException {
    key.interestOps(readiness);
    selector.select(ready -> {}, watch.check());
  }

  @Override
  public void close() throws IOException {
    try (socket) {
      selector.close();
    }
  }
}
