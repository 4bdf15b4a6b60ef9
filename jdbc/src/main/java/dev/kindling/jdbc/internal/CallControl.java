package dev.kindling.jdbc.internal;

import dev.kindling.CancelledException;
import dev.kindling.Query;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The means to stop one run of a statement, or one other call, and the time that it has left. Only
 * the time spent waiting for the server counts. Thread-safe.
 */
final class CallControl {
  /** Why the work was stopped. */
  enum Stop {
    CANCEL,
    INTERRUPT,
    TIMEOUT,
    NETWORK_TIMEOUT
  }

  private final int timeoutSeconds;
  private long nanosLeft;
  private @Nullable Thread worker;
  private @Nullable Query query;
  private @Nullable Stop stop;

  /** A timeout of 0 is none. */
  CallControl(int timeoutSeconds) {
    this.timeoutSeconds = timeoutSeconds;
    this.nanosLeft =
        timeoutSeconds == 0 ? Long.MAX_VALUE : TimeUnit.SECONDS.toNanos(timeoutSeconds);
  }

  int timeoutSeconds() {
    return timeoutSeconds;
  }

  synchronized long nanosLeft() {
    return nanosLeft;
  }

  synchronized void spend(long nanos) {
    nanosLeft -= nanos;
  }

  synchronized @Nullable Stop stopped() {
    return stop;
  }

  /** Makes this thread the one that a stop interrupts, which cancels any call of the client. */
  synchronized void enter() {
    requireRunning();
    worker = Thread.currentThread();
  }

  synchronized void leave() {
    worker = null;
  }

  /** Has a stop cancel this query too, since it runs on while no thread waits for it. */
  synchronized void watch(Query started) {
    query = started;
    requireRunning();
  }

  private void requireRunning() {
    if (stop != null) {
      throw new CancelledException("The query was cancelled.");
    }
  }

  void stop(Stop reason) {
    Query running;
    synchronized (this) {
      if (stop != null) {
        return;
      }
      stop = reason;
      running = query;
      if (worker != null) {
        worker.interrupt();
      }
    }
    if (running != null) {
      running.cancel();
    }
  }
}
