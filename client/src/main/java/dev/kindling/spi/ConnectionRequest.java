package dev.kindling.spi;

import com.google.common.collect.Maps;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the user said about a connection.
 *
 * @param environment the variables to read, without those that yield to a named profile
 * @param profile the profile that code named, or null
 * @param cluster the cluster that code named, or null
 * @param serverless whether code asked for serverless compute
 * @param mayStartCluster whether a stopped cluster may be started
 * @param sessionId the UUID that the session will have
 * @param network how hosts are to be reached
 */
public record ConnectionRequest(
    Map<String, String> environment,
    @Nullable String profile,
    @Nullable String cluster,
    boolean serverless,
    boolean mayStartCluster,
    String sessionId,
    Network network) {
  /** Copies the variables, and leaves out those that yield to a named profile. */
  public ConnectionRequest {
    environment =
        Map.copyOf(Maps.filterKeys(environment, name -> profile == null || !yieldsToProfile(name)));
  }

  /**
   * Whether a variable is ignored when code names a profile, so that no workspace gets another's
   * credentials.
   */
  public static boolean yieldsToProfile(String variable) {
    return variable.matches(
            "DATABRICKS_.*|ARM_(CLIENT_ID|CLIENT_SECRET|TENANT_ID|USE_MSI|ENVIRONMENT)|GOOGLE_CREDENTIALS")
        && !variable.matches("DATABRICKS_(CONFIG_FILE|CLI_PATH|OIDC_TOKEN)");
  }

  /** The value of a variable, unless it is unset or blank. */
  public Optional<String> variable(String name) {
    return variable(environment, name);
  }

  /** The value of a variable among some, unless it is unset or blank. */
  public static Optional<String> variable(Map<String, String> environment, String name) {
    return Optional.ofNullable(environment.get(name))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  /** Shows no variable, since one may be a secret. */
  @Override
  public String toString() {
    return "ConnectionRequest[profile=" + profile + ", cluster=" + cluster + "]";
  }
}
