package dev.kindling.internal.transport;

import dev.kindling.ConnectionException;
import dev.kindling.KindlingException;
import dev.kindling.internal.proto.FetchErrorDetailsResponse;
import io.grpc.StatusRuntimeException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs a session's work until it succeeds or fails for good, and can cancel it. Thread-safe. */
final class Retrier {
  private final RemoteSession session;
  private final TimeoutPolicy policy;
  private final Set<Attempts> running = ConcurrentHashMap.newKeySet();
  private final ThreadLocal<Boolean> explaining = ThreadLocal.withInitial(() -> false);

  Retrier(RemoteSession session, TimeoutPolicy policy) {
    this.session = session;
    this.policy = policy;
  }

  RemoteSession session() {
    return session;
  }

  TimeoutPolicy policy() {
    return policy;
  }

  /** Makes a call that has one reply and is safe to repeat. */
  <R> R call(Supplier<RpcCall<?, R>> call) {
    return run(policy, attempts -> attempts.reply(call.get()));
  }

  /** Runs work that is safe to repeat. */
  <T> T run(TimeoutPolicy limits, Function<Attempts, T> work) {
    Attempts attempts = begin(limits);
    try {
      while (true) {
        try {
          confirm(attempts);
          return work.apply(attempts);
        } catch (StatusRuntimeException fault) {
          backOff(attempts, fault);
        }
      }
    } finally {
      end(attempts);
    }
  }

  void confirm(Attempts attempts) {
    session.watch().confirm(operation -> attempts.reply(session.calls().config(operation)));
  }

  /** Waits before the next try, or throws what the fault means to the user. */
  void backOff(Attempts attempts, StatusRuntimeException fault) {
    if (Faults.isSessionLost(fault)) {
      throw session.watch().lost();
    }
    try {
      attempts.backOff(fault);
    } catch (StatusRuntimeException last) {
      throw Errors.explain(last, session, this::details);
    }
  }

  /** Asks the server for more about an error, unless this thread is already doing so. */
  private FetchErrorDetailsResponse details(String errorId) {
    if (explaining.get()) {
      return FetchErrorDetailsResponse.getDefaultInstance();
    }
    explaining.set(true);
    try {
      return call(() -> session.calls().errorDetails(errorId));
    } catch (KindlingException e) {
      return FetchErrorDetailsResponse.getDefaultInstance();
    } finally {
      explaining.remove();
    }
  }

  Attempts begin(TimeoutPolicy limits) {
    Attempts attempts = new Attempts(session, limits);
    // Listed before the check, so that a close either refuses it or cancels it.
    running.add(attempts);
    try {
      session.watch().requireOpen();
    } catch (ConnectionException e) {
      running.remove(attempts);
      throw e;
    }
    return attempts;
  }

  void end(Attempts attempts) {
    running.remove(attempts);
    attempts.cancel("its result was closed");
  }

  void cancelAll(String reason) {
    running.forEach(attempts -> attempts.cancel(reason));
  }
}
