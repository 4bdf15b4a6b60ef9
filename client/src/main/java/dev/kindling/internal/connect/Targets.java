package dev.kindling.internal.connect;

import dev.kindling.ConnectionException;
import dev.kindling.ConnectionException.Reason;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Chooses the server: what code says, then {@code SPARK_REMOTE}, then Databricks' own settings. */
public final class Targets {
  private Targets() {}

  /** Whether anything names a server. Makes no network call. */
  public static boolean isConfigured(Settings settings) {
    return settings.asksForDatabricks()
        || remote(settings).isPresent()
        || namesWorkspace(settings)
        || new Providers(settings).anyIsConfigured();
  }

  public static Endpoint resolve(Settings settings) {
    if (settings.remote != null && settings.asksForDatabricks()) {
      throw new ConnectionException(
          Reason.SETTINGS,
          "connect: both a connection string and a Databricks profile, cluster or serverless are given. Choose one.");
    }
    if (!isConfigured(settings)) {
      throw new ConnectionException(
          Reason.NOT_CONFIGURED,
          """
          connect: nothing says where Spark is. Do one of these:
            set SPARK_REMOTE=sc://host:15002, or call Spark.connect("sc://host:15002")
            for Databricks, add kindling-databricks and set DATABRICKS_HOST and DATABRICKS_CLUSTER_ID, or use a ~/.databrickscfg profile
            for a Spark on this machine, add kindling-local and call LocalSpark.start().connect(), or use `kindling run`""");
    }
    Endpoint endpoint =
        remote(settings)
            .filter(found -> !settings.asksForDatabricks())
            .map(found -> ConnectionString.parse(found.getValue(), found.getKey(), settings))
            .orElseGet(() -> new Providers(settings).resolve());
    endpoint.headers.putAll(settings.headers);
    endpoint.trustedCertificates = Tls.certificates(settings);
    endpoint.proxy = Proxies.choose(endpoint.host, endpoint.tls, settings);
    if (endpoint.userAgent.isEmpty()) {
      endpoint.userAgent = settings.variable("SPARK_CONNECT_USER_AGENT").orElse("");
    }
    return endpoint;
  }

  /** Where the connection string is, and the string. */
  private static Optional<Map.Entry<String, String>> remote(Settings settings) {
    return Optional.ofNullable(settings.remote)
        .map(text -> Map.entry("the given URL", text))
        .or(
            () ->
                Optional.ofNullable(System.getProperty("spark.remote"))
                    .map(text -> Map.entry("the spark.remote property", text)))
        .or(() -> settings.variable("SPARK_REMOTE").map(text -> Map.entry("SPARK_REMOTE", text)));
  }

  private static boolean namesWorkspace(Settings settings) {
    return Stream.of(
            "HOST",
            "CONFIG_PROFILE",
            "CONFIG_FILE",
            "CLUSTER_ID",
            "SERVERLESS_COMPUTE_ID",
            "TOKEN",
            "CLIENT_ID")
        .anyMatch(name -> settings.variable("DATABRICKS_" + name).isPresent());
  }
}
