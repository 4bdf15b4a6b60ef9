package dev.kindling.internal.transport;

import dev.kindling.ConnectionException;
import dev.kindling.QueryException;
import dev.kindling.internal.proto.AnalyzePlanResponse;
import dev.kindling.internal.proto.ExecutePlanResponse;
import dev.kindling.internal.proto.Plan;
import dev.kindling.internal.proto.ReleaseExecuteResponse;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The responses of one reattachable execution. The plan is sent again only when the server says
 * that it never had it; after any other fault the stream resumes behind the last response received.
 * One thread at a time may receive or touch; any may release.
 */
final class ResultStream {
  private static final int MAX_RESENDS = 20;

  private final Retrier retrier;
  private final RemoteSession session;
  private final Attempts attempts;
  private final Plan plan;
  private final String id;
  private final ReplyBuffers buffers;
  private final AtomicInteger sends = new AtomicInteger();
  private @Nullable RpcCall<?, ExecutePlanResponse> stream;
  private boolean mustSend = true;
  private volatile long attachedAt;
  private volatile @Nullable RpcCall<?, ?> touch;
  private volatile @Nullable String lastResponseId;
  private volatile boolean over;

  ResultStream(Retrier retrier, Attempts attempts, Plan plan, String id, ReplyBuffers buffers) {
    this.retrier = retrier;
    this.session = retrier.session();
    this.attempts = attempts;
    this.plan = plan;
    this.id = id;
    this.buffers = buffers;
  }

  /** Waits for the next response. It is not to be called after the last. */
  ExecutePlanResponse receive() {
    try {
      while (true) {
        attempts.check();
        ExecutePlanResponse response = attempt();
        if (response != null) {
          attempts.succeeded();
          session.watch().observe(response.getServerSideSessionId());
          lastResponseId = response.getResponseId();
          over = response.hasResultComplete();
          return response;
        }
      }
    } catch (QueryException | ConnectionException e) {
      over = true;
      throw e;
    }
  }

  /** A response, or null if the stream must be opened again. */
  private @Nullable ExecutePlanResponse attempt() {
    try {
      if (stream == null) {
        stream = mustSend ? send() : session.calls().reattach(id, lastResponseId, buffers);
        attempts.watch(stream);
        attachedAt = session.scheduler().nanoTime();
      }
      // A proxy may drop one silent stream and keep the connection, so silence means a new stream.
      ExecutePlanResponse response = attempts.awaitReply(stream) ? stream.take() : null;
      if (response == null) {
        dropStream();
      }
      return response;
    } catch (StatusRuntimeException fault) {
      dropStream();
      recover(fault);
      return null;
    }
  }

  private RpcCall<?, ExecutePlanResponse> send() {
    retrier.confirm(attempts);
    // Counted first, so that a release on another thread knows that the plan may be on its way.
    sends.incrementAndGet();
    attempts.check();
    RpcCall<?, ExecutePlanResponse> call = session.calls().execute(id, plan, buffers);
    mustSend = false;
    return call;
  }

  private void recover(StatusRuntimeException fault) {
    boolean unknown = Faults.is(fault, "INVALID_HANDLE.OPERATION_NOT_FOUND");
    if (unknown && lastResponseId == null && sends.get() <= MAX_RESENDS) {
      mustSend = true;
    } else if (Faults.is(fault, "INVALID_CURSOR.DISCONNECTED") && touch != null) {
      dropTouch();
    } else if (!(sends.get() > 1 && Faults.is(fault, "INVALID_HANDLE.OPERATION_ALREADY_EXISTS"))) {
      if (unknown) {
        // If the whole session is gone, this says so.
        AnalyzePlanResponse unused = retrier.call(session.calls()::version);
      }
      retrier.backOff(attempts, fault);
    }
  }

  private void dropStream() {
    if (stream != null) {
      stream.cancel();
      stream = null;
    }
  }

  /** Whether the server has the plan, and has not been attached to for this long. */
  boolean isOlderThan(Duration age) {
    return sends.get() > 0 && !over && session.scheduler().since(attachedAt).compareTo(age) >= 0;
  }

  /**
   * Restarts the server's clock for abandoned queries, which only an attach does (Spark's
   * ExecuteHolder). The stream that is being read stays open, since the server may no longer have
   * what is in flight on it. This attach asks for the start, which the server has dropped by now,
   * so it moves nothing. The server ends the stream behind what it has sent.
   */
  void touch() {
    dropTouch();
    try {
      touch = session.calls().touch(id);
      attachedAt = session.scheduler().nanoTime();
    } catch (ConnectionException | StatusRuntimeException e) {
      LoggerFactory.getLogger("dev.kindling").debug("A query could not be kept alive this time", e);
    }
  }

  private void dropTouch() {
    RpcCall<?, ?> old = touch;
    touch = null;
    if (old != null) {
      old.cancel();
    }
  }

  /** Has the server forget the execution, which cancels it if it is running. */
  void release() {
    dropTouch();
    // An execution that was sent twice is left to expire: a late first copy must still find it.
    if (sends.get() == 1 && over) {
      startRelease();
    } else if (sends.get() > 0 && !over) {
      stop();
    }
  }

  /** The plan may still be on its way, hence the repeats. */
  private void stop() {
    boolean interrupted = Thread.interrupted();
    Scheduler scheduler = session.scheduler();
    long start = scheduler.nanoTime();
    try {
      for (int tries = 0;
          tries < 5 && scheduler.since(start).toSeconds() < 3 && !released();
          tries++) {
        synchronized (this) {
          scheduler.await(this, 100_000_000);
        }
      }
    } catch (InterruptedException e) {
      interrupted = true;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private boolean released() throws InterruptedException {
    RpcCall<?, ReleaseExecuteResponse> call = startRelease();
    try {
      Duration wait = Duration.ofSeconds(2);
      if (call != null && !call.awaitReply(wait, wait)) {
        session.channel().abandonSocket();
        return false;
      }
      ReleaseExecuteResponse reply = call == null ? null : call.take();
      return reply == null || reply.hasOperationId() || lastResponseId != null;
    } catch (StatusRuntimeException e) {
      return !Faults.isRetryable(e);
    }
  }

  /** Null if no credentials could be had; the server then drops the execution by itself. */
  private @Nullable RpcCall<?, ReleaseExecuteResponse> startRelease() {
    try {
      return session.calls().release(id);
    } catch (ConnectionException | StatusRuntimeException e) {
      return null;
    }
  }
}
