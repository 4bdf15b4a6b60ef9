package dev.kindling.internal.transport;

import dev.kindling.internal.connect.Endpoint;
import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import java.util.function.Supplier;

/** The way to an endpoint: its connection, which is replaced if it breaks. Thread-safe. */
final class GrpcChannel implements AutoCloseable {
  /** One of gRPC's channels, with all that it needs to work. */
  interface Connection extends AutoCloseable {
    ManagedChannel channel();

    /**
     * Waits until the first connection stands, which gives true, or has failed. An address that
     * says nothing is an error.
     */
    boolean awaitFirstContact() throws InterruptedException;

    /** Whether it will never deliver anything again, not even a failure. */
    boolean isBroken();

    @Override
    void close();
  }

  private final Supplier<Connection> connections;
  private final CallHeaders headers;
  private final Scheduler scheduler;
  private Connection connection;
  private boolean closed;

  GrpcChannel(Endpoint endpoint, Supplier<Connection> connections, Scheduler scheduler) {
    this.connections = connections;
    this.headers = new CallHeaders(endpoint);
    this.scheduler = scheduler;
    this.connection = connections.get();
  }

  Scheduler scheduler() {
    return scheduler;
  }

  CallHeaders headers() {
    return headers;
  }

  synchronized Connection connection() {
    if (connection.isBroken() && !closed) {
      connection.close();
      connection = connections.get();
    }
    return connection;
  }

  /** Makes later calls use a new socket, since this one may be dead without knowing it. */
  void abandonSocket() {
    connection().channel().enterIdle();
  }

  /** Lets the next call connect at once: the caller has done the waiting. */
  void skipBackoff() {
    ManagedChannel channel = connection().channel();
    if (channel.getState(false) == ConnectivityState.TRANSIENT_FAILURE) {
      channel.enterIdle();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    scheduler.close();
    connection.close();
  }
}
