package dev.kindling.internal.session;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.kindling.FunctionLog;
import dev.kindling.KindlingException;
import dev.kindling.QueryException;
import dev.kindling.QueryState;
import dev.kindling.internal.report.Report;
import dev.kindling.internal.report.ReportPage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings one query's reports to the client, in a thread of its own: now and then while the query
 * runs, and once at its end. No row waits for it but at that end. Thread-safe.
 */
final class ReportFeed {
  private static final Logger LOG = LoggerFactory.getLogger("dev.kindling");
  private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);
  private static final Duration WAIT_AFTER_FAILURE = Duration.ofSeconds(20);
  private static final Duration WAIT_AFTER_CANCEL = Duration.ofSeconds(2);

  /** Where reports come from. */
  interface Source {
    /** The reports after the first {@code received}, or nothing if this server keeps none. */
    Optional<ReportPage> fetch(String query, long received);

    void forget(String query);
  }

  /** When a query's lines are wanted. */
  enum Mode {
    ALWAYS,
    /** The query is a trial, whose lines the real run will print again. */
    ON_FAILURE,
    /** It runs no function that can speak, or repeats a query that has been heard. */
    NEVER
  }

  private final String query;
  private final Mode mode;
  private final Source source;
  private final Executor threads;
  private final Consumer<FunctionLog> listener;
  private final ReportLedger ledger;
  private final CountDownLatch queryEnded = new CountDownLatch(1);
  private final CountDownLatch done = new CountDownLatch(1);
  private final Stopwatch sinceCancel = Stopwatch.createUnstarted();
  private volatile @Nullable Thread thread;
  private volatile boolean started;
  private volatile boolean abandoned;

  /** Why some reports may be missing; null once all have come. */
  private volatile @Nullable String problem;

  private long received;

  ReportFeed(
      String query, Mode mode, Source source, Executor threads, Consumer<FunctionLog> listener) {
    this.query = query;
    this.mode = mode;
    this.source = source;
    this.threads = threads;
    this.listener = listener;
    this.ledger = new ReportLedger(query);
    this.problem = mode == Mode.NEVER ? null : "the wait for them was interrupted";
  }

  /** Begins to ask, unless it has. */
  void start() {
    if (!started && mode == Mode.ALWAYS) {
      launch();
    }
  }

  private synchronized void launch() {
    if (!started) {
      started = true;
      try {
        threads.execute(this::run);
      } catch (RejectedExecutionException e) {
        problem = "the connection was closed";
        done.countDown();
      }
    }
  }

  /** Asks no more, since the connection has failed. */
  void abandon() {
    abandoned = true;
  }

  /** Fetches the last reports, and waits until the listener has had their lines. */
  @SuppressWarnings("ReferenceEquality") // A thread is equal only to itself.
  void finish(QueryState outcome) {
    queryEnded.countDown();
    if (mode == Mode.ON_FAILURE && outcome == QueryState.FAILED) {
      launch();
    }
    if (!started && mode != Mode.NEVER) {
      source.forget(query);
    }
    // A listener may cancel its query, and must not then wait for itself.
    if (!started || abandoned || Thread.currentThread() == thread) {
      return;
    }
    try {
      if (outcome == QueryState.FINISHED) {
        done.await();
      } else if (outcome == QueryState.FAILED) {
        boolean unused = done.await(WAIT_AFTER_FAILURE.toNanos(), TimeUnit.NANOSECONDS);
      } else {
        // An interrupt may be what cancelled the query.
        boolean unused = Uninterruptibles.awaitUninterruptibly(done, timeLeftAfterCancel());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** All who wait for a cancelled query share one limit. */
  private synchronized Duration timeLeftAfterCancel() {
    if (!sinceCancel.isRunning()) {
      sinceCancel.start();
    }
    return WAIT_AFTER_CANCEL.minus(sinceCancel.elapsed());
  }

  private void run() {
    thread = Thread.currentThread();
    try {
      long lastNews = System.nanoTime();
      while (!queryEnded.await(pauseAfter(System.nanoTime() - lastNews), TimeUnit.NANOSECONDS)) {
        long before = received;
        // What this round misses, a later one gets.
        String unused = fetchAll();
        lastNews = received > before ? System.nanoTime() : lastNews;
      }
      String missed = abandoned ? "the connection failed" : fetchAll();
      ledger.finish().forEach(this::deliver);
      problem = missed;
    } catch (InterruptedException e) {
      problem = "the connection was closed";
    } finally {
      thread = null;
      source.forget(query);
      done.countDown();
    }
  }

  /** A query that has long been silent is asked less often. */
  private static long pauseAfter(long silentNanos) {
    return Math.max(SHORTEST_PAUSE.toNanos(), Math.min(LONGEST_PAUSE.toNanos(), silentNanos / 20));
  }

  /** Takes all reports that are waiting, and gives the reason if it could not. */
  private @Nullable String fetchAll() {
    try {
      ReportPage page;
      do {
        page = source.fetch(query, received).orElse(null);
        if (page == null) {
          return "this server gives functions no way back to the client";
        }
        received = page.first() + page.reports().size();
        for (Report report : page.reports()) {
          ledger.add(report).forEach(this::deliver);
        }
      } while (page.hasMore());
      return null;
    } catch (KindlingException e) {
      LOG.debug("The functions' reports could not be fetched", e);
      return String.valueOf(e.getMessage()).lines().findFirst().orElse("");
    }
  }

  private void deliver(FunctionLog line) {
    try {
      listener.accept(line);
    } catch (RuntimeException e) {
      LOG.warn("The listener given to onFunctionLog threw", e);
    }
  }

  List<FunctionLog> log() {
    return ledger.log();
  }

  Map<String, Long> counters() {
    return ledger.counters();
  }

  boolean hasFailedTask() {
    return ledger.hasFailedTask();
  }

  /** Too low a count would be a wrong answer, so this fails unless every report has come. */
  void requireComplete() {
    String reason = problem;
    if (reason != null) {
      throw new QueryException(
          "counters: the query finished, but its counters could not be fetched: "
              + reason
              + "\n  Return the counts as a column of the function's result, and sum that.");
    }
  }
}
