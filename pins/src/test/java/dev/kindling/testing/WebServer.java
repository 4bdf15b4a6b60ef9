package dev.kindling.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** A web server on loopback that keeps a list of its requests. */
public final class WebServer implements AutoCloseable {
  /** A request. The path is decoded, and the query is not. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Request(
      String method, String path, String query, Function<String, String> headers, byte[] body) {
    public String text() {
      return new String(body, UTF_8);
    }

    public String authorization() {
      return headers.apply("Authorization");
    }
  }

  /** An answer. If it promises more than its body, the connection ends or stalls after that. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Response(int status, Map<String, String> headers, byte[] body, int promised) {
    public static Response of(int status, String text) {
      return of(status, Map.of(), text.getBytes(UTF_8));
    }

    public static Response of(int status, Map<String, String> headers, byte[] body) {
      return new Response(status, headers, body, body.length);
    }

    public static Response ok(String text) {
      return of(200, text);
    }

    public static Response busy() {
      return of(503, Map.of("Retry-After", "0"), new byte[0]);
    }

    public static Response redirect(Object location) {
      return of(302, Map.of("Location", location.toString()), new byte[0]);
    }

    public Response cutShort() {
      return new Response(status, headers, Arrays.copyOf(body, body.length / 2), body.length);
    }
  }

  /** What the server does. */
  public interface Handler {
    Response answer(Request request) throws Exception;
  }

  static {
    // Otherwise each reply waits 40 ms for an acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Request> requests = new CopyOnWriteArrayList<>();
  private final HttpServer server;

  public WebServer(Handler handler) {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setExecutor(threads);
    server.createContext("/", exchange -> serve(exchange, handler));
    server.start();
  }

  /** Serves the files of a folder, with an ETag for each. */
  public static Handler files(Path folder) {
    return request -> {
      Path file = folder.resolve(request.path().substring(1)).normalize();
      if (!file.startsWith(folder) || !Files.isRegularFile(file)) {
        return Response.of(404, "");
      }
      byte[] bytes = Files.readAllBytes(file);
      String tag = "\"" + Arrays.hashCode(bytes) + "\"";
      return tag.equals(request.headers().apply("If-None-Match"))
          ? Response.of(304, "")
          : Response.of(200, Map.of("ETag", tag), bytes);
    };
  }

  private void serve(HttpExchange exchange, Handler handler) throws IOException {
    URI uri = exchange.getRequestURI();
    Request request =
        new Request(
            exchange.getRequestMethod(),
            uri.getPath(),
            uri.getRawQuery() == null ? "" : uri.getRawQuery(),
            exchange.getRequestHeaders()::getFirst,
            exchange.getRequestBody().readAllBytes());
    requests.add(request);
    Response response;
    try {
      response = handler.answer(request);
    } catch (Exception e) {
      response = Response.of(500, e.toString());
    }
    response.headers().forEach(exchange.getResponseHeaders()::add);
    exchange.sendResponseHeaders(
        response.status(), response.promised() == 0 ? -1 : response.promised());
    exchange.getResponseBody().write(response.body());
    exchange.getResponseBody().flush();
    if (!response.headers().containsKey("Stall")) {
      // With bytes still owed this throws, upon which the server drops the connection.
      exchange.getResponseBody().close();
    }
  }

  /** The server's address, with a slash at its end. */
  public URI uri() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
  }

  public List<Request> requests() {
    return List.copyOf(requests);
  }

  /** How many requests were for a path with this ending. */
  public long count(String ending) {
    return requests.stream().filter(request -> request.path().endsWith(ending)).count();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
