package dev.kindling.databricks.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Stopwatch;
import dev.kindling.CancelledException;
import dev.kindling.ConnectionException;
import dev.kindling.ConnectionException.Reason;
import dev.kindling.internal.util.Json;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A classic cluster, as the workspace describes it. */
record Cluster(
    String id, String name, String runtime, String state, String stateMessage, String chosenJdk) {
  private static final Logger LOG = LoggerFactory.getLogger("dev.kindling");
  private static final Duration START_TIME = Duration.ofMinutes(20);
  private static final int FIRST_RUNTIME_ON_JAVA_17 = 16;
  private static final int BUSY_TRIES = 6;

  /** Waits while the cluster starts. One that is stopped is started only if {@code mayStart}. */
  static Cluster awaitRunning(Workspace workspace, String id, boolean mayStart) {
    Stopwatch waited = Stopwatch.createStarted();
    boolean started = false;
    for (int polls = 0; ; polls++) {
      Cluster cluster = get(workspace, id);
      switch (cluster.state) {
        case "RUNNING", "RESIZING" -> {
          return cluster;
        }
        case "PENDING", "RESTARTING" -> started = true;
        case "TERMINATED", "TERMINATING" -> {
          if (started) {
            throw cluster.problem("did not start: " + cluster.stateMessage);
          }
          if (!mayStart) {
            throw cluster.problem(
                "is stopped.\n  Start it in the workspace, or let Kindling do so (which costs money) with --start-cluster or Spark.builder().startCluster().");
          }
          if (cluster.state.equals("TERMINATED")) {
            LOG.info("Starting the Databricks {}", cluster);
            JsonNode unused =
                call(
                    workspace,
                    id,
                    "POST",
                    "/api/2.1/clusters/start",
                    "{\"cluster_id\":" + Json.quote(id) + "}");
            started = true;
          }
        }
        default -> throw cluster.problem("cannot be used: " + cluster.stateMessage);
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
    JsonNode found =
        call(
            workspace,
            id,
            "GET",
            "/api/2.1/clusters/get?cluster_id=" + URLEncoder.encode(id, UTF_8),
            null);
    return new Cluster(
        id,
        found.path("cluster_name").asText(),
        found.path("spark_version").asText(),
        found.path("state").asText(),
        found.path("state_message").asText(),
        found.path("spark_env_vars").path("JNAME").asText());
  }

  private static JsonNode call(
      Workspace workspace, String id, String method, String path, @Nullable String body) {
    Workspace.Reply reply = workspace.call(method, path, body);
    for (int tries = 1; reply.status() >= 429 && tries < BUSY_TRIES; tries++) {
      LOG.warn("{} answered HTTP {}. Trying again.", workspace, reply.status());
      pause(tries);
      reply = workspace.call(method, path, body);
    }
    JsonNode json;
    try {
      json = new ObjectMapper().readTree(reply.body());
    } catch (JsonProcessingException e) {
      throw new ConnectionException(
          Reason.NETWORK,
          workspace + " answered HTTP " + reply.status() + ", and no JSON. Try again later.");
    }
    // Someone else may have started the cluster in the meantime.
    if (reply.status() == 200
        || (body != null && json.path("error_code").asText().equals("INVALID_STATE"))) {
      return json;
    }
    String message = json.path("message").asText();
    if (body == null && (reply.status() == 400 || reply.status() == 404)) {
      throw new ConnectionException(
          Reason.COMPUTE,
          workspace
              + " has no cluster "
              + id
              + ": "
              + message
              + "\n  The id is in the URL of the cluster's page, and looks like 0123-456789-abcdefgh.");
    }
    throw new ConnectionException(
        Reason.COMPUTE,
        workspace
            + " refused a call about the cluster "
            + id
            + " (HTTP "
            + reply.status()
            + "): "
            + message);
  }

  /** Why functions cannot run here, if the runtime tells. */
  Optional<String> functionsProblem() {
    Integer major = com.google.common.primitives.Ints.tryParse(runtime.replaceFirst("\\..*", ""));
    if (major == null
        || major >= FIRST_RUNTIME_ON_JAVA_17
        || chosenJdk.matches("zulu(17|2\\d).*")) {
      return Optional.empty();
    }
    return Optional.of(
        "functions need Java 17 on the cluster, but "
            + name
            + " has runtime "
            + runtime
            + ", which runs Java "
            + (chosenJdk.startsWith("zulu11") ? 11 : 8)
            + ".\n  Use runtime 16.4 or later, or set the cluster's environment variable JNAME=zulu17-ca-amd64. Queries work as they are.");
  }

  private ConnectionException problem(String text) {
    return new ConnectionException(Reason.COMPUTE, "The Databricks " + this + " " + text);
  }

  @Override
  public String toString() {
    return "cluster \"" + name + "\" (" + id + ", runtime " + runtime + ", " + state + ")";
  }
}
