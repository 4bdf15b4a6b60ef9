package dev.kindling.internal.transport;

import java.time.Duration;

/** The transport's only source of time, so that its tests need not wait. */
interface Scheduler extends AutoCloseable {
  long nanoTime();

  /** Waits on a monitor that the caller holds. Like {@link Object#wait}, it may return early. */
  void await(Object monitor, long nanos) throws InterruptedException;

  /** Runs a task, which may block, after a delay. The result calls it off. */
  Runnable schedule(Duration delay, Runnable task);

  default Duration since(long start) {
    return Duration.ofNanos(nanoTime() - start);
  }

  @Override
  void close();
}
