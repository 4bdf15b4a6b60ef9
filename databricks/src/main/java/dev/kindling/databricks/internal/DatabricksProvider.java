package dev.kindling.databricks.internal;

import com.databricks.sdk.core.DatabricksConfig;
import com.google.common.base.Strings;
import dev.kindling.ConnectionException;
import dev.kindling.ConnectionException.Reason;
import dev.kindling.spi.ConnectionProvider;
import dev.kindling.spi.ConnectionRequest;
import dev.kindling.spi.ProvidedEndpoint;
import java.util.Map;
import java.util.Optional;

/** Turns a workspace and its compute into a Spark Connect endpoint. */
public final class DatabricksProvider implements ConnectionProvider {
  /** Called by {@link java.util.ServiceLoader}. */
  public DatabricksProvider() {}

  @Override
  public boolean isConfigured(ConnectionRequest request) {
    return Workspace.hasConfigFile(request) && Workspace.read(request).getHost() != null;
  }

  @Override
  public ProvidedEndpoint resolve(ConnectionRequest request) {
    DatabricksConfig config = Workspace.read(request);
    String origin =
        config.getProfile() != null
            ? "profile " + config.getProfile()
            : request.variable("DATABRICKS_HOST").isPresent()
                ? "DATABRICKS_HOST"
                : "the default profile";
    Optional<String> cluster = cluster(request, config, origin);
    Workspace workspace = Workspace.open(config, request);

    // Signing in now gives its own message, where a failed call would give gRPC's.
    Map<String, String> unused = workspace.authenticate();
    if (cluster.isEmpty()) {
      return workspace.endpoint(
          Map.of("x-databricks-session-id", request.sessionId()),
          "Databricks serverless (from " + origin + ")",
          ComputeLimits.SERVERLESS);
    }
    Cluster running = Cluster.awaitRunning(workspace, cluster.get(), request.mayStartCluster());
    return workspace.endpoint(
        Map.of("x-databricks-cluster-id", cluster.get()),
        "Databricks " + running + " (from " + origin + ")",
        ComputeLimits.of(running.details()));
  }

  /**
   * The cluster's id, or none for serverless. Code wins over variables, and those over the profile.
   */
  private static Optional<String> cluster(
      ConnectionRequest request, DatabricksConfig config, String origin) {
    if (request.serverless() && request.cluster() != null) {
      throw new ConnectionException(
          Reason.SETTINGS, "connect: both a cluster and serverless are given. Choose one.");
    }
    if (request.serverless() || request.cluster() != null) {
      return Optional.ofNullable(request.cluster());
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
