package dev.kindling.internal.transport;

import com.google.common.base.Stopwatch;
import com.google.protobuf.MessageLite;
import dev.kindling.ConnectionException;
import dev.kindling.QueryException;
import dev.kindling.internal.proto.ExecutePlanRequest;
import dev.kindling.internal.proto.ExecutePlanResponse;
import dev.kindling.internal.proto.Plan;
import dev.kindling.internal.proto.ReattachExecuteRequest;
import dev.kindling.internal.proto.ReleaseExecuteRequest;
import dev.kindling.internal.proto.ReleaseExecuteResponse;
import io.grpc.MethodDescriptor;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One reattachable execution. The plan is sent again only when the server says that it never had
 * it; after any other fault the stream resumes behind the last response that was handed on.
 */
final class Execution implements Transport.Responses {
  private static final int MAX_RESENDS = 20;
  private static final int CHUNK_BYTES = 2 << 20;

  private final SessionState session;
  private final Attempts attempts;
  private final Plan plan;
  private final Consumer<Execution> whenClosed;
  private final String id = UUID.randomUUID().toString();
  private boolean closed;
  private @Nullable Call<?, ExecutePlanResponse> stream;
  private boolean mustSend = true;
  private final AtomicInteger sends = new AtomicInteger();
  private volatile @Nullable String lastResponseId;
  private volatile boolean over;
  private boolean complete;

  Execution(SessionState session, Plan plan, Consumer<Execution> whenClosed) {
    this.session = session;
    this.attempts = session.begin();
    this.plan = plan;
    this.whenClosed = whenClosed;
  }

  @Override
  public @Nullable ExecutePlanResponse next() {
    try {
      while (!complete) {
        attempts.check();
        ExecutePlanResponse response = attempt();
        if (response != null) {
          attempts.succeeded();
          session.observe(response.getServerSideSessionId());
          lastResponseId = response.getResponseId();
          complete = response.hasResultComplete();
          over = complete;
          return response;
        }
      }
      return null;
    } catch (RuntimeException e) {
      over = e instanceof QueryException || e instanceof ConnectionException;
      close();
      throw e;
    }
  }

  /** A response, or null if the stream must be opened again. */
  private @Nullable ExecutePlanResponse attempt() {
    try {
      if (stream == null) {
        stream = mustSend ? send() : reattach();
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

  private void recover(StatusRuntimeException fault) {
    boolean unknown = Faults.is(fault, "INVALID_HANDLE.OPERATION_NOT_FOUND");
    if (unknown && lastResponseId == null && sends.get() <= MAX_RESENDS) {
      mustSend = true;
    } else if (!(sends.get() > 1 && Faults.is(fault, "INVALID_HANDLE.OPERATION_ALREADY_EXISTS"))) {
      if (unknown) {
        // If the whole session is gone, this says so.
        session.run(again -> again.reply(again.watch(session.probe())));
      }
      session.backOff(attempts, fault);
    }
  }

  private void dropStream() {
    if (stream != null) {
      stream.cancel();
      stream = null;
    }
  }

  private Call<?, ExecutePlanResponse> send() {
    session.confirm(attempts);
    var request =
        ExecutePlanRequest.newBuilder()
            .setSessionId(session.id())
            .setUserContext(session.user())
            .setClientType(session.clientType())
            .setOperationId(id)
            .setPlan(plan);
    request.addRequestOptionsBuilder().getReattachOptionsBuilder().setReattachable(true);
    request
        .addRequestOptionsBuilder()
        .getResultChunkingOptionsBuilder()
        .setAllowArrowBatchChunking(true)
        .setPreferredArrowChunkSize(Math.min(CHUNK_BYTES, session.endpoint().maxMessageBytes / 2));
    session.serverSideId().ifPresent(request::setClientObservedServerSideSessionId);
    mustSend = false;
    sends.incrementAndGet();
    return open("ExecutePlan", request.build());
  }

  private Call<?, ExecutePlanResponse> reattach() {
    var request =
        ReattachExecuteRequest.newBuilder()
            .setSessionId(session.id())
            .setUserContext(session.user())
            .setClientType(session.clientType())
            .setOperationId(id);
    Optional.ofNullable(lastResponseId).ifPresent(request::setLastResponseId);
    session.serverSideId().ifPresent(request::setClientObservedServerSideSessionId);
    return open("ReattachExecute", request.build());
  }

  private Call<?, ExecutePlanResponse> open(String method, MessageLite request) {
    return attempts.watch(
        Call.of(
            session.link(),
            Methods.of(
                MethodDescriptor.MethodType.SERVER_STREAMING, method, ExecutePlanResponse.parser()),
            request));
  }

  /** A second caller waits for the first: the exit hook must not end before the release is sent. */
  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      session.end(attempts);
      // An execution that was sent twice is left to expire: a late first copy must still find it.
      if (sends.get() == 1 && over) {
        release();
      } else if (sends.get() > 0 && !over) {
        stop();
      }
      whenClosed.accept(this);
    }
  }

  /** Releasing a running query cancels it. The plan may still be on its way, hence the repeats. */
  private void stop() {
    boolean interrupted = Thread.interrupted();
    Stopwatch spent = Stopwatch.createStarted();
    try {
      for (int tries = 0; tries < 5 && spent.elapsed().toSeconds() < 3 && !released(); tries++) {
        Thread.sleep(100);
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
    Call<?, ReleaseExecuteResponse> call = release();
    try {
      Duration wait = Duration.ofSeconds(2);
      if (call != null && !call.awaitReply(wait, wait)) {
        session.link().abandonConnection();
        return false;
      }
      ReleaseExecuteResponse reply = call == null ? null : call.take();
      return reply == null || reply.hasOperationId() || lastResponseId != null;
    } catch (StatusRuntimeException e) {
      return !Faults.isPassing(e);
    }
  }

  /** Null if no credentials could be had; the server then drops the execution by itself. */
  private @Nullable Call<?, ReleaseExecuteResponse> release() {
    var request =
        ReleaseExecuteRequest.newBuilder()
            .setSessionId(session.id())
            .setUserContext(session.user())
            .setClientType(session.clientType())
            .setOperationId(id)
            .setReleaseAll(ReleaseExecuteRequest.ReleaseAll.getDefaultInstance());
    try {
      return Call.of(
          session.link(),
          Methods.unary("ReleaseExecute", ReleaseExecuteResponse.parser()),
          request.build());
    } catch (ConnectionException | StatusRuntimeException e) {
      return null;
    }
  }
}
