package dev.kindling.internal.report;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.LongSupplier;

/**
 * The reports of all queries, which wait on the driver until their clients have them. Thread-safe.
 *
 * <p>Spark's scheduler thread adds them, so adding decodes nothing. A store outlives the session
 * that made it, whose jar is then deleted, so it loads all its classes at once.
 */
public final class ReportStore {
  /** How long the reports of a query are kept while nobody adds to them or asks for them. */
  public static final Duration IDLE_LIMIT = Duration.ofMinutes(30);

  /** After this many bytes, a query's reports lose their lines; urgent ones after twice as many. */
  static final int QUERY_BYTES = 16 << 20;

  static final int PAGE_BYTES = 512 << 10;

  private final LongSupplier nanos;
  private final Map<String, Queue> queues = new HashMap<>();

  private static final class Queue {
    final Deque<byte[]> reports = new ArrayDeque<>();

    /** How many reports the client has confirmed, and so the number of the first one here. */
    long confirmed;

    long bytes;
    long lastUsed;

    /** The connection that has asked for them, if one has. */
    String reader = "";
  }

  public ReportStore(LongSupplier nanos) {
    this.nanos = nanos;
    List<Class<?>> unusedButLoaded = List.of(Queue.class, ReportPage.class);
  }

  /** A report as it goes to {@link #add}, in types that every class loader knows. */
  public static Object[] parcel(String query, Report report) {
    return new Object[] {query, report.isUrgent(), report.encode(), report.withoutLines().encode()};
  }

  public synchronized void add(Object[] parcel) {
    Queue queue = queueOf((String) parcel[0]);
    boolean urgent = (Boolean) parcel[1];
    byte[] whole = (byte[]) parcel[2];
    byte[] brief = (byte[]) parcel[3];
    boolean fits = queue.bytes < (urgent ? 2L : 1L) * QUERY_BYTES;
    queue.bytes += fits ? whole.length - brief.length : 0;
    queue.reports.add(fits ? whole : brief);
  }

  private Queue queueOf(String query) {
    long now = nanos.getAsLong();
    if (!queues.containsKey(query)) {
      queues.values().removeIf(queue -> now - queue.lastUsed > IDLE_LIMIT.toNanos());
    }
    Queue queue = queues.computeIfAbsent(query, absent -> new Queue());
    queue.lastUsed = now;
    return queue;
  }

  /**
   * A query's next reports, as text that {@link ReportPage#parse} reads. Asking twice gives the
   * same, so a lost answer loses nothing.
   *
   * @param reader the connection that asks
   * @param received how many of its reports the client has, which are now dropped
   * @param finished other queries, of which the client wants nothing more
   */
  public synchronized String page(
      String reader, String query, long received, List<String> finished) {
    finished.forEach(queues::remove);
    Queue queue = queueOf(query);
    queue.reader = reader;
    while (queue.confirmed < received && queue.reports.poll() != null) {
      queue.confirmed++;
    }
    StringJoiner reports = new StringJoiner(" ");
    int count = 0;
    for (byte[] report : queue.reports) {
      if (reports.length() < PAGE_BYTES) {
        reports.add(Base64.getEncoder().encodeToString(report));
        count++;
      }
    }
    return ReportPage.format(queue.confirmed, count < queue.reports.size(), reports.toString());
  }

  /** Drops what is left of the queries of a connection that has ended. */
  public synchronized void forget(String reader) {
    queues.values().removeIf(queue -> queue.reader.equals(reader));
  }
}
