package dev.kindling.internal.transport;

import com.google.common.collect.Comparators;
import dev.kindling.CancelledException;
import dev.kindling.ConnectionException;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One piece of work across its tries: the waits between them, the test of a silent connection, its
 * timeout and its cancellation. One thread at a time uses it, but any may cancel or check.
 */
final class Attempts {
  private static final Logger LOG = LoggerFactory.getLogger("dev.kindling");
  private static final long FIRST_WAIT_MILLIS = 50;
  private static final long LONGEST_WAIT_MILLIS = 5000;
  private static final int UNEXPLAINED_RETRIES = 3;
  private static final Duration LONGEST_ASKED_WAIT = Duration.ofMinutes(10);

  private final RemoteSession session;
  private final Scheduler scheduler;
  private final TimeoutPolicy policy;
  private final long begunAt;
  private final AtomicReference<@Nullable String> cancelReason = new AtomicReference<>();
  private volatile @Nullable RpcCall<?, ?> current;
  private @Nullable Long failingSince;
  private int failures;
  private boolean signInRepeated;

  Attempts(RemoteSession session, TimeoutPolicy policy) {
    this.session = session;
    this.scheduler = session.scheduler();
    this.policy = policy;
    this.begunAt = scheduler.nanoTime();
  }

  /** Makes a call the one that {@link #cancel} ends. */
  <R> RpcCall<?, R> watch(RpcCall<?, R> call) {
    current = call;
    if (isCancelled()) {
      call.cancel();
    }
    return call;
  }

  /** Waits for a call's next reply. False means that it was silent, though the server is alive. */
  boolean awaitReply(RpcCall<?, ?> call) {
    return interruptibly(() -> call.awaitReply(policy.silence(), timeLeft()))
        || survivesSilence(call);
  }

  void awaitRoom(RpcCall<?, ?> call) {
    while (!interruptibly(() -> call.awaitRoom(policy.silence(), timeLeft()))) {
      survivesSilence(call);
    }
  }

  /** The reply of a call that has one, however long a live server takes over it. */
  <R> R reply(RpcCall<?, R> call) {
    watch(call);
    boolean ready = false;
    while (!ready) {
      ready = awaitReply(call);
    }
    return onlyReply(call);
  }

  /** The reply to a connection's first call. No probe is sent, since it would be just as slow. */
  <R> R firstReply(RpcCall<?, R> call) {
    watch(call);
    while (!interruptibly(() -> call.awaitReply(policy.silence(), timeLeft()))) {
      Duration waited = scheduler.since(begunAt);
      if (waited.compareTo(TimeoutPolicy.FIRST_ANSWER) >= 0) {
        throw new ConnectionException(
            ConnectionException.Reason.COMPUTE,
            "connect: %s took the connection, but did not answer in %d minutes. See the server's log."
                .formatted(session.endpoint().description, TimeoutPolicy.FIRST_ANSWER.toMinutes()));
      }
      LOG.info("Waiting for {} to answer; {} s so far", session.endpoint(), waited.toSeconds());
    }
    return onlyReply(call);
  }

  private static <R> R onlyReply(RpcCall<?, R> call) {
    R reply = call.take();
    if (reply == null) {
      throw Status.UNAVAILABLE.withDescription("the call ended with no reply").asRuntimeException();
    }
    return reply;
  }

  private boolean survivesSilence(RpcCall<?, ?> call) {
    RpcCall<?, ?> probe = watch(session.calls().version());
    try {
      if (!interruptibly(() -> probe.awaitReply(policy.silence(), timeLeft()))) {
        call.cancel();
        session.channel().abandonSocket();
        throw Status.UNAVAILABLE
            .withDescription("the connection has gone silent")
            .asRuntimeException();
      }
      probe.take();
      failingSince = null;
      return false;
    } finally {
      probe.cancel();
      watch(call);
    }
  }

  /** Notes a sign of progress, after which the retries start afresh. */
  void succeeded() {
    failures = 0;
    signInRepeated = false;
    failingSince = null;
  }

