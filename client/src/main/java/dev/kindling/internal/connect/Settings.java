package dev.kindling.internal.connect;

import dev.kindling.spi.ConnectionRequest;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the user said about a connection. It holds secrets, so it has no {@code toString}. */
public final class Settings {
  public Map<String, String> environment = System.getenv();
  public @Nullable String remote;
  public @Nullable String profile;
  public @Nullable String cluster;
  public boolean serverless;
  public boolean startCluster;
  public @Nullable Supplier<String> token;
  public @Nullable Path trustedCertificates;
  public @Nullable String proxy;
  public final Map<String, String> headers = new LinkedHashMap<>();

  /** The value of a variable, unless it is unset or blank. */
  public Optional<String> variable(String name) {
    return ConnectionRequest.variable(environment, name);
  }

  /** Whether code, as opposed to the environment, asked for Databricks. */
  public boolean asksForDatabricks() {
    return profile != null || cluster != null || serverless;
  }
}
