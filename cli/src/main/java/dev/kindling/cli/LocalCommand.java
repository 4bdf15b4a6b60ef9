package dev.kindling.cli;

import com.google.common.hash.Hashing;
import dev.kindling.ConnectionException;
import dev.kindling.local.internal.Server;
import dev.kindling.local.internal.ServerSettings;
import dev.kindling.local.internal.Warehouse;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
        description = "Default: " + ServerSettings.DEFAULT_VERSION + ".")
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

    ServerSettings settings() {
      ServerSettings settings = new ServerSettings();
      settings.version = Objects.requireNonNullElse(version, settings.version);
      settings.memory = Objects.requireNonNullElse(memory, settings.memory);
      settings.delta = delta;
      settings.conf.putAll(conf);
      settings.dependencies.addAll(dependencies);
      settings.warehouse = temporary ? null : Warehouse.ofUser();
      settings.detached = true;
      return settings;
    }

    /** Whether a server that runs is all that these options ask for. */
    boolean areMetBy(LocalState.Running server) {
      return (version == null || version.equals(server.version()))
          && (!delta || server.delta())
          && temporary == (server.warehouse() == null)
          && ((conf.isEmpty() && dependencies.isEmpty()) || extras().equals(server.extras()));
    }

    /** A digest, since a setting may be a secret. */
    String extras() {
      return Hashing.sha256()
          .hashString(conf + " " + dependencies, StandardCharsets.UTF_8)
          .toString();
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
  @SuppressWarnings("try") // The lock is only held.
  int start(@Mixin StartOptions options) throws IOException {
    try (FileChannel lock = LocalState.lock()) {
      LocalState.Running server = LocalState.find().orElse(null);
      if (server != null && !options.areMetBy(server)) {
        throw new IllegalArgumentException(
            "Spark "
                + server.version()
                + " is running with other settings. Run `kindling local stop` first.");
      }
      if (server == null) {
        ServerSettings settings = options.settings();
        Server started = Server.start(settings);
        server =
            new LocalState.Running(
                started.process(),
                started.url(),
                settings.version,
                started.folder(),
                settings.warehouse == null ? null : settings.warehouse.folder(),
                settings.hasDelta(),
                options.extras());
        LocalState.save(server);
      }
      Stdout.println(describe(server));
    }
    System.err.println("Commands use it when no other server is configured, or with --local.");
    return ExitCodes.OK;
  }

  private static String describe(LocalState.Running server) {
    return "running: "
        + server
        + "\nwarehouse: "
        + Objects.toString(server.warehouse(), "none, so its tables end with it");
  }

  @Command(
      name = "status",
      description = "Names the warehouse, says whether the server runs, and exits with 3 if not.",
      footer = {"", "Example:", "  export SPARK_REMOTE=$(kindling local status --url)"})
  int status(
      @Option(names = "--url", description = "Prints only the connection string, with its token.")
          boolean url)
      throws IOException {
    LocalState.Running server = LocalState.find().orElse(null);
    if (server == null) {
      if (!url) {
        Stdout.println("warehouse: " + Warehouse.ofUser().folder());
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
        stopServer() ? "The local Spark has stopped." : "No local Spark is running.");
    return ExitCodes.OK;
  }

  @SuppressWarnings("try")
  private static boolean stopServer() throws IOException {
    try (FileChannel lock = LocalState.lock()) {
      Optional<LocalState.Running> server = LocalState.find();
      server.ifPresent(running -> Server.stop(running.process(), running.folder()));
      LocalState.forget();
      return server.isPresent();
    }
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
    Warehouse warehouse = Warehouse.ofUser();
    if (!yes) {
      System.err.print("Remove every table in " + warehouse.folder() + "? [y/N] ");
      String answer =
          new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).readLine();
      if (answer == null || !answer.strip().matches("(?i)y|yes")) {
        throw new IllegalArgumentException(
            "nothing was removed. To go on without being asked, add --yes.");
      }
    }
    stopServer();
    warehouse.reset();
    System.err.println("The warehouse is empty.");
    return ExitCodes.OK;
  }
}
