package dev.kindling.it.support;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A loopback server that copies bytes between sockets, for the proxies of the tests. */
public abstract class Pipes implements AutoCloseable {
  private final ServerSocket server;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();

  /** Sees bytes on their way, and says how many of them pass. */
  protected interface Tap {
    int pass(int count) throws IOException;
  }

  protected Pipes(ServerSocket server) {
    this.server = server;
    spawn(
        () -> {
          while (true) {
            Socket client = track(server.accept());
            spawn(() -> serve(client), client);
          }
        });
  }

  protected static ServerSocket loopback() throws IOException {
    return new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  }

  protected abstract void serve(Socket client) throws IOException;

  public int port() {
    return server.getLocalPort();
  }

  protected Socket dial(int port) throws IOException {
    return track(new Socket(InetAddress.getLoopbackAddress(), port));
  }

  private Socket track(Socket socket) throws IOException {
    socket.setTcpNoDelay(true);
    sockets.add(socket);
    if (server.isClosed()) {
      // An accept that was under way can still bring a connection after close().
      drop(socket);
    }
    return socket;
  }

  protected void join(Socket client, Socket upstream) throws IOException {
    join(client, upstream, count -> count, count -> count);
  }

  /** Copies both ways until either side ends. */
  protected void join(Socket client, Socket upstream, Tap up, Tap down) throws IOException {
    spawn(() -> copy(upstream, client, down), client, upstream);
    try (upstream) {
      copy(client, upstream, up);
    }
  }

  private static void copy(Socket from, Socket to, Tap tap) throws IOException {
    byte[] buffer = new byte[1 << 16];
    for (int count = from.getInputStream().read(buffer);
        count >= 0;
        count = from.getInputStream().read(buffer)) {
      to.getOutputStream().write(buffer, 0, tap.pass(count));
    }
  }

  private interface Work {
    void run() throws IOException;
  }

  private void spawn(Work work, Socket... owned) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException e) {
                // One side has gone, which is how every pipe ends.
              } finally {
                Stream.of(owned).forEach(this::drop);
              }
            },
            "test-pipe");
    thread.setDaemon(true);
    thread.start();
  }

  private void drop(Socket socket) {
    sockets.remove(socket);
    try {
      socket.close();
    } catch (IOException e) {
      // It is closed either way.
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
    sockets.forEach(this::drop);
  }
}
