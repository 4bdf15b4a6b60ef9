package dev.kindling.internal.transport;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** Real time, with threads that end when the connection does. */
final class SystemScheduler implements Scheduler {
  /** An I/O thread that has died wakes nobody, so those who wait for it look again this often. */
  private static final long LONGEST_WAIT_NANOS = 500_000_000;

  private final ThreadFactory threads =
      new ThreadFactoryBuilder().setDaemon(true).setNameFormat("kindling-keep-alive").build();
  private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, threads);
  private final ExecutorService workers = Executors.newCachedThreadPool(threads);

  SystemScheduler() {
    timer.setRemoveOnCancelPolicy(true);
  }

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public void await(Object monitor, long nanos) throws InterruptedException {
    TimeUnit.NANOSECONDS.timedWait(monitor, Math.min(nanos, LONGEST_WAIT_NANOS));
  }

  @Override
  public Runnable schedule(Duration delay, Runnable task) {
    try {
      Future<?> due =
          timer.schedule(() -> workers.execute(task), delay.toNanos(), TimeUnit.NANOSECONDS);
      return () -> due.cancel(false);
    } catch (RejectedExecutionException closed) {
      return () -> {};
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
    workers.shutdownNow();
  }
}
