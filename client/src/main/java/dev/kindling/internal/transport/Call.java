package dev.kindling.internal.transport;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ClientStreamTracer;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One gRPC call, whose replies wait in a short queue for the thread that made it. */
final class Call<Q, R> {
  /** Replies that may arrive ahead of the reader, so that it decodes while the network works. */
  private static final int AHEAD = 4;

  private final ClientCall<Q, R> call;
  private final Deque<R> replies = new ArrayDeque<>();
  private @Nullable StatusRuntimeException end;
  private volatile long lastSign = System.nanoTime();

  Call(Link link, MethodDescriptor<Q, R> method) {
    Metadata headers = link.headers();
    ClientStreamTracer.Factory bytesArriving =
        new ClientStreamTracer.Factory() {
          @Override
          public ClientStreamTracer newClientStreamTracer(
              ClientStreamTracer.StreamInfo info, Metadata sent) {
            return new ClientStreamTracer() {
              @Override
              public void inboundWireSize(long bytes) {
                lastSign = System.nanoTime();
              }
            };
          }
        };
    call = link.newCall(method, CallOptions.DEFAULT.withStreamTracerFactory(bytesArriving));
    call.start(new Listener(), headers);
    call.request(AHEAD);
  }

  /** Starts a call that has one request. */
  static <Q, R> Call<Q, R> of(Link link, MethodDescriptor<Q, R> method, Q request) {
    Call<Q, R> call = new Call<>(link, method);
    call.send(request);
    call.finishSending();
    return call;
  }

  void send(Q request) {
    call.sendMessage(request);
  }

  void finishSending() {
    call.halfClose();
  }

  /** Waits for a reply or the end. False means that no byte came for as long as {@code silence}. */
  boolean awaitReply(Duration silence, Duration limit) throws InterruptedException {
    return await(() -> !replies.isEmpty(), silence, limit);
  }

  /** Waits until a request can be sent without piling up in memory, or the call has ended. */
  boolean awaitRoom(Duration silence, Duration limit) throws InterruptedException {
    return await(call::isReady, silence, limit);
  }

  private synchronized boolean await(BooleanSupplier condition, Duration silence, Duration limit)
      throws InterruptedException {
    long start = System.nanoTime();
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    while (end == null && !condition.getAsBoolean()) {
      long now = System.nanoTime();
      long left =
          Math.min(
              silence.toNanos() - Math.min(now - start, now - lastSign),
              limit.toNanos() - (now - start));
      if (left <= 0) {
        return false;
      }
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    return true;
  }

  synchronized boolean hasEnded() {
    return end != null;
  }

  /** After {@link #awaitReply}: the next reply, or null if the call ended well. */
  @Nullable R take() {
    R reply;
    synchronized (this) {
      reply = replies.poll();
      if (reply == null && end != null && !end.getStatus().isOk()) {
        throw end;
      }
    }
    if (reply != null) {
      call.request(1);
    }
    return reply;
  }

  /** May be called from any thread. */
  void cancel() {
    if (!hasEnded()) {
      call.cancel("the client no longer waits", null);
    }
  }

  private synchronized void signal(Runnable change) {
    change.run();
    notifyAll();
  }

  private final class Listener extends ClientCall.Listener<R> {
    @Override
    public void onMessage(R reply) {
      signal(() -> replies.add(reply));
    }

    @Override
    public void onReady() {
      signal(() -> lastSign = System.nanoTime());
    }

    @Override
    public void onClose(Status status, Metadata trailers) {
      signal(() -> end = status.asRuntimeException(trailers));
    }
  }
}
