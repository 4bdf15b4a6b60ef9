package dev.kindling.databricks.internal;

import com.databricks.sdk.core.DatabricksError;
import com.databricks.sdk.service.compute.ClusterDetails;
import com.google.common.base.Stopwatch;
import dev.kindling.CancelledException;
import dev.kindling.ConnectionException;
import dev.kindling.ConnectionException.Reason;
import java.time.Duration;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A classic cluster, as the workspace describes it. */
record Cluster(String id, ClusterDetails details) {
  private static final Logger LOG = LoggerFactory.getLogger("dev.kindling");
  private static final Duration START_TIME = Duration.ofMinutes(20);

  /** Waits while the cluster starts. One that is stopped is started only if {@code mayStart}. */
  static Cluster awaitRunning(Workspace workspace, String id, boolean mayStart) {
    Stopwatch waited = Stopwatch.createStarted();
    boolean started = false;
    for (int polls = 0; ; polls++) {
      Cluster cluster = get(workspace, id);
      switch (cluster.state()) {
        case "RUNNING", "RESIZING" -> {
          return cluster;
        }
        case "PENDING", "RESTARTING" -> started = true;
        case "TERMINATED", "TERMINATING" -> {
          if (started) {
            throw cluster.problem("did not start: " + cluster.details.getStateMessage());
          }
          if (!mayStart) {
            throw cluster.problem(
                "is stopped.\n  Start it in the workspace, or let Kindling do so (which costs money) with --start-cluster or Spark.builder().startCluster().");
          }
          if (cluster.state().equals("TERMINATED")) {
            LOG.info("Starting the Databricks {}", cluster);
            start(workspace, id);
            started = true;
          }
        }
        default -> throw cluster.problem("cannot be used: " + cluster.details.getStateMessage());
      }
      if (waited.elapsed().compareTo(START_TIME) > 0) {
        throw cluster.problem("did not start in " + START_TIME.toMinutes() + " minutes.");
      }
      if (polls % 6 == 0) {
        LOG.info(
            "Waiting for the Databricks {}; {} s so far", cluster, waited.elapsed().toSeconds());
      }
      pause(polls);
    }
  }

  private static void pause(int times) {
    try {
      Thread.sleep(Math.min(5000, 250L << Math.min(times, 5)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancelledException(
          "Waiting for the cluster was cancelled: its thread was interrupted.");
    }
  }

  private static Cluster get(Workspace workspace, String id) {
    return new Cluster(
        id,
        workspace.clusters(
            api -> api.get(id),
            (error, message) ->
                error.getStatusCode() == 400 || error.getStatusCode() == 404
                    ? new ConnectionException(
                        Reason.COMPUTE,
                        workspace
                            + " has no cluster "
                            + id
                            + ": "
                            + message
                            + "\n  The id is in the URL of the cluster's page, and looks like 0123-456789-abcdefgh.")
                    : refusal(workspace, id, error, message)));
  }

  private static void start(Workspace workspace, String id) {
    try {
      var unused =
          workspace.clusters(
              api -> api.start(id), (error, message) -> refusal(workspace, id, error, message));
    } catch (ConnectionException e) {
      // Someone else may have started the cluster in the meantime.
      if (get(workspace, id).state().equals("TERMINATED")) {
        throw e;
      }
    }
  }

  private static ConnectionException refusal(
      Workspace workspace, String id, DatabricksError error, String message) {
    return new ConnectionException(
        Reason.COMPUTE,
        "%s refused a call about the cluster %s (HTTP %d): %s"
            .formatted(workspace, id, error.getStatusCode(), message));
  }

  private String state() {
    return Objects.toString(details.getState(), "UNKNOWN");
  }

  private ConnectionException problem(String text) {
    return new ConnectionException(Reason.COMPUTE, "The Databricks " + this + " " + text);
  }

  @Override
  public String toString() {
    return "cluster \""
        + details.getClusterName()
        + "\" ("
        + id
        + ", runtime "
        + details.getSparkVersion()
        + ", "
        + state()
        + ")";
  }
}
