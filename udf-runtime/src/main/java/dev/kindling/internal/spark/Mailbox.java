package dev.kindling.internal.spark;

import dev.kindling.internal.report.ReportStore;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.spark.util.AccumulatorContext;
import org.apache.spark.util.AccumulatorMetadata;
import org.apache.spark.util.AccumulatorV2;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * The driver's one accumulator, through which tasks send their reports. It serves all connections,
 * since a function in a view may be run by another than the one that shipped it. Tasks get a plain
 * {@code CollectionAccumulator} as their copy, because the driver reads their results without the
 * session's classes. Thread-safe.
 *
 * <p>Spark loads this class anew for each session, and 3.5 for each request. So the mailbox is
 * found in Spark's own registry of accumulators, and is called through Spark's and the JDK's types.
 * That registry holds it weakly. It lives while a plan or a view has it, and for {@link
 * ReportStore#IDLE_LIMIT} after its last use.
 */
@SuppressWarnings("serial") // Spark sends the copy in its place.
final class Mailbox extends CollectionAccumulator<Object[]>
    implements Function<List<?>, String>, Consumer<String> {
  /** Spark counts its ids up from 0. A change to the forms of parcels or pages needs a new one. */
  private static final long ID = -0x4B494E444C494E47L;

  private final transient ReportStore store = new ReportStore(System::nanoTime);
  private transient CompletableFuture<Mailbox> hold = new CompletableFuture<>();

  private Mailbox() {}

  /** The mailbox, or null where the code that reads payloads has no SparkContext. */
  @SuppressWarnings({"unchecked", "LockOnNonEnclosingClassLiteral"})
  static @Nullable CollectionAccumulator<Object[]> find() {
    try {
      if (DriverContext.active().isEmpty()) {
        return null;
      }
      // The lock must be one that all class loaders share.
      synchronized (AccumulatorContext.class) {
        scala.Option<AccumulatorV2<?, ?>> known = AccumulatorContext.get(ID);
        if (known.isDefined()) {
          return (CollectionAccumulator<Object[]>) known.get();
        }
        Mailbox mailbox = new Mailbox();
        // With no name, its values stay out of the UI. It counts those of failed tasks too.
        mailbox.metadata_$eq(new AccumulatorMetadata(ID, scala.Option.empty(), true));
        mailbox.renewHold();
        AccumulatorContext.remove(ID);
        AccumulatorContext.register(mailbox);
        return mailbox;
      }
    } catch (RuntimeException | LinkageError e) {
      System.getLogger("dev.kindling")
          .log(System.Logger.Level.INFO, "Functions have no way back to the client here: " + e);
      return null;
    }
  }

  /** As {@link ReportStore#page}, or other text if this server can have no mailbox. */
  @SuppressWarnings("unchecked") // See apply.
  static String page(String reader, String query, long received, List<String> finished) {
    return find() instanceof Function<?, ?> mailbox
        ? ((Function<List<?>, String>) mailbox).apply(List.of(reader, query, received, finished))
        : "none";
  }

  /** As {@link ReportStore#forget}. */
  @SuppressWarnings("unchecked") // See accept.
  static void forget(String reader) {
    if (find() instanceof Consumer<?> mailbox) {
      ((Consumer<String>) mailbox).accept(reader);
    }
  }

  /** Takes the arguments of {@link ReportStore#page}. */
  @Override
  @SuppressWarnings("unchecked")
  public String apply(List<?> request) {
    renewHold();
    return store.page(
        (String) request.get(0),
        (String) request.get(1),
        (Long) request.get(2),
        (List<String>) request.get(3));
  }

  /** Takes the argument of {@link ReportStore#forget}. */
  @Override
  public void accept(String reader) {
    store.forget(reader);
  }

  @Override
  public void add(Object[] parcel) {
    renewHold();
    store.add(parcel);
  }

  @Override
  public void merge(AccumulatorV2<Object[], List<Object[]>> task) {
    for (Object[] parcel : task.value()) {
      add(parcel);
    }
  }

  /** The JDK's timer keeps the value of a timeout until it is due or cancelled. */
  private synchronized void renewHold() {
    hold.cancel(false);
    hold =
        new CompletableFuture<Mailbox>()
            .completeOnTimeout(this, ReportStore.IDLE_LIMIT.toMinutes(), TimeUnit.MINUTES);
  }
}
