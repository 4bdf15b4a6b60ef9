package dev.kindling.internal.session;

import dev.kindling.CancelledException;
import dev.kindling.QueryState;
import dev.kindling.internal.proto.ExecutePlanResponse;
import dev.kindling.internal.transport.Transport;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a query going while nobody reads it: a background thread takes its responses, and holds a
 * bounded amount of them for the reader. Thread-safe.
 */
public final class ReadAhead implements Transport.Responses {
  static final int HELD_BYTES = 8 << 20;

  private final RunningQuery query;
  private final @Nullable Duration timeout;
  private final long started = System.nanoTime();
  private final Deque<ExecutePlanResponse> held = new ArrayDeque<>();
  private long heldBytes;
  private boolean ended;
  private @Nullable Throwable failure;

  /** Why the rows were dropped, if they were. */
  private @Nullable String stopped;

  ReadAhead(RunningQuery query, @Nullable Duration timeout) {
    this.query = query;
    this.timeout = timeout;
  }

  public RunningQuery query() {
    return query;
  }

  /** Takes responses until the query ends. The background thread runs this. */
  void fill() {
    Throwable thrown = null;
    try {
      for (var response = query.next(); response != null; response = query.next()) {
        if (!hold(response)) {
          cancel("it passed its timeout of " + timeLimit().toMillis() / 1000.0 + " s");
        }
      }
    } catch (InterruptedException e) {
      cancel("its connection was closed");
    } catch (RuntimeException | Error e) {
      thrown = e;
    } finally {
      query.close();
      synchronized (this) {
        ended = true;
        failure = thrown;
        notifyAll();
      }
    }
  }

  /** Keeps a response, and waits for room for the next. False means that time ran out first. */
  private synchronized boolean hold(ExecutePlanResponse response) throws InterruptedException {
    if (stopped == null && (response.hasArrowBatch() || response.hasSchema())) {
      held.add(response);
      heldBytes += response.getArrowBatch().getData().size();
      notifyAll();
    }
    while (heldBytes > HELD_BYTES) {
      long left = timeLimit().toNanos() - (System.nanoTime() - started);
      if (left <= 0) {
        return false;
      }
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    return true;
  }

  private Duration timeLimit() {
    return timeout != null ? timeout : Duration.ofNanos(Long.MAX_VALUE);
  }

  @Override
  public @Nullable ExecutePlanResponse next() {
    try {
      return take();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      String reason = "its thread was interrupted";
      cancel(reason);
      throw cancelled(reason);
    }
  }

  @Override
  public void recycle(ExecutePlanResponse response) {
    query.recycle(response);
  }

  private synchronized @Nullable ExecutePlanResponse take() throws InterruptedException {
    while (held.isEmpty() && !ended && stopped == null) {
      wait();
    }
    if (failure instanceof Error error) {
      throw error;
    }
    if (stopped != null) {
      throw cancelled(stopped);
    }
    ExecutePlanResponse response = held.poll();
    if (response != null) {
      heldBytes -= response.getArrowBatch().getData().size();
      notifyAll();
    } else if (failure instanceof RuntimeException error) {
      // The reader's frames tell its author more than the background thread's.
      error.fillInStackTrace();
      throw error;
    }
    return response;
  }

  private static CancelledException cancelled(String reason) {
    return new CancelledException("The query was cancelled: " + reason + ".");
  }

  /** A query that has already ended keeps its rows, or its error. */
  @Override
  public void cancel(String reason) {
    query.cancel(reason);
    if (query.state() == QueryState.CANCELLED) {
      drop(reason);
    }
  }

  @Override
  public void close() {
    String reason = "it was closed";
    query.cancel(reason);
    drop(reason);
  }

  private synchronized void drop(String reason) {
    if (stopped == null && !(failure instanceof CancelledException)) {
      stopped = reason;
    }
    held.clear();
    heldBytes = 0;
    notifyAll();
  }
}
