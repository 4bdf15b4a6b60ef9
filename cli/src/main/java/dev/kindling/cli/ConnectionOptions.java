package dev.kindling.cli;

import com.google.common.base.Strings;
import dev.kindling.Spark;
import dev.kindling.SparkBuilder;
import dev.kindling.local.KeptSpark;
import dev.kindling.local.LocalSpark;
import dev.kindling.spi.ConnectionRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;

/** The options by which every command finds its server. */
final class ConnectionOptions {
  private static final Logger LOG = LoggerFactory.getLogger("dev.kindling");

  @Option(
      names = "--remote",
      paramLabel = "URL",
      description = "Connects to sc://host:port. Prefer SPARK_REMOTE for one with a token.")
  @Nullable String remote;

  @Option(
      names = "--profile",
      paramLabel = "NAME",
      description = "Uses a profile of ~/.databrickscfg.")
  @Nullable String profile;

  @Option(names = "--cluster", paramLabel = "ID", description = "Uses a Databricks cluster.")
  @Nullable String cluster;

  @Option(names = "--serverless", description = "Uses Databricks' serverless compute.")
  boolean serverless;

  @Option(
      names = "--start-cluster",
      description = "Starts the cluster if it is stopped, which costs money.")
  boolean startCluster;

  @Option(
      names = "--local",
      description = "Uses a Spark on this machine, whatever else is configured.")
  boolean local;

  @Option(
      names = "--spark-version",
      paramLabel = "VERSION",
      description = "The version of the local Spark (default: " + LocalSpark.DEFAULT_VERSION + ").")
  @Nullable String sparkVersion;

  @Option(
      names = "--delta",
      description = "Gives the local Spark Delta Lake, now and in later commands.")
  boolean delta;

  @Option(
      names = "--temporary",
      description = "Starts a local Spark without the lasting warehouse.")
  boolean temporary;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "Cancels a query that takes longer.")
  @Nullable Double timeout;

  /**
   * A server, chosen but not yet connected to.
   *
   * @param variables what makes another process choose it too; an empty value unsets a variable
   * @param own the local server, if it was started for this command alone
   */
  record Target(SparkBuilder builder, Map<String, String> variables, @Nullable LocalSpark own)
      implements AutoCloseable {
    @Override
    public void close() {
      if (own != null) {
        own.close();
      }
    }
  }

  /** Work with a connection. */
  interface Work {
    void run(Spark spark) throws IOException;
  }

  int use(Work work) throws IOException {
    try (Target target = choose();
        Spark spark = target.builder().connect()) {
      work.run(spark);
      return ExitCodes.OK;
    }
  }

  /** Refuses to put a table where it would be gone a moment later, and provides its format. */
  void prepareToSave(@Nullable String format) {
    if (temporary) {
      throw new IllegalArgumentException(
          "the table would be lost when this command's own Spark ends. Leave --temporary out.");
    }
    delta |= "delta".equalsIgnoreCase(format) && wantsLocal();
  }

  private boolean wantsLocal() {
    boolean databricks = profile != null || cluster != null || serverless;
    if (Stream.of(local, remote != null, databricks).filter(given -> given).count() > 1
        || (cluster != null && serverless)) {
      throw new IllegalArgumentException(
          "choose one of --local, --remote, and Databricks (--profile, with --cluster or --serverless).");
    }
    boolean wanted = local || !builder().isConfigured();
    if ((sparkVersion != null || delta || temporary) && !wanted) {
      throw new IllegalArgumentException(
          "--spark-version, --delta and --temporary are for the local Spark, but another server is configured. Add --local.");
    }
    return wanted;
  }

  private Optional<KeptSpark> runningLocal() {
    return KeptSpark.find()
        .filter(server -> sparkVersion == null || sparkVersion.equals(server.version()))
        .filter(server -> !temporary && (!delta || server.hasDelta()));
  }

  /** Only when nothing at all is configured does this fall back to a local server. */
  Target choose() {
    if (!wantsLocal()) {
      return new Target(builder(), variables(), null);
    }
    Optional<KeptSpark> running = runningLocal();
    if (running.isPresent()) {
      LOG.info("Using the local Spark that `kindling local start` started.");
      return local(running.get().url(), null);
    }
    LOG.info(
        "{} local Spark {} for this command. `kindling local start` keeps one running.",
        local ? "Starting a" : "No server is configured, so starting a",
        Objects.requireNonNullElse(sparkVersion, LocalSpark.DEFAULT_VERSION));
    LocalSpark server = localSpark(sparkVersion, delta, temporary).start();
    return local(server.url(), server);
  }

  static LocalSpark.Builder localSpark(@Nullable String version, boolean delta, boolean temporary) {
    LocalSpark.Builder server = LocalSpark.builder();
    Optional.ofNullable(version).ifPresent(server::version);
    if (delta) {
      server.delta();
    }
    return temporary ? server : server.lasting();
  }

  private Target local(String url, @Nullable LocalSpark own) {
    return new Target(builder().remote(url), Map.of("SPARK_REMOTE", url), own);
  }

  private SparkBuilder builder() {
    SparkBuilder builder = Spark.builder();
    if (Terminal.wantsProgressBar()) {
      builder.progressBar(true);
    }
    Optional.ofNullable(remote).ifPresent(builder::remote);
    Optional.ofNullable(profile).ifPresent(builder::profile);
    Optional.ofNullable(cluster).ifPresent(builder::cluster);
    timeLimit().ifPresent(builder::timeout);
    if (serverless) {
      builder.serverless();
    }
    return startCluster ? builder.startCluster() : builder;
  }

  private Optional<Duration> timeLimit() {
    return Optional.ofNullable(timeout)
        .map(seconds -> Duration.ofMillis(Math.round(seconds * 1000)));
  }

  private Map<String, String> variables() {
    Map<String, String> variables = new HashMap<>();
    if (remote != null || profile != null || cluster != null || serverless) {
      variables.put("SPARK_REMOTE", Strings.nullToEmpty(remote));
    }
    if (profile != null) {
      System.getenv().keySet().stream()
          .filter(ConnectionRequest::yieldsToProfile)
          .forEach(name -> variables.put(name, ""));
      variables.put("DATABRICKS_CONFIG_PROFILE", profile);
    }
    if (cluster != null || serverless) {
      variables.put("DATABRICKS_CLUSTER_ID", Strings.nullToEmpty(cluster));
      variables.put("DATABRICKS_SERVERLESS_COMPUTE_ID", serverless ? "auto" : "");
    }
    return variables;
  }
}
