package dev.kindling.cli;

import dev.kindling.ConnectionException;
import dev.kindling.local.internal.Server;
import dev.kindling.local.internal.ServerSettings;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "local",
    description =
        "Keeps a Spark running on this machine, for later commands to reuse. Its tables last until it stops.",
    synopsisSubcommandLabel = "start|status|stop",
    footer = {"", "Example:", "  kindling local start --spark-version 4.1.2"})
final class LocalCommand {
  @Command(
      name = "start",
      description = "Starts the server, unless it runs.",
      footer = {"", "Example:", "  kindling local start --memory 4g"})
  @SuppressWarnings("try") // The lock is only held.
  int start(
      @Option(
              names = "--spark-version",
              paramLabel = "VERSION",
              description = "Default: " + ServerSettings.DEFAULT_VERSION + ".")
          @Nullable String version,
      @Option(
              names = "--memory",
              paramLabel = "SIZE",
              defaultValue = "2g",
              description = "Its heap (default: 2g).")
          String memory)
      throws IOException {
    try (FileChannel lock = LocalState.lock()) {
      LocalState.Running server = LocalState.find().orElse(null);
      if (server != null && version != null && !version.equals(server.version())) {
        throw new IllegalArgumentException(
            "Spark "
                + server.version()
                + " is running. Run `kindling local stop` first; its tables end with it.");
      }
      if (server == null) {
        ServerSettings settings = new ServerSettings();
        settings.version = Objects.requireNonNullElse(version, settings.version);
        settings.memory = memory;
        settings.detached = true;
        Server started = Server.start(settings);
        server =
            new LocalState.Running(
                started.process(), started.url(), settings.version, started.folder());
        LocalState.save(server);
      }
      Stdout.println("running: " + server);
    }
    System.err.println(
        "Commands use it when no other server is configured, or with --local. Its tables are not kept after `kindling local stop`.");
    return ExitCodes.OK;
  }

  @Command(
      name = "status",
      description = "Says whether the server runs, and exits with 3 if not.",
      footer = {"", "Example:", "  export SPARK_REMOTE=$(kindling local status --url)"})
  int status(
      @Option(names = "--url", description = "Prints only the connection string, with its token.")
          boolean url)
      throws IOException {
    LocalState.Running server =
        LocalState.find()
            .orElseThrow(
                () ->
                    new ConnectionException(
                        ConnectionException.Reason.NOT_CONFIGURED,
                        "no local Spark is running. Run `kindling local start`."));
    Stdout.println(url ? server.url() : "running: " + server);
    return ExitCodes.OK;
  }

  @Command(
      name = "stop",
      description = "Stops the server, and removes its tables.",
      footer = {"", "Example:", "  kindling local stop"})
  @SuppressWarnings("try")
  int stop() throws IOException {
    try (FileChannel lock = LocalState.lock()) {
      Optional<LocalState.Running> server = LocalState.find();
      server.ifPresent(running -> Server.stop(running.process(), running.folder()));
      LocalState.forget();
      System.err.println(
          server.isPresent()
              ? "The local Spark has stopped, and its tables are gone."
              : "No local Spark is running.");
    }
    return ExitCodes.OK;
  }
}
