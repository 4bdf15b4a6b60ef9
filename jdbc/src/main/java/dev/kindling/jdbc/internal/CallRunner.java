package dev.kindling.jdbc.internal;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.kindling.CancelledException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTimeoutException;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Makes a connection's calls to the client in threads of its own, so that it can stop one by an
 * interrupt and never has to interrupt the caller. Thread-safe.
 */
final class CallRunner implements AutoCloseable {
  /** Work that waits for the server. */
  interface Work<T> {
    T run() throws SQLException;
  }

  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("kindling-jdbc-%d").build());

  /**
   * Work that has been stopped is still waited for: only its end tells whether it took effect.
   *
   * @param networkMillis the longest that this one wait may be, or 0
   */
  <T> T run(CallControl control, int networkMillis, boolean connecting, Work<T> work)
      throws SQLException {
    Future<T> result = submit(control, work);
    long network =
        networkMillis == 0 ? Long.MAX_VALUE : TimeUnit.MILLISECONDS.toNanos(networkMillis);
    long left = control.nanosLeft();
    long start = System.nanoTime();
    try {
      try {
        return result.get(Math.min(left, network), TimeUnit.NANOSECONDS);
      } catch (TimeoutException e) {
        control.stop(network < left ? CallControl.Stop.NETWORK_TIMEOUT : CallControl.Stop.TIMEOUT);
      } catch (InterruptedException e) {
        control.stop(CallControl.Stop.INTERRUPT);
        Thread.currentThread().interrupt();
      }
      return Objects.requireNonNull(Uninterruptibles.getUninterruptibly(result));
    } catch (ExecutionException e) {
      throw explain(Objects.requireNonNull(e.getCause()), control, connecting);
    } finally {
      control.spend(System.nanoTime() - start);
    }
  }

  private <T> Future<T> submit(CallControl control, Work<T> work) throws SQLException {
    try {
      return threads.submit(
          () -> {
            control.enter();
            try {
              return work.run();
            } finally {
              control.leave();
            }
          });
    } catch (RejectedExecutionException e) {
      throw SqlErrors.of("08003", "This connection is closed.");
    }
  }

  private static SQLException explain(Throwable thrown, CallControl control, boolean connecting) {
    if (thrown instanceof Error error) {
      throw error;
    }
    if (thrown instanceof SQLException error) {
      // The caller's frames tell its author more than the worker's.
      error.fillInStackTrace();
      return error;
    }
    CallControl.Stop stop = control.stopped();
    if (stop == null || !(thrown instanceof CancelledException)) {
      return SqlErrors.translate((RuntimeException) thrown, connecting);
    }
    // The first line blames the interrupt. Later ones say what became of a write.
    String outcome = Objects.toString(thrown.getMessage(), "").replaceFirst("^.*", "");
    String what = connecting ? "Connecting was cancelled: " : "The statement was cancelled: ";
    return switch (stop) {
      case CANCEL -> SqlErrors.of("57014", what + "cancel() or close() was called." + outcome);
      case INTERRUPT -> SqlErrors.of("57014", what + "its thread was interrupted." + outcome);
      case TIMEOUT ->
          new SQLTimeoutException(
              what + "it passed its timeout of " + control.timeoutSeconds() + " s." + outcome,
              "HYT00");
      case NETWORK_TIMEOUT ->
          new SQLRecoverableException(
              what + "it passed the network timeout, which closes the connection." + outcome,
              "08006");
    };
  }

  @Override
  public void close() {
    threads.shutdown();
  }
}
