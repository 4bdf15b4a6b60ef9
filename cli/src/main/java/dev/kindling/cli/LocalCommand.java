package dev.kindling.cli;

import dev.kindling.ConnectionException;
import dev.kindling.local.KeptSpark;
import dev.kindling.local.LocalSpark;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "local",
    description = "Keeps a Spark running on this machine, and looks after its lasting warehouse.",
    synopsisSubcommandLabel = "start|status|stop|reset",
    footer = {"", "Example:", "  kindling local start --delta"})
final class LocalCommand {
  /** What the kept server is to be. */
  static final class StartOptions {
    @Option(
        names = "--spark-version",
        paramLabel = "VERSION",
        description = "Default: " + LocalSpark.DEFAULT_VERSION + ".")
    @Nullable String version;

    @Option(names = "--memory", paramLabel = "SIZE", description = "Its heap (default: 2g).")
    @Nullable String memory;

    @Option(names = "--delta", description = "Adds Delta Lake, now and in later commands.")
    boolean delta;

    @Option(
        names = "--conf",
        paramLabel = "KEY=VALUE",
        description = "A Spark setting. May be repeated.")
    Map<String, String> conf = new LinkedHashMap<>();

    @Option(
        names = "--dependency",
        paramLabel = "GROUP:ARTIFACT:VERSION",
        description = "A library for the server. May be repeated.")
    List<String> dependencies = new ArrayList<>();

    @Option(
        names = "--temporary",
        description = "Leaves the warehouse out: its tables end with it.")
    boolean temporary;

    LocalSpark.Builder settings() {
      LocalSpark.Builder server = ConnectionOptions.localSpark(version, delta, temporary);
      Optional.ofNullable(memory).ifPresent(server::memory);
      conf.forEach(server::conf);
      dependencies.forEach(server::dependency);
      return server;
    }
  }

  @Command(
      name = "start",
      description = "Starts the server, unless it runs.",
      footer = {
        "",
        "Example:",
        "  kindling local start --delta --conf spark.sql.session.timeZone=UTC"
      })
  int start(@Mixin StartOptions options) throws IOException {
    Stdout.println(describe(KeptSpark.start(options.settings())));
    System.err.println("Commands use it when no other server is configured, or with --local.");
    return ExitCodes.OK;
  }

  private static String describe(KeptSpark server) {
    return "running: "
        + server
        + "\nwarehouse: "
        + server.tables().map(Path::toString).orElse("none, so its tables end with it");
  }

  @Command(
      name = "status",
      description = "Names the warehouse, says whether the server runs, and exits with 3 if not.",
      footer = {"", "Example:", "  export SPARK_REMOTE=$(kindling local status --url)"})
  int status(
      @Option(names = "--url", description = "Prints only the connection string, with its token.")
          boolean url)
      throws IOException {
    KeptSpark server = KeptSpark.find().orElse(null);
    if (server == null) {
      if (!url) {
        Stdout.println("warehouse: " + KeptSpark.warehouse());
      }
      throw new ConnectionException(
          ConnectionException.Reason.NOT_CONFIGURED,
          "no local Spark is running. Run `kindling local start`.");
    }
    Stdout.println(url ? server.url() : describe(server));
    return ExitCodes.OK;
  }

  @Command(
      name = "stop",
      description = "Stops the server. The warehouse keeps its tables.",
      footer = {"", "Example:", "  kindling local stop"})
  int stop() throws IOException {
    System.err.println(
        KeptSpark.stop() ? "The local Spark has stopped." : "No local Spark is running.");
    return ExitCodes.OK;
  }

  @Command(
      name = "reset",
      description = "Stops the server, and removes every table of the warehouse.",
      footer = {"", "Example:", "  kindling local reset --yes"})
  int reset(
      @Option(
              names = {"-y", "--yes"},
              description = "Does not ask first.")
          boolean yes)
      throws IOException {

    if (!yes) {
      System.err.print("Remove every table in " + KeptSpark.warehouse() + "? [y/N] ");
      String answer =
          new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).readLine();
      if (answer == null || !answer.strip().matches("(?i)y|yes")) {
        throw new IllegalArgumentException(
            "nothing was removed. To go on without being asked, add --yes.");
      }
    }
    KeptSpark.reset();
    System.err.println("The warehouse is empty.");
    return ExitCodes.OK;
  }
}
