package dev.kindling.internal.loader;

import java.util.List;
import java.util.stream.Stream;

/** Which classes the cluster has before any user code arrives. */
public final class Packages {
  private static final List<String> RUNTIME =
      Stream.of(
              "frame",
              "udf",
              "internal.loader",
              "internal.spark",
              "internal.task",
              "internal.util",
              "internal.vector")
          .map(name -> "dev.kindling." + name + ".")
          .toList();

  private Packages() {}

  /** Whether a class is in the runtime jar, which each connection uploads once. */
  public static boolean isRuntime(String className) {
    return className.startsWith("dev.kindling.")
        && RUNTIME.stream().anyMatch(className::startsWith);
  }

  /** Whether a class must be the server's own, and so is never shipped. */
  public static boolean isServer(String className) {
    return className.startsWith("org.apache.spark.") || className.startsWith("org.apache.hadoop.");
  }
}
