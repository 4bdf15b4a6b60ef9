package dev.kindling.local.internal;

import dev.kindling.ConnectionException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What a local server is to be. */
public final class ServerSettings {
  public static final String DEFAULT_VERSION = "4.2.0";

  /** The release of Delta Lake for each line of Spark. */
  private static final Map<String, String> DELTA =
      Map.of(
          "3.5", "io.delta:delta-spark_2.12:3.3.2",
          "4.0", "io.delta:delta-spark_2.13:4.0.1",
          "4.1", "io.delta:delta-spark_4.1_2.13:4.4.1",
          "4.2", "io.delta:delta-spark_4.2_2.13:4.4.1");

  private static final String EXTENSIONS = "spark.sql.extensions";

  public @Nullable String namedVersion;
  public String memory = "2g";
  public Path javaHome = Path.of(System.getProperty("java.home"));
  public boolean allowUnprotected;
  public boolean delta;

  /** Where tables are kept. With none, they go with the server. */
  public @Nullable Warehouse warehouse;

  public final Map<String, String> conf = new LinkedHashMap<>();
  public final List<String> dependencies = new ArrayList<>();

  public String version() {
    return Objects.requireNonNullElse(namedVersion, DEFAULT_VERSION);
  }

  boolean isSpark3() {
    return version().startsWith("3.");
  }

  String scalaVersion() {
    return isSpark3() ? "2.12" : "2.13";
  }

  /** Whether the server gets Delta Lake: on request, or for the tables of its warehouse. */
  public boolean hasDelta() {
    return delta || (warehouse != null && warehouse.needsDelta());
  }

  List<String> artifacts() {
    // Spark's parent pins the versions that its own distribution has.
    List<String> modules =
        new ArrayList<>(List.of("parent_%s:%s@pom", "core_%s:%s", "sql_%s:%s", "connect_%s:%s"));
    if (warehouse != null) {
      modules.add("hive_%s:%s");
    }
    List<String> artifacts = new ArrayList<>();
    for (String name : modules) {
      artifacts.add("org.apache.spark:spark-" + name.formatted(scalaVersion(), version()));
    }
    if (hasDelta()
        && dependencies.stream().noneMatch(name -> name.startsWith("io.delta:delta-spark"))) {
      artifacts.add(deltaArtifact());
    }
    artifacts.addAll(dependencies);
    return artifacts;
  }

  private String deltaArtifact() {
    String artifact = DELTA.get(version().replaceFirst("^(\\d+\\.\\d+).*", "$1"));
    if (artifact == null) {
      throw new ConnectionException(
          ConnectionException.Reason.SETTINGS,
          "Kindling knows a Delta Lake for Spark %s, but not for %s.\n  Name its io.delta:delta-spark artifact as a dependency."
              .formatted(String.join(", ", new TreeSet<>(DELTA.keySet())), version()));
    }
    return artifact;
  }

  /** The user's settings, with those that Delta Lake needs. */
  Map<String, String> sparkConf() {
    Map<String, String> all = new LinkedHashMap<>(conf);
    if (hasDelta()) {
      all.merge(
          EXTENSIONS,
          "io.delta.sql.DeltaSparkSessionExtension",
          (given, added) -> given.contains(added) ? given : given + "," + added);
      all.putIfAbsent(
          "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog");
      // Delta reads its log in 50 tasks by default, which is slow on one machine.
      all.putIfAbsent("spark.databricks.delta.snapshotPartitions", "1");
    }
    return all;
  }
}
