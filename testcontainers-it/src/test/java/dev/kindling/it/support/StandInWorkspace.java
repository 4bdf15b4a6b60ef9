package dev.kindling.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.kindling.internal.util.Json;
import dev.kindling.local.LocalSpark;
import io.grpc.Metadata;
import io.grpc.Status;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Instant;
import java.util.Base64;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/**
 * A stand-in for a Databricks workspace on loopback, written from its public documentation: TLS,
 * OAuth with tokens that last two seconds, the cluster API, and gRPC forwarded to a real Spark.
 */
public final class StandInWorkspace extends Pipes {
  public static final String PERSONAL_TOKEN = "dapi-personal-0123456789";
  public static final String CLIENT_ID = "robot";
  public static final String CLIENT_SECRET = "dose-secret-0123456789";
  public static final String GITHUB_TOKEN = "github-request-0123456789";
  public static final String CLUSTER = "1231-000000-kindling";

  private static final String PASSWORD = "changeit";

  /** The states that the cluster shows in turn. The last one stays. */
  public final Deque<String> states = new ConcurrentLinkedDeque<>(List.of("RUNNING"));

  public final AtomicInteger starts = new AtomicInteger();
  public final Set<String> tokensUsed = ConcurrentHashMap.newKeySet();
  public final Gateway gateway;
  public volatile String runtime = "17.3.x-scala2.13";
  public volatile boolean isWebsite;
  public volatile boolean blocksThisAddress;

  /** The only version of TLS that it speaks. */
  public volatile String tlsVersion = "TLSv1.3";

  /** How many more calls of the API get HTTP 503. */
  public final AtomicInteger busyCalls = new AtomicInteger();

  private final Map<String, Instant> issued = new ConcurrentHashMap<>();
  private final HttpServer rest;

  public StandInWorkspace(LocalSpark spark, Path keys)
      throws IOException, GeneralSecurityException {
    super(
        tls(keys)
            .getServerSocketFactory()
            .createServerSocket(0, 50, InetAddress.getLoopbackAddress()));
    gateway = new Gateway(spark);
    gateway.gate = this::checkCall;
    rest = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    rest.createContext("/", this::answer);
    rest.start();
  }

  /** Makes keys.p12 and its certificate, ca.pem, for localhost. */
  public static void makeKeys(Path folder) throws IOException, InterruptedException {
    Path store = folder.resolve("keys.p12");
    Shell.of(
            Shell.tool("keytool"),
            "-genkeypair",
            "-keyalg",
            "EC",
            "-dname",
            "CN=localhost",
            "-ext",
            "san=dns:localhost",
            "-keystore",
            store,
            "-storepass",
            PASSWORD)
        .run()
        .ok();
    Shell.of(
            Shell.tool("keytool"),
            "-exportcert",
            "-rfc",
            "-keystore",
            store,
            "-storepass",
            PASSWORD,
            "-file",
            folder.resolve("ca.pem"))
        .run()
        .ok();
  }

  private static SSLContext tls(Path keys) throws IOException, GeneralSecurityException {
    KeyManagerFactory managers =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    managers.init(
        KeyStore.getInstance(keys.resolve("keys.p12").toFile(), PASSWORD.toCharArray()),
        PASSWORD.toCharArray());
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(managers.getKeyManagers(), null, null);
    return context;
  }

  public String host() {
    return "https://localhost:" + port();
  }

  @Override
  protected void serve(Socket client) throws IOException {
    SSLSocket secure = (SSLSocket) client;
    secure.setEnabledProtocols(new String[] {tlsVersion});
    secure.setHandshakeApplicationProtocolSelector(
        (socket, offered) -> offered.contains("h2") ? "h2" : "");
    secure.startHandshake();
    join(
        client,
        dial(
            "h2".equals(secure.getApplicationProtocol())
                ? gateway.port()
                : rest.getAddress().getPort()));
  }

  private boolean accepts(String authorization) {
    String token = String.valueOf(authorization).replaceFirst("^Bearer ", "");
    return token.equals(PERSONAL_TOKEN)
        || Instant.now().isBefore(issued.getOrDefault(token, Instant.MIN));
  }

