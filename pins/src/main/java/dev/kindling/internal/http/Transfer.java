package dev.kindling.internal.http;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One request and its response, within a limit on size and one on silence. The JDK's own timeout
 * ends when the headers arrive, so it would let a stalled download hang.
 */
final class Transfer {
  /** A failure that another attempt would only repeat. */
  static final class Lasting extends IOException {
    private static final long serialVersionUID = 1;

    Lasting(String message) {
      super(message);
    }
  }

  static final long MAX_BYTES_IN_MEMORY = 256 << 20;

  private final ByteArrayOutputStream memory = new ByteArrayOutputStream();
  private final @Nullable OutputStream file;
  private final long fileLimit;
  private volatile long lastProgress = System.nanoTime();

  /** The body of a reply with status 200 goes to the file, if there is one. */
  Transfer(@Nullable OutputStream file, long fileLimit) {
    this.file = file;
    this.fileLimit = fileLimit;
  }

  void progress() {
    lastProgress = System.nanoTime();
  }

  byte[] body() {
    return memory.toByteArray();
  }

  HttpResponse<Void> run(HttpClient client, HttpRequest request, Duration silence)
      throws IOException {
    CompletableFuture<HttpResponse<Void>> response =
        client.sendAsync(
            request,
            head ->
                file != null && head.statusCode() == 200
                    ? new Receiver(file, fileLimit)
                    : new Receiver(memory, MAX_BYTES_IN_MEMORY));
    try {
      for (long left = silence.toNanos();
          left > 0;
          left = lastProgress + silence.toNanos() - System.nanoTime()) {
        try {
          return response.get(left, TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
          // The transfer goes on if any bytes have moved meanwhile.
        }
      }
      throw new HttpTimeoutException("it was silent for " + silence.toMillis() / 1000.0 + " s");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the request was interrupted");
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    } finally {
      response.cancel(true);
    }
  }

  private final class Receiver implements HttpResponse.BodySubscriber<Void> {
    private final CompletableFuture<Void> done = new CompletableFuture<>();
    private final OutputStream out;
    private final long limit;
    private long received;
    private Flow.@Nullable Subscription subscription;

    Receiver(OutputStream out, long limit) {
      this.out = out;
      this.limit = limit;
    }

    @Override
    public CompletionStage<Void> getBody() {
      return done;
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
      subscription = given;
      progress();
      given.request(1);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
      Flow.Subscription source = Objects.requireNonNull(subscription);
      try {
        for (ByteBuffer buffer : buffers) {
          received += buffer.remaining();
          if (received > limit) {
            throw new IOException("it is larger than " + limit + " bytes");
          }
          byte[] bytes = new byte[buffer.remaining()];
          buffer.get(bytes);
          out.write(bytes);
        }
        progress();
        source.request(1);
      } catch (IOException e) {
        done.completeExceptionally(new Lasting("the reply was not kept: " + e.getMessage()));
        source.cancel();
      }
    }

    @Override
    public void onError(Throwable error) {
      done.completeExceptionally(error);
    }

    @Override
    public void onComplete() {
      done.complete(null);
    }
  }
}
