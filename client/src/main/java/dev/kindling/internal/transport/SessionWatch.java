package dev.kindling.internal.transport;

import dev.kindling.ConnectionException;
import dev.kindling.ConnectionException.Reason;
import dev.kindling.internal.connect.Endpoint;
import dev.kindling.internal.proto.ConfigRequest;
import dev.kindling.internal.proto.ConfigResponse;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Knows whether the session is still the one that was opened, and still open. Thread-safe. */
final class SessionWatch {
  private static final String MARKER = "kindling.session";

  private final Endpoint endpoint;
  private volatile String serverSideId = "";
  private volatile boolean marked;
  private volatile @Nullable ConnectionException ended;

  SessionWatch(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  /** The id by which Spark 4 tells this session from a new one of the same name. */
  Optional<String> serverSideId() {
    return serverSideId.isEmpty() ? Optional.empty() : Optional.of(serverSideId);
  }

  /** Takes the id that a reply carries, and throws if it is another session's. */
  void observe(String reportedId) {
    if (serverSideId.isEmpty()) {
      serverSideId = reportedId;
    } else if (!reportedId.isEmpty() && !reportedId.equals(serverSideId)) {
      throw lost();
    }
  }

  /** Spark 3.5 has no such id, so its session gets a mark that a new one lacks. */
  void markIfAnonymous(Function<ConfigRequest.Operation.Builder, ConfigResponse> config) {
    if (serverSideId.isEmpty()) {
      var mark = ConfigRequest.Operation.newBuilder();
      mark.getSetBuilder().addPairsBuilder().setKey(MARKER).setValue(endpoint.sessionId);
      ConfigResponse unused = config.apply(mark);
      marked = true;
    }
  }

  /** Throws if a marked session has lost its mark. */
  void confirm(Function<ConfigRequest.Operation.Builder, ConfigResponse> config) {
    if (marked) {
      var get = ConfigRequest.Operation.newBuilder();
      get.getGetOptionBuilder().addKeys(MARKER);
      if (!config.apply(get).getPairs(0).hasValue()) {
        throw lost();
      }
    }
  }

  void requireOpen() {
    ConnectionException reason = ended;
    if (reason != null) {
      throw new ConnectionException(reason.reason(), Objects.toString(reason.getMessage()));
    }
  }

  /** Refuses all later work. */
  void close() {
    ended =
        new ConnectionException(Reason.CLOSED, "This connection to " + endpoint + " is closed.");
  }

  /** Refuses all later work, and gives the error for the work that found the session gone. */
  ConnectionException lost() {
    ConnectionException lost =
        new ConnectionException(
            Reason.SESSION_LOST,
            "The Spark session at "
                + endpoint
                + " is gone: the server restarted, or the session expired."
                + "\n  Its views, settings and uploads went with it. Connect again; functions ship themselves anew.");
    ended = lost;
    return lost;
  }
}
