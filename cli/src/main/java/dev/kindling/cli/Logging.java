package dev.kindling.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Map;

/** Keeps stderr to Kindling's own notices, in this JVM and in those that it starts. */
final class Logging {
  static final Map<String, String> PROPERTIES =
      Map.of(
          "org.slf4j.simpleLogger.showThreadName", "false",
          "org.slf4j.simpleLogger.showLogName", "false",
          "org.slf4j.simpleLogger.log.com.databricks", "off",
          "org.slf4j.simpleLogger.log.org.apache", "error",
          "org.slf4j.simpleLogger.log.org.eclipse", "error",
          "org.slf4j.simpleLogger.log.eu.maveniverse", "error",
          "slf4j.internal.verbosity", "ERROR",
          "java.util.logging.config.class", QuietGrpc.class.getName());

  private Logging() {}

  /**
   * Called by java.util.logging. gRPC would log, with a stack, each fault that Kindling reports.
   */
  public static final class QuietGrpc {
    public QuietGrpc() throws IOException {
      String configuration =
          "handlers=java.util.logging.ConsoleHandler\nio.grpc.level=OFF\norg.apache.http.level=OFF\n";
      java.util.logging.LogManager.getLogManager()
          .readConfiguration(new ByteArrayInputStream(configuration.getBytes(UTF_8)));
    }
  }
}
