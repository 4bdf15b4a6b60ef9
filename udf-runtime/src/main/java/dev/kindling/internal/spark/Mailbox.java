package dev.kindling.internal.spark;

import dev.kindling.internal.report.ReportStore;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.spark.util.AccumulatorContext;
import org.apache.spark.util.AccumulatorMetadata;
import org.apache.spark.util.AccumulatorV2;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * The accumulator on the driver through which a connection's tasks send their reports. Tasks get a
 * plain {@code CollectionAccumulator} as their copy, since the driver reads their results without
 * the session's classes. Thread-safe.
 *
 * <p>Spark loads this class anew for each upload, and 3.5 for each request. So a mailbox is found
 * in Spark's own registry of accumulators, under an id made of the connection's name, and is called
 * through Spark's and the JDK's types. That registry holds it weakly. It lives while a plan or a
 * view has it, and for {@link ReportStore#IDLE_LIMIT} after its last use.
 */
@SuppressWarnings("serial") // Spark sends the copy in its place.
final class Mailbox extends CollectionAccumulator<Object[]> implements Function<List<?>, String> {
  private final transient ReportStore store = new ReportStore(System::nanoTime);
  private transient CompletableFuture<Mailbox> hold = new CompletableFuture<>();
  private transient boolean closed;

  private Mailbox() {}

  /** The connection's mailbox, or null where the code that reads payloads has no SparkContext. */
  @SuppressWarnings({"unchecked", "LockOnNonEnclosingClassLiteral"})
  static @Nullable CollectionAccumulator<Object[]> of(String connection) {
    try {
      if (DriverContext.active().isEmpty()) {
        return null;
      }
      long id = idOf(connection);
      // The lock must be one that all class loaders share.
      synchronized (AccumulatorContext.class) {
        scala.Option<AccumulatorV2<?, ?>> known = AccumulatorContext.get(id);
        if (known.isDefined()) {
          return (CollectionAccumulator<Object[]>) known.get();
        }
        Mailbox mailbox = new Mailbox();
        // With no name, its values stay out of the UI. It counts those of failed tasks too.
        mailbox.metadata_$eq(new AccumulatorMetadata(id, scala.Option.empty(), true));
        mailbox.renewHold();
        AccumulatorContext.remove(id);
        AccumulatorContext.register(mailbox);
        return mailbox;
      }
    } catch (RuntimeException | LinkageError e) {
      System.getLogger("dev.kindling")
          .log(System.Logger.Level.INFO, "Functions have no way back to the client here: " + e);
      return null;
    }
  }

  /** Spark counts its own ids up from 0. */
  private static long idOf(String connection) {
    UUID hash = UUID.nameUUIDFromBytes(connection.getBytes(StandardCharsets.UTF_8));
    return (hash.getMostSignificantBits() ^ hash.getLeastSignificantBits()) | Long.MIN_VALUE;
  }

  /** As {@link ReportStore#page}, or other text if this server can have no mailbox. */
  @SuppressWarnings("unchecked") // See apply.
  static String page(String connection, String query, long received, List<String> finished) {
    return of(connection) instanceof Function<?, ?> mailbox
        ? ((Function<List<?>, String>) mailbox).apply(List.of(query, received, finished))
        : "none";
  }

  /** Drops all that a connection's mailbox has, and lets it go with the last plan that has it. */
  static void close(String connection) throws ReflectiveOperationException {
    CollectionAccumulator<Object[]> mailbox = of(connection);
    if (mailbox != null) {
      mailbox.reset();
      DriverContext.active().orElseThrow().forgetWhenUnused(mailbox);
    }
  }

  /** Takes the three arguments of {@link ReportStore#page}. */
  @Override
  @SuppressWarnings("unchecked")
  public String apply(List<?> request) {
    renewHold();
    return store.page(
        (String) request.get(0), (Long) request.get(1), (List<String>) request.get(2));
  }

  @Override
  public synchronized void add(Object[] parcel) {
    if (!closed) {
      renewHold();
      store.add(parcel);
    }
  }

  @Override
  public void merge(AccumulatorV2<Object[], List<Object[]>> task) {
    for (Object[] parcel : task.value()) {
      add(parcel);
    }
  }

  /** Closes the mailbox. Spark itself resets only the copies. */
  @Override
  public synchronized void reset() {
    closed = true;
    store.clear();
    hold.cancel(false);
  }

  /** The JDK's timer keeps the value of a timeout until it is due or cancelled. */
  private synchronized void renewHold() {
    hold.cancel(false);
    if (!closed) {
      hold =
          new CompletableFuture<Mailbox>()
              .completeOnTimeout(this, ReportStore.IDLE_LIMIT.toMinutes(), TimeUnit.MINUTES);
    }
  }
}
