package dev.kindling.internal.transport;

import dev.kindling.internal.connect.Endpoint;
import java.util.concurrent.atomic.AtomicBoolean;

/** What all the work of one session shares. */
record RemoteSession(
    Endpoint endpoint,
    GrpcChannel channel,
    SessionWatch watch,
    SessionCalls calls,
    AtomicBoolean hasCode) {
  static RemoteSession of(Endpoint endpoint, GrpcChannel channel) {
    SessionWatch watch = new SessionWatch(endpoint);
    return new RemoteSession(
        endpoint, channel, watch, new SessionCalls(endpoint, channel, watch), new AtomicBoolean());
  }

  Scheduler scheduler() {
    return channel.scheduler();
  }

  /** A server's text without any token that it echoes. */
  String redact(String text) {
    return channel.headers().redact(text);
  }
}
