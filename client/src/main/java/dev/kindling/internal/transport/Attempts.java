package dev.kindling.internal.transport;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import dev.kindling.CancelledException;
import dev.kindling.internal.connect.Endpoint;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One piece of work across its tries: the waits between them, the test of a silent connection, its
 * timeout and its cancellation. Only {@link #cancel} may be called from another thread.
 */
final class Attempts {
  private static final Logger LOG = LoggerFactory.getLogger("dev.kindling");
  private static final long FIRST_WAIT_MILLIS = 50;
  private static final long LONGEST_WAIT_MILLIS = 5000;
  private static final int UNEXPLAINED_RETRIES = 3;
  private static final Duration LONGEST_ASKED_WAIT = Duration.ofMinutes(10);

  private final Channel channel;
  private final Patience patience;
  private final Stopwatch age = Stopwatch.createStarted();
  private final Stopwatch failing = Stopwatch.createUnstarted();
  private final CountDownLatch cancelled = new CountDownLatch(1);
  private final AtomicReference<@Nullable String> cancelReason = new AtomicReference<>();
  private volatile @Nullable Call<?, ?> current;
  private int failures;
  private boolean signInRepeated;

  /** What attempts need of their session. */
  interface Channel {
    Link link();

    Endpoint endpoint();

    /** Starts a call that a live server answers at once. */
    Call<?, ?> probe();

    /** Whether any of the user's code has been sent to the server. */
    boolean hasCode();
  }

  Attempts(Channel channel, Patience patience) {
    this.channel = channel;
    this.patience = patience;
  }

  /** Makes a call the one that {@link #cancel} ends. */
  <Q, R> Call<Q, R> watch(Call<Q, R> call) {
    current = call;
    if (cancelled.getCount() == 0) {
      call.cancel();
    }
    return call;
  }

  /** Waits for a call's next reply. False means that it was silent, though the server is alive. */
  boolean awaitReply(Call<?, ?> call) {
    return interruptibly(() -> call.awaitReply(patience.silence(), timeLeft()))
        || survivesSilence(call);
  }

  void awaitRoom(Call<?, ?> call) {
    while (!interruptibly(() -> call.awaitRoom(patience.silence(), timeLeft()))) {
      survivesSilence(call);
    }
  }

  /** The reply of a call that has one, however long a live server takes over it. */
  <R> R reply(Call<?, R> call) {
    boolean ready = false;
    while (!ready) {
      ready = awaitReply(call);
    }
    R reply = call.take();
    if (reply == null) {
      throw Status.UNAVAILABLE.withDescription("the call ended with no reply").asRuntimeException();
    }
    return reply;
  }

  private boolean survivesSilence(Call<?, ?> call) {
    Call<?, ?> probe = watch(channel.probe());
    try {
      if (!interruptibly(() -> probe.awaitReply(patience.silence(), timeLeft()))) {
        call.cancel();
        channel.link().abandonConnection();
        throw Status.UNAVAILABLE
            .withDescription("the connection has gone silent")
            .asRuntimeException();
      }
      probe.take();
      failing.reset();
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
    failing.reset();
  }

  /** Waits before the next try, or throws the fault if there is to be none. */
  void backOff(StatusRuntimeException fault) {
    check();
    if (fault.getStatus().getCode() == Status.Code.UNAUTHENTICATED && !signInRepeated) {
      // The token may have expired on its way.
      signInRepeated = true;
      return;
    }
    if (!failing.isRunning()) {
      failing.start();
    }
    boolean starting = Faults.isStarting(fault);
    Optional<Duration> asked = Faults.retryDelay(fault);
    Duration allowed =
        starting
            ? Patience.STARTING
            : asked.isPresent()
                ? Comparators.max(patience.retry(), LONGEST_ASKED_WAIT)
                : patience.retry();
    boolean worthAnotherTry =
        Faults.isPassing(fault) || (Faults.isUnexplained(fault) && failures < UNEXPLAINED_RETRIES);
    if (!worthAnotherTry || failing.elapsed().compareTo(allowed) >= 0) {
      throw fault;
    }
    long own = Math.min(LONGEST_WAIT_MILLIS, FIRST_WAIT_MILLIS << Math.min(failures++, 10));
    Duration wait =
        Comparators.max(
            Duration.ofMillis(own + ThreadLocalRandom.current().nextLong(own / 4)),
            Comparators.min(asked.orElse(Duration.ZERO), LONGEST_ASKED_WAIT));
    String cause = channel.link().redact(Faults.text(fault));
    if (starting) {
      LOG.info("Waiting for the cluster at {} to start: {}", channel.endpoint(), cause);
    } else {
      LOG.warn(
          "A call to {} failed ({}). Trying again in {} ms, for up to {} s.",
          channel.endpoint(),
          cause,
          wait.toMillis(),
          allowed.toSeconds());
    }
    interruptibly(
        () -> cancelled.await(Comparators.min(wait, timeLeft()).toNanos(), TimeUnit.NANOSECONDS));
    channel.link().skipBackoff();
  }

  void cancel(String reason) {
    cancelReason.compareAndSet(null, reason);
    cancelled.countDown();
    Call<?, ?> call = current;
    if (call != null) {
      call.cancel();
    }
  }

  /** Throws if the work was cancelled or its time is up. */
  void check() {
    if (cancelled.getCount() > 0 && timeLeft().isNegative()) {
      cancel(
          "it passed its timeout of "
              + Objects.requireNonNull(patience.timeout()).toMillis() / 1000.0
              + " s");
    }
    if (cancelled.getCount() == 0) {
      String busy =
          timeLeft().isNegative() && channel.hasCode()
              ? "\n  A function that is busy inside a library or the JDK keeps its task slot until that call returns."
              : "";
      throw new CancelledException("The query was cancelled: " + cancelReason.get() + "." + busy);
    }
  }

  private Duration timeLeft() {
    return patience.timeout() == null
        ? Duration.ofDays(1)
        : patience.timeout().minus(age.elapsed());
  }

  private interface Wait {
    boolean run() throws InterruptedException;
  }

  private boolean interruptibly(Wait wait) {
    boolean met = false;
    try {
      met = wait.run();
    } catch (InterruptedException e) {
      cancel("its thread was interrupted");
      Thread.currentThread().interrupt();
    }
    check();
    return met;
  }
}
