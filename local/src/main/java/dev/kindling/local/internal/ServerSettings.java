package dev.kindling.local.internal;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a local server is to be. */
public final class ServerSettings {
  public static final String DEFAULT_VERSION = "4.2.0";

  public String version = DEFAULT_VERSION;
  public String memory = "2g";
  public Path javaHome = Path.of(System.getProperty("java.home"));
  public boolean allowUnprotected;

  /** Whether the server outlives this JVM. */
  public boolean detached;

  public final Map<String, String> conf = new LinkedHashMap<>();
  public final List<String> dependencies = new ArrayList<>();

  boolean isSpark3() {
    return version.startsWith("3.");
  }

  String scalaVersion() {
    return isSpark3() ? "2.12" : "2.13";
  }

  List<String> artifacts() {
    // Spark's parent pins the versions that its own distribution has.
    Stream<String> spark =
        Stream.of("parent_%s:%s@pom", "core_%s:%s", "sql_%s:%s", "connect_%s:%s")
            .map(name -> "org.apache.spark:spark-" + name.formatted(scalaVersion(), version));
    return Stream.concat(spark, dependencies.stream()).toList();
  }
}
