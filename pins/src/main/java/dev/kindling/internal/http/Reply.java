package dev.kindling.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A server's answer, after any redirects. */
public final class Reply {
  private static final int QUOTED_CHARACTERS = 500;
  private static final Set<Integer> RETRYABLE = Set.of(408, 429, 502, 503, 504);

  private final URI asked;
  private final URI answered;
  private final int status;
  private final HttpHeaders headers;
  private final byte[] body;
  private final @Nullable ConnectKey key;

  Reply(
      URI asked,
      URI answered,
      int status,
      HttpHeaders headers,
      byte[] body,
      @Nullable ConnectKey key) {
    this.asked = asked;
    this.answered = answered;
    this.status = status;
    this.headers = headers;
    this.body = body;
    this.key = key;
  }

  public int status() {
    return status;
  }

  public boolean isOk() {
    return status / 100 == 2;
  }

  /** Whether the server is busy or away for now. A model's own error is a 500, and would recur. */
  public boolean isRetryable() {
    return RETRYABLE.contains(status);
  }

  public Optional<String> header(String name) {
    return headers.firstValue(name);
  }

  /** The body; empty if it went to a file. */
  public String text() {
    return new String(body, UTF_8);
  }

  /** This reply, or its {@link #failure} unless it is a success. */
  public Reply ok() throws IOException {
    if (!isOk()) {
      throw failure("answered " + status);
    }
    return this;
  }

  /** The body of a success, as a {@link JsonTree}. */
  public @Nullable Object json() throws IOException {
    String text = ok().text();
    try {
      return JsonTree.parse(text);
    } catch (IOException notJson) {
      throw failure("did not answer in JSON");
    }
  }

  /** An error with the address, the problem and the server's own words, but never the key. */
  public IOException failure(String problem) {
    String said = mask(explanation()).strip().replaceAll("\\s+", " ");
    if (said.length() > QUOTED_CHARACTERS) {
      said = said.substring(0, QUOTED_CHARACTERS) + "...";
    }
    return new IOException(
        mask(
            Addresses.shown(asked) + " " + problem + (said.isEmpty() ? "." : ": " + said) + fix()));
  }

  /** R's API explains in {@code message}, Connect in {@code error}, and Python's in plain text. */
  private String explanation() {
    if (header("Content-Type").orElse("").startsWith("text/html")) {
      return "a web page";
    }
    try {
      Object json = JsonTree.parse(text());
      for (String name : new String[] {"message", "error", "detail"}) {
        Object said = JsonTree.member(json, name);
        if (said != null) {
          return said.toString();
        }
      }
      return text();
    } catch (IOException notJson) {
      return text();
    }
  }

  private String fix() {
    boolean hasKey = key != null && key.authorization(asked) != null;
    if (!answered.equals(asked)) {
      return "\n  The request was redirected to "
          + Addresses.shown(answered)
          + (hasKey
              ? ", and the key follows no redirect. Set CONNECT_SERVER to the final address."
              : ".");
    }
    if (status / 100 == 3) {
      return "\n  This request follows no redirect. Use the server's final address.";
    }
    if (status != 401 && status != 403) {
      return "";
    }
    return hasKey
        ? "\n  Check that the API key is valid, and that its user has access."
        : "\n  No key was sent. For Posit Connect, set CONNECT_SERVER to this server, and CONNECT_API_KEY, on the machine that makes the request.";
  }

  private String mask(String text) {
    return key == null ? text : key.mask(text);
  }
}
