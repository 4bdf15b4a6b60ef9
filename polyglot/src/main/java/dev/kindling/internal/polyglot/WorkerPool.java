package dev.kindling.internal.polyglot;

import dev.kindling.udf.Part;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The workers of one connection on an executor, or of direct calls on the client. Thread-safe.
 *
 * <p>A worker keeps one script, so that no function sees what another has loaded. A script has as
 * many workers as tasks have run it at once. The least recently used make room for other scripts'.
 */
final class WorkerPool {
  static final Duration IDLE_LIMIT = Duration.ofMinutes(5);
  private static final int FEWEST_KEPT = 4;
  private static final WorkerPool SHARED = new WorkerPool(IDLE_LIMIT);

  static {
    Machine.connection().ifPresent(connection -> connection.atEnd(SHARED::close));
  }

  private record Idle(Worker worker, long since) {}

  private final Duration idleLimit;

  /** The most recently used first. */
  private final Deque<Idle> idle = new ArrayDeque<>();

  private final Set<Worker> busy = new HashSet<>();
  private int mostBusy;
  private boolean reaping;
  private boolean closed;

  WorkerPool(Duration idleLimit) {
    this.idleLimit = idleLimit;
  }

  static WorkerPool shared() {
    return SHARED;
  }

  Worker take(Script script, Part part, BooleanSupplier cancelled)
      throws IOException, InterruptedException {
    Worker worker = takeIdle(script);
    if (worker == null) {
      worker = Worker.start(script, part, cancelled);
    }
    worker.serve(cancelled);
    synchronized (this) {
      busy.add(worker);
      mostBusy = Math.max(mostBusy, busy.size());
    }
    return worker;
  }

  private synchronized @Nullable Worker takeIdle(Script script) {
    for (Iterator<Idle> each = idle.iterator(); each.hasNext(); ) {
      Worker worker = each.next().worker();
      if (worker.script().key.equals(script.key)) {
        each.remove();
        if (worker.isReady()) {
          return worker;
        }
        worker.close();
      }
    }
    while (!idle.isEmpty() && idle.size() + busy.size() >= Math.max(FEWEST_KEPT, 2 * mostBusy)) {
      idle.removeLast().worker().close();
    }
    return null;
  }

  /** Keeps a worker for the next task, or kills it if it is still at work. */
  synchronized void giveBack(Worker worker) {
    busy.remove(worker);
    worker.serve(() -> false);
    if (closed || !worker.isReady()) {
      worker.close();
      return;
    }
    idle.push(new Idle(worker, System.nanoTime()));
    if (!reaping) {
      reaping = true;
      Thread reaper = new Thread(null, this::reap, "kindling-workers", 0, false);
      reaper.setDaemon(true);
      reaper.setContextClassLoader(null);
      reaper.start();
    }
  }

  private synchronized void reap() {
    try {
      while (!idle.isEmpty()) {
        long left = idle.getLast().since() + idleLimit.toNanos() - System.nanoTime();
        if (left > 0) {
          TimeUnit.NANOSECONDS.timedWait(this, left);
        } else {
          idle.removeLast().worker().close();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      reaping = false;
    }
  }

  synchronized void close() {
    closed = true;
    idle.forEach(waiting -> waiting.worker().close());
    idle.clear();
    busy.forEach(Worker::close);
    notifyAll();
  }
}
