package dev.kindling.internal.transport;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The sockets of one channel, which connect within a limit and all end with it. Thread-safe. */
final class Sockets extends SocketFactory implements AutoCloseable {
  /** gRPC reads 8 KiB at a time, which would be a system call each. */
  private static final int READ_BYTES = 128 << 10;

  private final Duration connectTime;
  private final List<Socket> made = new ArrayList<>();
  private boolean closed;

  Sockets(Duration connectTime) {
    this.connectTime = connectTime;
  }

  @Override
  public synchronized Socket createSocket() throws IOException {
    if (closed) {
      throw new SocketException("the connection is closed");
    }
    made.removeIf(Socket::isClosed);
    Socket socket = new BufferedSocket();
    made.add(socket);
    return socket;
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return createSocket(InetAddress.getByName(host), port);
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return createSocket(host, port, null, 0);
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return createSocket(InetAddress.getByName(host), port, local, localPort);
  }

  @Override
  public Socket createSocket(InetAddress host, int port, @Nullable InetAddress local, int localPort)
      throws IOException {
    Socket socket = createSocket();
    try {
      if (local != null) {
        socket.bind(new InetSocketAddress(local, localPort));
      }
      socket.setKeepAlive(true);
      socket.connect(new InetSocketAddress(host, port), (int) connectTime.toMillis());
      return socket;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    for (Socket socket : made) {
      try {
        socket.close();
      } catch (IOException e) {
        LoggerFactory.getLogger("dev.kindling").debug("A socket did not close", e);
      }
    }
  }

  private static final class BufferedSocket extends Socket {
    private @Nullable InputStream input;

    /** The endpoint has chosen the proxy, if any, so the JVM's is not asked. */
    BufferedSocket() {
      super(Proxy.NO_PROXY);
    }

    @Override
    public synchronized InputStream getInputStream() throws IOException {
      if (input == null) {
        input = new BufferedInputStream(super.getInputStream(), READ_BYTES);
      }
      return input;
    }
  }
}