  private void checkCall(String method, Metadata headers) {
    if (!accepts(headers.get(Gateway.AUTHORIZATION))) {
      throw Status.UNAUTHENTICATED
          .withDescription("the token is wrong or has expired")
          .asRuntimeException();
    }
    tokensUsed.add(headers.get(Gateway.AUTHORIZATION));
    String cluster = headers.get(Gateway.header("x-databricks-cluster-id"));
    boolean serverless = headers.containsKey(Gateway.header("x-databricks-session-id"));
    if (serverless == (cluster != null) || (serverless && method.equals("Config"))) {
      throw Status.INVALID_ARGUMENT
          .withDescription("needs a cluster or a session, and serverless takes no conf")
          .asRuntimeException();
    }
    if (!serverless && !CLUSTER.equals(cluster)) {
      throw Status.NOT_FOUND.withDescription("no such cluster").asRuntimeException();
    }
  }

  private record Answer(int status, Object body) {}

  private void answer(HttpExchange exchange) throws IOException {
    Answer answer =
        route(
            exchange,
            exchange.getRequestHeaders().getFirst("Authorization"),
            new String(exchange.getRequestBody().readAllBytes(), UTF_8));
    byte[] body = (isWebsite ? "<html>Welcome</html>" : Json.write(answer.body())).getBytes(UTF_8);
    exchange.sendResponseHeaders(answer.status(), body.length);
    try (OutputStream out = exchange.getResponseBody()) {
      out.write(body);
    }
  }

  private Answer route(HttpExchange exchange, String authorization, String body) {
    String path = exchange.getRequestURI().getPath();
    if (blocksThisAddress) {
      return new Answer(
          403,
          Map.of(
              "error_code",
              403,
              "message",
              "Source IP address: 192.0.2.7 is blocked by Databricks IP ACL for workspace: 1"));
    }
    if (path.startsWith("/api/") && busyCalls.getAndDecrement() > 0) {
      return new Answer(
          503, Map.of("error_code", "TEMPORARILY_UNAVAILABLE", "message", "Try again later"));
    }
    if (path.startsWith("/api/") && !accepts(authorization)) {
      return new Answer(
          401, Map.of("message", "Credential " + authorization + " was not accepted"));
    }
    return switch (path) {
      case "/.well-known/databricks-config" ->
          new Answer(200, Map.of("oidc_endpoint", host() + "/oidc", "workspace_id", "1"));
      case "/oidc/.well-known/oauth-authorization-server" ->
          new Answer(
              200,
              Map.of(
                  "token_endpoint",
                  host() + "/oidc/v1/token",
                  "authorization_endpoint",
                  host() + "/oidc/v1/authorize"));
      case "/oidc/v1/token" -> token(authorization, body);
      case "/github" ->
          new Answer(
              ("Bearer " + GITHUB_TOKEN).equals(authorization) ? 200 : 401,
              Map.of("value", "github.id.token"));
      case "/api/2.1/clusters/get" -> cluster(exchange.getRequestURI().getQuery());
      case "/api/2.1/clusters/start" -> {
        starts.incrementAndGet();
        states.clear();
        states.addAll(List.of("PENDING", "RUNNING"));
        yield new Answer(200, Map.of());
      }
      default -> new Answer(404, Map.of("message", "no such path"));
    };
  }

  private Answer token(String authorization, String form) {
    String login =
        "Basic "
            + Base64.getEncoder().encodeToString((CLIENT_ID + ":" + CLIENT_SECRET).getBytes(UTF_8));
    if (!(form.contains("grant_type=client_credentials")
        ? login.equals(authorization)
        : form.contains("subject_token=github.id.token"))) {
      return new Answer(
          401,
          Map.of("error", "invalid_client", "error_description", "Client authentication failed"));
    }
    String token = "oauth-" + UUID.randomUUID();
    issued.put(token, Instant.now().plusSeconds(2));
    return new Answer(200, Map.of("access_token", token, "token_type", "Bearer", "expires_in", 2));
  }

  private Answer cluster(String query) {
    if (!query.equals("cluster_id=" + CLUSTER)) {
      return new Answer(
          400,
          Map.of("error_code", "INVALID_PARAMETER_VALUE", "message", "Cluster does not exist"));
    }
    return new Answer(
        200,
        Map.of(
            "cluster_name",
            "analysis",
            "spark_version",
            runtime,
            "state",
            states.size() > 1 ? states.remove() : states.element()));
  }

  @Override
  public void close() throws IOException {
    super.close();
    rest.stop(0);
    gateway.close();
  }
}
