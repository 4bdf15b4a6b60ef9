package dev.kindling.internal.http;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * Makes requests, with retries and redirects. The key goes only with a first request to its own
 * server. Thread-safe.
 */
public final class Http {
  private static final int MAX_REDIRECTS = 5;
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final long FIRST_PAUSE_MILLIS = 250;
  private static final long LONGEST_PAUSE_MILLIS = 60_000;
  private static final Map<String, String> JSON = Map.of("Content-Type", "application/json");

  /** Held weakly: a client's thread ends only once it is collected, and pins a class loader. */
  private static WeakReference<HttpClient> shared = new WeakReference<>(null);

  private final HttpClient client = sharedClient();
  private final @Nullable ConnectKey key;
  private final int retries;
  private final Duration silence;

  private interface Body {
    BodyPublisher open(Transfer transfer) throws IOException;
  }

  private record Request(
      String method,
      URI uri,
      Map<String, String> headers,
      Body body,
      @Nullable Path target,
      long targetLimit) {
    Request(String method, URI uri, Map<String, String> headers, Body body) {
      this(method, uri, headers, body, null, 0);
    }
  }

  public Http(@Nullable ConnectKey key, int retries, Duration silence) {
    this.key = key;
    this.retries = retries;
    this.silence = silence;
  }

  private static synchronized HttpClient sharedClient() {
    HttpClient client = shared.get();
    if (client == null) {
      // Uvicorn, which serves Python's vetiver, drops the body of a request that asks for HTTP/2.
      client =
          HttpClient.newBuilder()
              .version(HttpClient.Version.HTTP_1_1)
              .connectTimeout(Duration.ofSeconds(20))
              .build();
      shared = new WeakReference<>(client);
    }
    return client;
  }

  public Reply get(URI uri) throws IOException {
    return retrying(new Request("GET", uri, Map.of(), transfer -> BodyPublishers.noBody()));
  }

  /** Puts the body of a success in a file, and gives up on one that is longer than the limit. */
  public Reply download(URI uri, Map<String, String> headers, Path target, long limit)
      throws IOException {
    return retrying(
        new Request("GET", uri, headers, transfer -> BodyPublishers.noBody(), target, limit));
  }

  /** Posts JSON that changes nothing on the server, and so may be sent again. */
  public Reply ask(URI uri, String json) throws IOException {
    return retrying(new Request("POST", uri, JSON, transfer -> BodyPublishers.ofString(json)));
  }

  /** Sends a change, once. */
  public Reply change(String method, URI uri, String json) throws IOException {
    return send(new Request(method, uri, JSON, transfer -> BodyPublishers.ofString(json)), 0);
  }

  /** Posts a file, once. */
  public Reply upload(URI uri, String type, Path file) throws IOException {
    Body body =
        transfer ->
            BodyPublishers.fromPublisher(
                BodyPublishers.ofInputStream(() -> watched(file, transfer)), Files.size(file));
    return send(new Request("POST", uri, Map.of("Content-Type", type), body), 0);
  }

  private static InputStream watched(Path file, Transfer transfer) {
    try {
      return new FilterInputStream(Files.newInputStream(file)) {
        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
          transfer.progress();
          return super.read(bytes, offset, length);
        }
      };
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String mask(String text) {
    return key == null ? text : key.mask(text);
  }

  private Reply retrying(Request request) throws IOException {
    return send(request, retries);
  }

  private Reply send(Request request, int allowedRetries) throws IOException {
    for (int attempt = 0; ; attempt++) {
      long pause = backOff(attempt);
      try {
        Reply reply = following(request);
        if (attempt == allowedRetries || !reply.isRetryable()) {
          return reply;
        }
        pause =
            reply
                .header("Retry-After")
                .filter(seconds -> seconds.matches("\\d{1,9}"))
                .map(seconds -> Long.parseLong(seconds) * 1000)
                .orElse(pause);
      } catch (InterruptedIOException e) {
        throw e;
      } catch (IOException e) {
        if (attempt == allowedRetries
            || e instanceof Transfer.Lasting
            || e instanceof SSLHandshakeException) {
          throw failure(request, e, attempt + 1);
        }
      }
      try {
        Thread.sleep(Math.min(pause, LONGEST_PAUSE_MILLIS));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("the request was interrupted");
      }
    }
  }

  /** The pause doubles, and varies so that many executors do not come back at once. */
  private static long backOff(int attempt) {
    long longest = FIRST_PAUSE_MILLIS << Math.min(attempt, 7);
    return ThreadLocalRandom.current().nextLong(longest / 2, longest);
  }

  /** The JDK's exception is left out as a cause, since it may quote what the server sent. */
  private IOException failure(Request request, IOException error, int attempts) {
    String reason = Objects.toString(error.getMessage(), error.toString());
    if (error instanceof ConnectException) {
      Throwable root = error;
      while (root.getCause() != null) {
        root = root.getCause();
      }
      reason =
          root instanceof UnresolvedAddressException
              ? "the host is not known"
              : "no connection could be made";
    }
    return new IOException(
        mask(
            "the request to "
                + Addresses.shown(request.uri())
                + (attempts > 1 ? " failed " + attempts + " times: " : " failed: ")
                + reason
                + "."));
  }

  private Reply following(Request request) throws IOException {
    URI uri = request.uri();
    for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      Reply reply = once(request, uri, redirects == 0);
      String location = reply.header("Location").orElse(null);
      if (location == null
          || !REDIRECTS.contains(reply.status())
          || !request.method().equals("GET")) {
        return reply;
      }
      uri = redirected(uri, location);
    }
    throw new Transfer.Lasting("it was redirected more than " + MAX_REDIRECTS + " times");
  }

  private URI redirected(URI from, String location) throws IOException {
    URI to;
    try {
      to = from.resolve(location);
    } catch (IllegalArgumentException e) {
      throw new Transfer.Lasting("it was redirected to something that is no address");
    }
    if (!Addresses.isWeb(to)
        || (Addresses.isSecure(from) && !Addresses.isSecure(to))
        || !mask(location).equals(location)) {
      throw new Transfer.Lasting("it was redirected to an address that is not safe to follow");
    }
    return to;
  }

  private Reply once(Request request, URI uri, boolean mayHaveKey) throws IOException {
    try (OutputStream file =
        request.target() == null ? null : Files.newOutputStream(request.target())) {
      Transfer transfer = new Transfer(file, request.targetLimit());
      HttpRequest.Builder builder =
          HttpRequest.newBuilder(uri).method(request.method(), request.body().open(transfer));
      request.headers().forEach(builder::header);
      String authorization = mayHaveKey && key != null ? key.authorization(uri) : null;
      if (authorization != null) {
        builder.header("Authorization", authorization);
      }
      HttpResponse<Void> response = transfer.run(client, builder.build(), silence);
      return new Reply(
          request.uri(), uri, response.statusCode(), response.headers(), transfer.body(), key);
    }
  }
}
