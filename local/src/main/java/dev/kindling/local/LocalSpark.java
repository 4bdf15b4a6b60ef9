package dev.kindling.local;

import dev.kindling.ConnectionException;
import dev.kindling.Spark;
import dev.kindling.local.internal.Server;
import dev.kindling.local.internal.ServerSettings;
import dev.kindling.local.internal.Warehouse;
import java.nio.file.Path;

/**
 * A Spark Connect server in a child process. It listens on loopback only, behind a random token,
 * and ends with this JVM however that ends. Its tables go with it; relative paths are those of this
 * process. Thread-safe.
 *
 * <pre>{@code
 * try (LocalSpark server = LocalSpark.start(); Spark spark = server.connect()) {
 *   spark.range(3).show();
 * }
 * }</pre>
 */
public final class LocalSpark implements AutoCloseable {
  /** The Spark that starts unless another is named. */
  public static final String DEFAULT_VERSION = ServerSettings.DEFAULT_VERSION;

  private final Server server;

  private LocalSpark(Server server) {
    this.server = server;
  }

  /**
   * Starts Spark 4.2.0 with four task slots. The first start downloads its jars with Maven's
   * settings.
   */
  public static LocalSpark start() {
    return builder().start();
  }

  /** Starts a server that differs from the default. */
  public static Builder builder() {
    return new Builder();
  }

  /** A new connection, with a session of its own. */
  public Spark connect() {
    return Spark.connect(url());
  }

  /** The connection string. It holds the token, so treat it as a secret. */
  public String url() {
    return server.url();
  }

  /** The server's process. */
  public ProcessHandle process() {
    return server.process();
  }

  /** The server's log, which also has what functions print. It goes when the server does. */
  public Path log() {
    return server.log();
  }

  /** Ends the server and removes its files. */
  @Override
  public void close() {
    server.close();
  }

  /** The settings of a server. Not thread-safe. */
  public static final class Builder {
    final ServerSettings settings = new ServerSettings();

    private Builder() {}

    /** The Spark version, such as {@code 4.1.2}. */
    public Builder version(String version) {
      settings.namedVersion = version;
      return this;
    }

    /**
     * Spark's master: {@code local[4]} by default, or {@code local-cluster[2,1,1024]} for separate
     * executors.
     */
    public Builder master(String master) {
      return conf("spark.master", master);
    }

    /** The server's heap, such as {@code 1g}. The default is {@code 2g}. */
    public Builder memory(String size) {
      settings.memory = size;
      return this;
    }

    /** Any Spark setting. */
    public Builder conf(String key, String value) {
      settings.conf.put(key, value);
      return this;
    }

    /** Adds a Maven artifact, as {@code group:artifact:version}, to the server's class path. */
    public Builder dependency(String coordinates) {
      settings.dependencies.add(coordinates);
      return this;
    }

    /** Adds the release of Delta Lake that suits the Spark version, and its settings. */
    public Builder delta() {
      settings.delta = true;
      return this;
    }

    /**
     * Keeps its tables in the user's {@linkplain KeptSpark#warehouse warehouse}, where they last.
     */
    public Builder lasting() {
      settings.warehouse = Warehouse.ofUser();
      return this;
    }

    /** The JDK that runs the server. The default is this JVM's. */
    public Builder javaHome(Path home) {
      settings.javaHome = home;
      return this;
    }

    /** Allows Spark 3.5, which listens on every network interface and checks no token. */
    public Builder allowUnprotected() {
      settings.allowUnprotected = true;
      return this;
    }

    /**
     * Starts the server and waits until it listens.
     *
     * @throws ConnectionException if its jars cannot be had, or it does not start
     */
    public LocalSpark start() {
      return new LocalSpark(Server.start(settings, false));
    }
  }
}
