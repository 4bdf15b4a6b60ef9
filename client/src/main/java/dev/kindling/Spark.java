package dev.kindling;

import com.google.common.collect.Maps;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.session.Session;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.vector.Inference;
import dev.kindling.internal.verbs.Binder;
import dev.kindling.internal.verbs.Sources;
import dev.kindling.udf.FrameFunction;
import dev.kindling.udf.ShippedFile;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A connection to a Spark Connect server, and one session on it. Thread-safe.
 *
 * <pre>{@code
 * try (Spark spark = Spark.connect()) {
 *   spark.table("sales").groupBy("region").summarise(sum(col("amount")).as("total")).show();
 * }
 * }</pre>
 */
public final class Spark implements AutoCloseable {
  private final Session session;
  private final List<String> limits;

  Spark(Session session, List<String> limits) {
    this.session = session;
    this.limits = List.copyOf(limits);
  }

  /**
   * Connects to the server that the environment names: {@code SPARK_REMOTE} or, with the Databricks
   * module on the class path, the {@code DATABRICKS_*} variables or a profile.
   *
   * @throws ConnectionException if nothing names a server, or it cannot be reached
   */
  public static Spark connect() {
    return builder().connect();
  }

  /** Connects to {@code sc://host[:port][/;key=value...]}. */
  public static Spark connect(String url) {
    return builder().remote(url).connect();
  }

  /** Starts a connection that needs more than an address. */
  public static SparkBuilder builder() {
    return new SparkBuilder();
  }

  /** A table or view, such as {@code catalog.schema.table}. Backticks quote a part with a dot. */
  public Table table(String name) {
    return read().table(name);
  }

  /**
   * The result of one SQL statement, whose {@code ?} marks take the given values as literals. A
   * query is checked now and runs when its result is used. A command, such as INSERT or CREATE,
   * runs now and never again.
   */
  public Table sql(String text, @Nullable Object... parameters) {
    return Calls.named(
        "sql",
        () ->
            run(
                new Action.Sql(
                    text, Map.of(), Arrays.stream(parameters).map(Inference::single).toList())));
  }

  /** As {@link #sql(String, Object...)}, with {@code :name} marks. */
  public Table sql(String text, Map<String, ?> parameters) {
    return Calls.named(
        "sql",
        () ->
            run(
                new Action.Sql(
                    text,
                    new HashMap<>(Maps.transformValues(parameters, Inference::single)),
                    List.of())));
  }

  private Table run(Action.Sql statement) {
    return new Table(Sources.sql(session, statement));
  }

  /** A table of one long column, {@code id}, from 0 to before {@code n}. */
  public Table range(long n) {
    return range(0, n, 1);
  }

  /** A table of one long column, {@code id}, from {@code start} to before {@code end}. */
  public Table range(long start, long end, long step) {
    return new Table(Sources.range(session, start, end, step));
  }

  /** A table of a frame's rows, in order. It lasts as long as this connection, and has no name. */
  public Table copyTo(Frame frame) {
    return Calls.named("copyTo", () -> new Table(Sources.frame(session, frame)));
  }

  /**
   * As {@link #copyTo(Frame)}, for rows that need not fit in memory, such as a large file's. Frames
   * are uploaded as they come. Beyond 32 MiB they lie on the driver's disk, and executors unpack
   * them as they run a function.
   */
  public Table copyTo(Schema schema, Iterable<Frame> frames) {
    Iterator<Frame> each = frames.iterator();
    Iterable<Frame> own =
        () ->
            Lookahead.of(
                () ->
                    Calls.users(
                            () ->
                                each.hasNext() ? Optional.of(each.next()) : Optional.<Frame>empty())
                        .orElse(null));
    return Calls.named("copyTo", () -> new Table(Sources.frames(session, schema, own)));
  }

  /** Reads files or another source, as the cluster sees them. */
  public TableReader read() {
    return new TableReader(session, null, Map.of());
  }

  /** Lists what the server has. */
  public Catalog catalog() {
    return new Catalog(this);
  }

  /** This session's settings. */
  public Conf conf() {
    return new Conf(session);
  }

  /** Makes a Java function callable by name in this session's SQL. */
  public void register(String name, Udf function) {
    session.commands().run(new Action.Register(name, Binder.ship(function.term(), session)));
  }

  /**
   * What would travel with a function, and sends nothing. Each row is a captured value, static
   * field, class, resource or library, with the columns {@code kind}, {@code name}, {@code bytes}
   * and {@code why}. It shows no value.
   *
   * @throws FunctionException if the function would be refused
   */
  public Frame describe(FrameFunction function) {
    return session.shipping().describe(function);
  }

  /** As {@link #describe(FrameFunction)}, for a function of values. */
  public Frame describe(Udf function) {
    return session.shipping().describe(function.term().function());
  }

  /** As {@link #describe(FrameFunction)}, for a function of any other of Kindling's types. */
  public Frame describe(Serializable function) {
    return session.shipping().describe(function);
  }

  /**
   * Copies a file or a folder as it is now, for a library that loads from a path. A function that
   * captures the result takes it to the executors, where {@link ShippedFile#path} finds it. Each
   * content is uploaded once, and files of one name do not disturb each other.
   *
   * @throws FunctionException if it does not exist or cannot be read
   */
  public ShippedFile shipFile(Path path) {
    return session.shipping().snapshot(path);
  }

  /** The server's Spark version, such as {@code 4.2.0}. */
  public String version() {
    return session.version();
  }

  /** What this compute is known not to do, a sentence each, where its provider tells. */
  public List<String> limits() {
    return limits;
  }

  /** Cancels every query that is running on this connection, which stays open. */
  public void cancelAll() {
    session.cancelAll();
  }

  /**
   * Cancels what is running, frees the functions' code and values on the executors, releases the
   * session and ends this connection's threads.
   */
  @Override
  public void close() {
    session.close();
  }

  /** The version, the address and the setting that chose it. Never a token. */
  @Override
  public String toString() {
    return session.toString();
  }
}