  /** Waits before the next try, or throws the fault if there is to be none. */
  void backOff(StatusRuntimeException fault) {
    check();
    if (fault.getStatus().getCode() == Status.Code.UNAUTHENTICATED && !signInRepeated) {
      // The token may have expired on its way.
      signInRepeated = true;
      return;
    }
    if (failingSince == null) {
      failingSince = scheduler.nanoTime();
    }
    boolean starting = Faults.isStarting(fault);
    Optional<Duration> asked = Faults.retryDelay(fault);
    Duration allowed =
        starting
            ? TimeoutPolicy.STARTING
            : asked.isPresent()
                ? Comparators.max(policy.retry(), LONGEST_ASKED_WAIT)
                : policy.retry();
    boolean worthAnotherTry =
        Faults.isRetryable(fault)
            || (Faults.isUnexplained(fault) && failures < UNEXPLAINED_RETRIES);
    if (!worthAnotherTry || scheduler.since(failingSince).compareTo(allowed) >= 0) {
      throw fault;
    }
    long own = Math.min(LONGEST_WAIT_MILLIS, FIRST_WAIT_MILLIS << Math.min(failures++, 10));
    Duration wait =
        Comparators.max(
            Duration.ofMillis(own + ThreadLocalRandom.current().nextLong(own / 4)),
            Comparators.min(asked.orElse(Duration.ZERO), LONGEST_ASKED_WAIT));
    String cause = session.redact(Faults.text(fault));
    if (starting) {
      LOG.info("Waiting for the cluster at {} to start: {}", session.endpoint(), cause);
    } else {
      LOG.warn(
          "A call to {} failed ({}). Trying again in {} ms, for up to {} s.",
          session.endpoint(),
          cause,
          wait.toMillis(),
          allowed.toSeconds());
    }
    interruptibly(() -> pause(Comparators.min(wait, timeLeft())));
    session.channel().skipBackoff();
  }

  private synchronized boolean pause(Duration time) throws InterruptedException {
    long end = scheduler.nanoTime() + time.toNanos();
    for (long left = time.toNanos();
        left > 0 && !isCancelled();
        left = end - scheduler.nanoTime()) {
      scheduler.await(this, left);
    }
    return true;
  }

  /** Waits for a permit that other work holds. */
  void acquire(Semaphore permits) {
    try {
      while (!permits.tryAcquire(100, TimeUnit.MILLISECONDS)) {
        check();
      }
    } catch (InterruptedException e) {
      noteInterrupt();
      check();
    }
  }

  private void noteInterrupt() {
    cancel("its thread was interrupted");
    Thread.currentThread().interrupt();
  }

  private boolean isCancelled() {
    return cancelReason.get() != null;
  }

  void cancel(String reason) {
    cancelReason.compareAndSet(null, reason);
    synchronized (this) {
      notifyAll();
    }
    RpcCall<?, ?> call = current;
    if (call != null) {
      call.cancel();
    }
  }

  /** Throws if the work was cancelled or its time is up. */
  void check() {
    if (!isCancelled() && isOverdue()) {
      cancel(
          "it passed its timeout of "
              + Objects.requireNonNull(policy.timeout()).toMillis() / 1000.0
              + " s");
    }
    if (isCancelled()) {
      String busy =
          isOverdue() && session.hasCode().get()
              ? "\n  A function that is busy inside a library or the JDK keeps its task slot until that call returns."
              : "";
      throw new CancelledException("The query was cancelled: " + cancelReason.get() + "." + busy);
    }
  }

  private boolean isOverdue() {
    return timeLeft().compareTo(Duration.ZERO) <= 0;
  }

  private Duration timeLeft() {
    return policy.timeout() == null
        ? Duration.ofDays(1)
        : policy.timeout().minus(scheduler.since(begunAt));
  }

  private interface Wait {
    boolean run() throws InterruptedException;
  }

  private boolean interruptibly(Wait wait) {
    boolean met = false;
    try {
      met = wait.run();
    } catch (InterruptedException e) {
      noteInterrupt();
    }
    check();
    return met;
  }
}
