package dev.kindling;

import com.google.common.collect.Comparators;
import com.google.common.primitives.Doubles;
import dev.kindling.internal.connect.Endpoint;
import dev.kindling.internal.connect.Settings;
import dev.kindling.internal.connect.Targets;
import dev.kindling.internal.session.ProgressBar;
import dev.kindling.internal.session.Session;
import dev.kindling.internal.session.SessionOptions;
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
  private Duration retryFor = Duration.ofMinutes(1);
  private Duration maxSilence = Duration.ofSeconds(20);
  private @Nullable Duration timeout;
  private Consumer<Progress> progressListeners = progress -> {};
  private @Nullable Consumer<FunctionLog> logListeners;
  private @Nullable Boolean progressBar;
  private boolean previewTables;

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

  /**
   * Cancels any query that takes longer. The default is {@code KINDLING_TIMEOUT}, in seconds, and
   * otherwise no limit.
   */
  public SparkBuilder timeout(Duration limit) {
    timeout = positive("timeout", limit);
    return this;
  }

  /** How long to keep trying once a working connection fails. The default is a minute. */
  public SparkBuilder retryFor(Duration limit) {
    retryFor = positive("retryFor", limit);
    return this;
  }

  /** How long a call may be silent before its connection is tested. The default is 20 seconds. */
  public SparkBuilder maxSilence(Duration limit) {
    maxSilence = positive("maxSilence", limit);
    return this;
  }

  /**
   * Tells a listener how each query is getting on, in the thread that waits for the query or, after
   * {@link Table#start}, in a background thread.
   */
  public SparkBuilder onProgress(Consumer<Progress> listener) {
    progressListeners = progressListeners.andThen(listener);
    return this;
  }

  /**
   * Gives a listener each line that a function prints, logs or warns of, in place of stderr. It is
   * called in a background thread, one line of a query at a time, and has had them all when that
   * query's rows end or its error is thrown. What it throws is logged, and the query goes on.
   */
  public SparkBuilder onFunctionLog(Consumer<FunctionLog> listener) {
    Objects.requireNonNull(listener);
    logListeners = logListeners == null ? listener : logListeners.andThen(listener);
    return this;
  }

  /** Draws a progress bar on stderr, if this JVM runs in a terminal. */
  public SparkBuilder progressBar() {
    return ProgressBar.onTerminal() ? progressBar(true) : this;
  }

  /**
   * Whether to draw a progress bar on stderr. The default is {@code KINDLING_PROGRESS}, and
   * otherwise false.
   */
  public SparkBuilder progressBar(boolean drawn) {
    progressBar = drawn;
    return this;
  }

  /** Makes a table's {@code toString} run a query and give its first rows, as a shell wants. */
  public SparkBuilder previewTables() {
    previewTables = true;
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
    SessionOptions options = sessionOptions();
    Endpoint endpoint = Targets.resolve(settings);
    TimeoutPolicy waits = new TimeoutPolicy(retryFor, maxSilence, options.timeout());
    Extras extras = new Extras(List.copyOf(classes), List.copyOf(jars), List.copyOf(resources));
    Session session = new Session(GrpcTransport.open(endpoint, waits), endpoint, extras, options);
    LOG.info("Connected to {}", session);
    return new Spark(session, endpoint.limits);
  }

  private SessionOptions sessionOptions() {
    Consumer<Progress> progress = progressListeners;
    Consumer<FunctionLog> toStderr = line -> System.err.println(line);
    if (progressBar != null ? progressBar : progressVariable()) {
      ProgressBar bar = new ProgressBar(System.err);
      progress = bar.andThen(progress);
      toStderr = line -> bar.println(line.toString());
    }
    return new SessionOptions(
        timeout != null ? timeout : timeoutVariable().orElse(null),
        progress,
        logListeners != null ? logListeners : toStderr,
        previewTables);
  }

  static Duration positive(String call, Duration limit) {
    if (limit.isNegative() || limit.isZero()) {
      throw new IllegalArgumentException(call + ": the duration must be positive, but is " + limit);
    }
    return Comparators.min(limit, Duration.ofDays(36_500));
  }

  private Optional<Duration> timeoutVariable() {
    String text = settings.variable("KINDLING_TIMEOUT").orElse(null);
    if (text == null) {
      return Optional.empty();
    }
    Double seconds = Doubles.tryParse(text);
    if (seconds == null || !(seconds > 0)) {
      throw new IllegalArgumentException(
          "connect: KINDLING_TIMEOUT must be a positive number of seconds, but is " + text + ".");
    }
    return Optional.of(positive("connect", Duration.ofMillis((long) Math.ceil(seconds * 1000))));
  }

  private boolean progressVariable() {
    String text = settings.variable("KINDLING_PROGRESS").orElse("false");
    if (!text.matches("(?i)true|false")) {
      throw new IllegalArgumentException(
          "connect: KINDLING_PROGRESS must be true or false, but is " + text + ".");
    }
    return Boolean.parseBoolean(text);
  }
}
