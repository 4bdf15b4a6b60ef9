package dev.kindling.internal.transport;

import com.google.common.base.Throwables;
import dev.kindling.CancelledException;
import dev.kindling.internal.proto.ExecutePlanResponse;
import dev.kindling.internal.proto.Plan;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A running plan as its reader sees it. The server abandons a query that nobody has attached to for
 * five minutes, and cannot see a reader that is still working through what it was sent. So while
 * the reader is away, this reads a bounded way ahead and then keeps the query alive.
 */
final class Execution implements Transport.Responses {
  /**
   * More than the 10 MB that the server keeps behind its reader; see {@link ResultStream#touch}.
   */
  private static final long FIRST_BYTES = 12 << 20;

  private final Retrier retrier;
  private final Attempts attempts;
  private final ReplyBuffers buffers = new ReplyBuffers();
  private final ResultStream stream;
  private final Consumer<Execution> whenClosed;

  private final Queue<ExecutePlanResponse> ahead = new ConcurrentLinkedQueue<>();

  /** Whoever holds this may use the stream and the three fields below. */
  private final Semaphore turn = new Semaphore(1, true);

  private long received;
  private boolean complete;
  private @Nullable Throwable failure;

  private volatile Runnable stopKeepingAlive = () -> {};
  private volatile boolean closed;

  Execution(
      Retrier retrier, TimeoutPolicy limits, Plan plan, String id, Consumer<Execution> whenClosed) {
    this.retrier = retrier;
    this.attempts = retrier.begin(limits);
    this.stream = new ResultStream(retrier, attempts, plan, id, buffers);
    this.whenClosed = whenClosed;
    keepAliveLater();
  }

  @Override
  public @Nullable ExecutePlanResponse next() {
    try {
      if (ahead.isEmpty()) {
        attempts.acquire(turn);
        try {
          if (ahead.isEmpty()) {
            return fromStream();
          }
        } finally {
          turn.release();
        }
      }
      attempts.check();
      return ahead.remove();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public void recycle(ExecutePlanResponse response) {
    buffers.giveBack(response);
  }

  private @Nullable ExecutePlanResponse fromStream() {
    if (failure != null) {
      Throwables.throwIfUnchecked(failure);
    }
    return complete ? null : receive();
  }

  private ExecutePlanResponse receive() {
    ExecutePlanResponse response = stream.receive();
    received += response.getSerializedSize();
    complete = response.hasResultComplete();
    return response;
  }

  private void keepAliveLater() {
    Duration delay = retrier.policy().keepAlive().dividedBy(3);
    stopKeepingAlive = retrier.session().scheduler().schedule(delay, this::keepAlive);
  }

  private void keepAlive() {
    boolean due = stream.isOlderThan(retrier.policy().keepAlive());
    // A reader that is waiting for a response keeps the query alive by itself.
    while (due && !closed && !turn.hasQueuedThreads() && turn.tryAcquire()) {
      try {
        due = keepAliveOnce();
      } finally {
        turn.release();
      }
    }
    if (!closed) {
      keepAliveLater();
    }
  }

  /** Whether there is more to do. */
  private boolean keepAliveOnce() {
    if (complete || failure != null) {
      return false;
    }
    try {
      attempts.check();
      if (received < FIRST_BYTES) {
        ahead.add(receive());
        return true;
      }
      stream.touch();
    } catch (CancelledException e) {
      failure = e;
      close();
    } catch (RuntimeException | Error e) {
      failure = e;
    }
    return false;
  }

  @Override
  public void cancel(String reason) {
    attempts.cancel(reason);
    close();
  }

  /** A second caller waits for the first: the exit hook must not end before the release is sent. */
  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      stopKeepingAlive.run();
      retrier.end(attempts);
      stream.release();
      buffers.clear();
      whenClosed.accept(this);
    }
  }
}
