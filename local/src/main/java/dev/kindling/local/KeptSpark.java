package dev.kindling.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.kindling.local.internal.Server;
import dev.kindling.local.internal.ServerRecord;
import dev.kindling.local.internal.ServerSettings;
import dev.kindling.local.internal.Warehouse;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The user's one local server that outlives the process that started it, as {@code kindling local
 * start} leaves. Immutable.
 */
@SuppressWarnings("try") // The record's lock is only held.
public final class KeptSpark {
  private final ServerRecord.Running server;

  private KeptSpark(ServerRecord.Running server) {
    this.server = server;
  }

  /** The server, if one is running. */
  public static Optional<KeptSpark> find() {
    return ServerRecord.find().map(KeptSpark::new);
  }

  /**
   * The running server, after starting one with these settings if there was none.
   *
   * @throws IllegalArgumentException if one is running that lacks something that the settings name
   */
  public static KeptSpark start(LocalSpark.Builder wanted) throws IOException {
    ServerSettings settings = wanted.settings;
    try (FileChannel lock = ServerRecord.lock()) {
      ServerRecord.Running server = ServerRecord.find().orElse(null);
      if (server != null && !meets(server, settings)) {
        throw new IllegalArgumentException(
            "Spark "
                + server.version()
                + " is running with other settings. Run `kindling local stop` first.");
      }
      if (server == null) {
        Server started = Server.start(settings, true);
        server =
            new ServerRecord.Running(
                started.process(),
                started.url(),
                settings.version(),
                started.folder(),
                settings.warehouse == null ? null : settings.warehouse.folder(),
                settings.hasDelta(),
                extras(settings));
        ServerRecord.save(server);
      }
      return new KeptSpark(server);
    }
  }

  private static boolean meets(ServerRecord.Running server, ServerSettings settings) {
    return (settings.namedVersion == null || settings.namedVersion.equals(server.version()))
        && (!settings.delta || server.delta())
        && (settings.warehouse == null) == (server.warehouse() == null)
        && ((settings.conf.isEmpty() && settings.dependencies.isEmpty())
            || extras(settings).equals(server.extras()));
  }

  /** A digest, since a setting may be a secret. */
  private static String extras(ServerSettings settings) {
    return Hashing.sha256()
        .hashString(settings.conf + " " + settings.dependencies, UTF_8)
        .toString();
  }

  /** Stops the server, and says whether one was running. The warehouse keeps its tables. */
  public static boolean stop() throws IOException {
    try (FileChannel lock = ServerRecord.lock()) {
      Optional<ServerRecord.Running> server = ServerRecord.find();
      server.ifPresent(running -> Server.stop(running.process(), running.folder()));
      ServerRecord.forget();
      return server.isPresent();
    }
  }

  /**
   * The folder in which the tables of a {@linkplain LocalSpark.Builder#lasting lasting} server are.
   */
  public static Path warehouse() {
    return Warehouse.ofUser().folder();
  }

  /**
   * Stops the server and removes every table of the warehouse, unless another server is using it.
   */
  public static void reset() throws IOException {
    stop();
    Warehouse.ofUser().reset();
  }

  /** The connection string. It holds the token, so treat it as a secret. */
  public String url() {
    return server.url();
  }

  /** Its Spark version. */
  public String version() {
    return server.version();
  }

  /** Whether it has Delta Lake. */
  public boolean hasDelta() {
    return server.delta();
  }

  /** The folder where its tables last, or none if they end with it. */
  public Optional<Path> tables() {
    return Optional.ofNullable(server.warehouse());
  }

  /** Its version, address, process and log. Never the token. */
  @Override
  public String toString() {
    return server.toString();
  }
}
