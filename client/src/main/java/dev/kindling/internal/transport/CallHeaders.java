package dev.kindling.internal.transport;

import com.google.common.base.CharMatcher;
import dev.kindling.ConnectionException;
import dev.kindling.ConnectionException.Reason;
import dev.kindling.internal.connect.Endpoint;
import dev.kindling.internal.util.TablePrinter;
import io.grpc.Metadata;
import io.grpc.Status;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;

/** The headers of each call, and the tokens among them, which no message may show. Thread-safe. */
final class CallHeaders {
  private final Endpoint endpoint;
  private final Deque<String> recentTokens = new ConcurrentLinkedDeque<>();

  CallHeaders(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  /** The headers for one call, with credentials as fresh as their source has them. */
  Metadata next() {
    Metadata metadata = new Metadata();
    endpoint.headers.forEach((name, value) -> put(metadata, name, value));
    credentials()
        .forEach(
            (name, value) -> {
              put(metadata, name, value);
              remember(value.substring(value.indexOf(' ') + 1));
            });
    return metadata;
  }

  /** A token service that cannot be reached is tried again like a server that cannot. */
  private Map<String, String> credentials() {
    try {
      return endpoint.credentials.get();
    } catch (ConnectionException e) {
      throw e.reason() == Reason.NETWORK
          ? Status.UNAVAILABLE.withDescription(e.getMessage()).asRuntimeException()
          : e;
    }
  }

  private static void put(Metadata metadata, String name, String value) {
    // gRPC would log such a value, and send the call without it.
    if (!name.matches("[A-Za-z0-9_.-]+(?<!-bin)")
        || !CharMatcher.inRange(' ', '~').matchesAllOf(value)) {
      throw new ConnectionException(
          Reason.SETTINGS,
          "connect: the header "
              + TablePrinter.escape(name)
              + " has a line break or another character that HTTP does not allow.");
    }
    metadata.put(Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER), value);
  }

  private void remember(String token) {
    if (token.length() >= 6 && !recentTokens.contains(token)) {
      recentTokens.addFirst(token);
      if (recentTokens.size() > 16) {
        recentTokens.removeLast();
      }
    }
  }

  /** A server's text without any token that it echoes. */
  String redact(String text) {
    String clean = text;
    for (String token : recentTokens) {
      clean = clean.replace(token, "***");
    }
    return clean;
  }
}
