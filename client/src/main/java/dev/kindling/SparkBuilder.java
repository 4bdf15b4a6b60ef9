package dev.kindling;

import com.google.common.collect.Comparators;
import dev.kindling.internal.connect.Endpoint;
import dev.kindling.internal.connect.Settings;
import dev.kindling.internal.connect.Targets;
import dev.kindling.internal.session.ProgressBar;
import dev.kindling.internal.session.Session;
import dev.kindling.internal.ship.Extras;
import dev.kindling.internal.transport.GrpcTransport;
import dev.kindling.internal.transport.TimeoutPolicy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The settings of a connection. What is set here wins over the environment. Not thread-safe. */
public final class SparkBuilder {
  private static final Logger LOG = LoggerFactory.getLogger("dev.kindling");

  private final Settings settings = new Settings();
  private final List<Class<?>> classes = new ArrayList<>();
  private final List<Path> jars = new ArrayList<>();
  private final List<String> resources = new ArrayList<>();
  private TimeoutPolicy patience =
      new TimeoutPolicy(Duration.ofMinutes(1), Duration.ofSeconds(20), launcherTimeout());
  private Consumer<Progress> listener = progress -> {};
  private boolean progressBar = Boolean.getBoolean("kindling.terminal");

  SparkBuilder() {}

  /** The server, as {@code sc://host[:port][/;key=value...]}. */
  public SparkBuilder remote(String url) {
    settings.remote = Objects.requireNonNull(url);
    return this;
  }

  /** A source of bearer tokens for {@link #remote}, which is asked before every call. */
  public SparkBuilder token(Supplier<String> tokens) {
    settings.token = tokens;
    return this;
  }

  /** A Databricks profile in {@code ~/.databrickscfg}. */
  public SparkBuilder profile(String name) {
    settings.profile = name;
    return this;
  }

  /** A Databricks cluster, by id. */
  public SparkBuilder cluster(String id) {
    settings.cluster = id;
    return this;
  }

  /** Databricks' serverless compute. */
  public SparkBuilder serverless() {
    settings.serverless = true;
    return this;
  }

  /** Allows a stopped Databricks cluster to be started, which costs money. */
  public SparkBuilder startCluster() {
    settings.startCluster = true;
    return this;
  }

  /** A header for every call. */
  public SparkBuilder header(String name, String value) {
    settings.headers.put(name, value);
    return this;
  }

  /** Trusts the authorities in a PEM file, in place of the JDK's. */
  public SparkBuilder trustedCertificates(Path pem) {
    settings.trustedCertificates = pem;
    return this;
  }

  /** Tunnels through {@code http://[user:password@]host:port}, whatever HTTPS_PROXY says. */
  public SparkBuilder proxy(String url) {
    settings.proxy = url;
    return this;
  }

  /** The variables to read in place of this process's. */
  public SparkBuilder environment(Map<String, String> variables) {
    settings.environment = Map.copyOf(variables);
    return this;
  }

  /** Cancels any query that takes longer. By default none is. */
  public SparkBuilder timeout(Duration limit) {
    patience = new TimeoutPolicy(patience.retry(), patience.silence(), positive(limit));
    return this;
  }

  /** How long to keep trying once a working connection fails. The default is a minute. */
  public SparkBuilder retryFor(Duration limit) {
    patience = new TimeoutPolicy(positive(limit), patience.silence(), patience.timeout());
    return this;
  }

  /** How long a call may be silent before its connection is tested. The default is 20 seconds. */
  public SparkBuilder maxSilence(Duration limit) {
    patience = new TimeoutPolicy(patience.retry(), positive(limit), patience.timeout());
    return this;
  }

  /** Tells a listener how each query is getting on, in the thread that waits for the query. */
  public SparkBuilder onProgress(Consumer<Progress> progressListener) {
    listener = listener.andThen(progressListener);
    return this;
  }

  /** Draws a progress bar on stderr, if that is a terminal. */
  public SparkBuilder progressBar() {
    progressBar = ProgressBar.onTerminal();
    return this;
  }

  /**
   * Ships all members of classes that only reflection finds with every function, and all that they
   * reach.
   */
  public SparkBuilder ship(Class<?>... types) {
    classes.addAll(List.of(types));
    return this;
  }

  /** Ships whole jars with every function. Their static initializers run on the cluster. */
  public SparkBuilder ship(Path... jarFiles) {
    jars.addAll(List.of(jarFiles));
    return this;
  }

  /** Ships class path resources, or folders of them, whose names the code computes. */
  public SparkBuilder shipResources(String... names) {
    resources.addAll(List.of(names));
    return this;
  }

  /** Whether this builder or the environment names a server. Makes no network call. */
  public boolean isConfigured() {
    return Targets.isConfigured(settings);
  }

  /**
   * Connects.
   *
   * @throws ConnectionException if nothing names a server, or it cannot be reached
   */
  public Spark connect() {
    Endpoint endpoint = Targets.resolve(settings);
    Consumer<Progress> progress =
        progressBar ? listener.andThen(new ProgressBar(System.err)) : listener;
    Extras extras = new Extras(List.copyOf(classes), List.copyOf(jars), List.copyOf(resources));
    Session session =
        new Session(GrpcTransport.open(endpoint, patience), endpoint, extras, progress);
    LOG.info("Connected to {}", session);
    return new Spark(session);
  }

  private static Duration positive(Duration limit) {
    if (limit.isNegative() || limit.isZero()) {
      throw new IllegalArgumentException("the duration must be positive, but is " + limit);
    }
    return Comparators.min(limit, Duration.ofDays(36_500));
  }

  /** The {@code --timeout} of {@code kindling run} and {@code kindling shell}. */
  private static @Nullable Duration launcherTimeout() {
    return Optional.ofNullable(System.getProperty("kindling.timeout"))
        .map(Duration::parse)
        .orElse(null);
  }
}
