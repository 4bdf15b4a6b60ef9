package dev.kindling.databricks.internal;

import com.databricks.sdk.core.DatabricksConfig;
import com.google.common.base.Strings;
import dev.kindling.ConnectionException;
import dev.kindling.ConnectionException.Reason;
import dev.kindling.internal.connect.Endpoint;
import dev.kindling.internal.connect.Provider;
import dev.kindling.internal.connect.Settings;
import java.util.Map;
import java.util.Optional;

/** Turns a workspace and its compute into a Spark Connect endpoint. */
public final class DatabricksProvider implements Provider {
  /** Called by {@link java.util.ServiceLoader}. */
  public DatabricksProvider() {}

  @Override
  public boolean isConfigured(Settings settings) {
    return Workspace.hasConfigFile(settings) && Workspace.read(settings).getHost() != null;
  }

  @Override
  public Endpoint resolve(Settings settings) {
    DatabricksConfig config = Workspace.read(settings);
    String origin =
        config.getProfile() != null
            ? "profile " + config.getProfile()
            : settings.variable("DATABRICKS_HOST").isPresent()
                ? "DATABRICKS_HOST"
                : "the default profile";
    Optional<String> cluster = cluster(settings, config, origin);
    Workspace workspace = Workspace.open(config, settings);
    Endpoint endpoint = workspace.endpoint();
    // Signing in now gives its own message, where a failed call would give gRPC's.
    Map<String, String> unused = workspace.authenticate();
    if (cluster.isPresent()) {
      Cluster running = Cluster.awaitRunning(workspace, cluster.get(), settings.startCluster);
      endpoint.headers.put("x-databricks-cluster-id", cluster.get());
      endpoint.description = endpoint + ", Databricks " + running + " (from " + origin + ")";
      endpoint.functionsProblem = running.functionsProblem().orElse(null);
    } else {
      endpoint.headers.put("x-databricks-session-id", endpoint.sessionId);
      endpoint.description = endpoint + ", Databricks serverless (from " + origin + ")";
    }
    return endpoint;
  }

  /**
   * The cluster's id, or none for serverless. Code wins over variables, and those over the profile.
   */
  private static Optional<String> cluster(
      Settings settings, DatabricksConfig config, String origin) {
    if (settings.serverless && settings.cluster != null) {
      throw new ConnectionException(
          Reason.SETTINGS, "connect: both a cluster and serverless are given. Choose one.");
    }
    if (settings.serverless || settings.cluster != null) {
      return Optional.ofNullable(settings.cluster);
    }
    boolean clusterVariableAlone =
        !Strings.isNullOrEmpty(config.getEnv().get("DATABRICKS_CLUSTER_ID"))
            && Strings.isNullOrEmpty(config.getEnv().get("DATABRICKS_SERVERLESS_COMPUTE_ID"));
    if (!Strings.isNullOrEmpty(config.getServerlessComputeId()) && !clusterVariableAlone) {
      return Optional.empty();
    }
    if (Strings.isNullOrEmpty(config.getClusterId())) {
      throw new ConnectionException(
          Reason.SETTINGS,
          "connect: "
              + origin
              + " names no compute.\n  Set DATABRICKS_CLUSTER_ID, or DATABRICKS_SERVERLESS_COMPUTE_ID=auto; or pass --cluster ID or --serverless; or put cluster_id in the profile.");
    }
    return Optional.of(config.getClusterId());
  }
}
