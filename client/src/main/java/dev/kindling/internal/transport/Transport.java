package dev.kindling.internal.transport;

import com.google.common.io.ByteSource;
import dev.kindling.internal.proto.AnalyzePlanRequest;
import dev.kindling.internal.proto.AnalyzePlanResponse;
import dev.kindling.internal.proto.ConfigRequest;
import dev.kindling.internal.proto.ConfigResponse;
import dev.kindling.internal.proto.ExecutePlanResponse;
import dev.kindling.internal.proto.Plan;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One session on one server: the seam between plans and the network. Thread-safe. */
public interface Transport extends AutoCloseable {
  /** The server's Spark version. */
  String version();

  /**
   * Starts a plan. Each of its responses is given exactly once, whatever the network does.
   *
   * @param operationId a new UUID
   * @param timeout in place of the connection's, unless null
   */
  Responses execute(Plan plan, String operationId, @Nullable Duration timeout);

  AnalyzePlanResponse analyze(AnalyzePlanRequest.Builder request);

  ConfigResponse config(ConfigRequest.Operation.Builder operation);

  /** Uploads those of the artifacts that this session does not have yet. */
  void upload(List<Artifact> artifacts);

  /** Cancels all that is running. The session stays open. */
  void cancelAll();

  @Override
  void close();

  /** The responses to one plan. Closing them early cancels the query. */
  interface Responses extends AutoCloseable {
    /** The next response, or null after the last. */
    @Nullable ExecutePlanResponse next();

    /** Says that a response will not be read again, so that a later one may take its memory. */
    default void recycle(ExecutePlanResponse response) {}

    /** Closes from any thread. A waiting or later {@link #next} gives the reason in its error. */
    void cancel(String reason);

    @Override
    void close();
  }

  /** Bytes for the server, under a name that holds their hash. */
  record Artifact(String name, long size, ByteSource bytes) {}
}
