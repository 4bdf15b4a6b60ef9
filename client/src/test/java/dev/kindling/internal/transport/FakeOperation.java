package dev.kindling.internal.transport;

import dev.kindling.internal.proto.ExecutePlanResponse;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;

/**
 * An execution on the fake server, by the rules of Spark's ExecuteHolder: a stream lasts two
 * minutes, an attach ends the stream before it, 10 MB stay behind the reader, and five minutes with
 * no stream abandon it.
 */
final class FakeOperation {
  private static final Duration STREAM_TIME = Duration.ofMinutes(2);
  private static final Duration DETACHED_TIME = Duration.ofMinutes(5);
  private static final long KEPT_BYTES = 10 << 20;
  private static final long WINDOW_BYTES = 4 << 20;

  private final FakeScheduler clock;
  private final List<ExecutePlanResponse> responses;
  private final long readyAt;
  private ServerCallStreamObserver<ExecutePlanResponse> stream;
  private int next;
  private long inWindow;
  private int oldestKept;
  private long detachedAt;
  private boolean sending;

  /** The status that ends a stream before a response, or null to send it. */
  IntFunction<Status> cut = index -> null;

  int furthestSent;

  FakeOperation(FakeScheduler clock, List<ExecutePlanResponse> responses, Duration workTime) {
    this.clock = clock;
    this.responses = responses;
    this.readyAt = clock.nanoTime() + workTime.toNanos();
    this.detachedAt = clock.nanoTime();
    clock.schedule(workTime, this::send);
  }

  void attach(ServerCallStreamObserver<ExecutePlanResponse> reader, int from) {
    if (stream == null && clock.since(detachedAt).compareTo(DETACHED_TIME) > 0) {
      reader.onError(FakeServer.sparkError("INVALID_HANDLE.OPERATION_ABANDONED"));
      return;
    }
    end(FakeServer.sparkError("INVALID_CURSOR.DISCONNECTED"));
    stream = reader;
    next = from;
    inWindow = 0;
    reader.setOnCancelHandler(() -> {});
    reader.setOnReadyHandler(
        () -> {
          if (reader.equals(stream)) {
            inWindow = 0;
            send();
          }
        });
    clock.schedule(
        STREAM_TIME,
        () -> {
          if (reader.equals(stream)) {
            end(null);
          }
        });
    send();
  }

  private void send() {
    if (sending) {
      return;
    }
    sending = true;
    // The in-process transport has no window of its own, but queues what its reader has not asked
    // for.
    while (stream != null
        && !stream.isCancelled()
        && clock.nanoTime() >= readyAt
        && (stream.isReady() || inWindow < WINDOW_BYTES)) {
      Status fault = next < responses.size() ? cut.apply(next) : null;
      if (next < oldestKept) {
        end(FakeServer.sparkError("INVALID_CURSOR.POSITION_NOT_AVAILABLE"));
      } else if (fault != null || next == responses.size()) {
        end(fault == null ? null : fault.asRuntimeException());
      } else {
        inWindow += stream.isReady() ? 0 : responses.get(next).getSerializedSize();
        dropWhatIsFarBehind();
        furthestSent = Math.max(furthestSent, next);
        stream.onNext(responses.get(next++));
      }
    }
    sending = false;
  }

  private void dropWhatIsFarBehind() {
    int first = next + 1;
    for (long kept = 0; first > oldestKept && kept < KEPT_BYTES; ) {
      kept += responses.get(--first).getSerializedSize();
    }
    oldestKept = first;
  }

  private void end(Throwable error) {
    var ended = stream;
    stream = null;
    if (ended != null) {
      detachedAt = clock.nanoTime();
      if (error == null) {
        ended.onCompleted();
      } else {
        ended.onError(error);
      }
    }
  }
}
