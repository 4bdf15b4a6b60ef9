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
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One gRPC call, whose replies wait in a short queue for their reader. Only {@link #cancel} may be
 * called while another thread uses it.
 */
final class RpcCall<Q, R> {
  /** Replies that may arrive ahead of the reader, so that it decodes while the network works. */
  private static final int AHEAD = 4;

  private final GrpcChannel.Connection connection;
  private final Scheduler scheduler;
  private final ClientCall<Q, R> call;
  private final Object outbound = new Object();
  private final Deque<R> replies = new ArrayDeque<>();
  private boolean cancelled;
  private @Nullable StatusRuntimeException end;
  private volatile long lastSign;

  RpcCall(GrpcChannel channel, MethodDescriptor<Q, R> method) {
    this(channel, method, AHEAD);
  }

  /** With {@code ahead} zero, no reply is ever taken from the network. */
  RpcCall(GrpcChannel channel, MethodDescriptor<Q, R> method, int ahead) {
    Metadata headers = channel.headers().next();
    connection = channel.connection();
    scheduler = channel.scheduler();
    lastSign = scheduler.nanoTime();
    ClientStreamTracer.Factory bytesArriving =
        new ClientStreamTracer.Factory() {
          @Override
          public ClientStreamTracer newClientStreamTracer(
              ClientStreamTracer.StreamInfo info, Metadata sent) {
            return new ClientStreamTracer() {
              @Override
              public void inboundWireSize(long bytes) {
                lastSign = scheduler.nanoTime();
              }
            };
          }
        };
    call =
        connection
            .channel()
            .newCall(method, CallOptions.DEFAULT.withStreamTracerFactory(bytesArriving));
    operate(
        () -> {
          call.start(new Listener(), headers);
          if (ahead > 0) {
            call.request(ahead);
          }
        });
  }

  /** Sends the call's only request. */
  RpcCall<Q, R> with(Q request) {
    send(request);
    finishSending();
    return this;
  }

  void send(Q request) {
    operate(() -> call.sendMessage(request));
  }

  void finishSending() {
    operate(call::halfClose);
  }

  void cancel() {
    if (!hasEnded()) {
      operate(
          () -> {
            cancelled = true;
            call.cancel("the client no longer waits", null);
          });
    }
  }

  /** gRPC's calls are not thread-safe, and throw if they are used after a cancel. */
  private void operate(Runnable operation) {
    synchronized (outbound) {
      try {
        if (!cancelled && !connection.isBroken()) {
          operation.run();
        }
      } catch (RejectedExecutionException e) {
        cancelled = true;
        signal(this::endAsBroken);
      }
    }
  }

  private void endAsBroken() {
    if (end == null) {
      end = Status.UNAVAILABLE.withDescription("its I/O thread has ended").asRuntimeException();
    }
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
    long start = scheduler.nanoTime();
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    while (!hasEnded() && !condition.getAsBoolean()) {
      long now = scheduler.nanoTime();
      long left =
          Math.min(
              silence.toNanos() - Math.min(now - start, now - lastSign),
              limit.toNanos() - (now - start));
      if (left <= 0) {
        return false;
      }
      scheduler.await(this, left);
    }
    return true;
  }

  synchronized boolean hasEnded() {
    if (connection.isBroken()) {
      endAsBroken();
    }
    return end != null;
  }

  /** After {@link #awaitReply}: the next reply, or null if the call ended well. */
  @Nullable R take() {
    R reply;
    synchronized (this) {
      reply = replies.poll();
      if (reply == null && end != null && !end.getStatus().isOk()) {
        // A reply that did not fit the heap is no fault of the network.
        if (end.getCause() instanceof OutOfMemoryError full) {
          throw full;
        }
        throw end;
      }
    }
    if (reply != null) {
      operate(() -> call.request(1));
    }
    return reply;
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
      signal(() -> lastSign = scheduler.nanoTime());
    }

    @Override
    public void onClose(Status status, Metadata trailers) {
      signal(() -> end = status.asRuntimeException(trailers));
    }
  }
}
