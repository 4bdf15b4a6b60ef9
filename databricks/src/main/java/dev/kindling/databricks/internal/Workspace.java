package dev.kindling.databricks.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.databricks.sdk.core.ConfigLoader;
import com.databricks.sdk.core.DatabricksConfig;
import com.databricks.sdk.core.DatabricksException;
import com.databricks.sdk.core.ProxyConfig;
import com.databricks.sdk.core.commons.CommonsHttpClient;
import com.databricks.sdk.core.http.Request;
import com.databricks.sdk.core.http.Response;
import com.databricks.sdk.core.utils.Environment;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import dev.kindling.ConnectionException;
import dev.kindling.ConnectionException.Reason;
import dev.kindling.internal.connect.Endpoint;
import dev.kindling.internal.connect.Proxies;
import dev.kindling.internal.connect.Settings;
import dev.kindling.internal.connect.Tls;
import dev.kindling.internal.transport.Version;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.config.RegistryBuilder;
import org.apache.http.conn.socket.ConnectionSocketFactory;
import org.apache.http.conn.socket.PlainConnectionSocketFactory;
import org.apache.http.conn.ssl.SSLConnectionSocketFactory;
import org.apache.http.impl.conn.PoolingHttpClientConnectionManager;
import org.jspecify.annotations.Nullable;

/** One workspace: its address, its credentials and its REST API. Thread-safe. */
final class Workspace {
  private static final int CONNECT_MILLIS = 4000;
  private static final int ANSWER_MILLIS = 30_000;

  private final DatabricksConfig config;
  private final URI host;

  /** A status and a body. */
  record Reply(int status, String body) {}

  private Workspace(DatabricksConfig config, URI host) {
    this.config = config;
    this.host = host;
  }

  static boolean hasConfigFile(Settings settings) {
    return Files.exists(
        Path.of(
            settings.variable("HOME").orElse(System.getProperty("user.home")), ".databrickscfg"));
  }

  /** The settings from the variables and the profile, by the SDK's rules. Makes no network call. */
  static DatabricksConfig read(Settings settings) {
    Map<String, String> variables = new HashMap<>(settings.environment);
    if (settings.profile != null) {
      variables.keySet().removeIf(Settings::yieldsToProfile);
    }
    Environment environment =
        new Environment(
            variables,
            Splitter.on(File.pathSeparator).splitToList(variables.getOrDefault("PATH", "")),
            System.getProperty("os.name"));
    DatabricksConfig config =
        new DatabricksConfig() {
          @Override
          public Environment getEnv() {
            return environment;
          }
        };
    try {
      return ConfigLoader.resolve(
          config.setProfile(settings.profile).setDisableAsyncTokenRefresh(true));
    } catch (DatabricksException e) {
      throw new ConnectionException(Reason.SETTINGS, "connect: " + explain(e, config));
    }
  }

  static Workspace open(DatabricksConfig config, Settings settings) {
    Workspace workspace = new Workspace(config, address(config.getHost()));
    config.setHost(workspace.host.toString()).setHttpClient(workspace.httpClient(settings));
    // The SDK only logs that a host is unreachable, and then goes on to try every way of signing
    // in.
    Reply unused =
        workspace.send(new Request("GET", workspace.host + "/.well-known/databricks-config"));
    try {
      config.resolve();
    } catch (DatabricksException e) {
      throw new ConnectionException(Reason.SETTINGS, "connect: " + explain(e, config));
    }
    return workspace;
  }

  private static URI address(@Nullable String text) {
    if (Strings.isNullOrEmpty(text)) {
      throw new ConnectionException(
          Reason.SETTINGS,
          "connect: no Databricks workspace is named. Set DATABRICKS_HOST, or host in a ~/.databrickscfg profile.");
    }
    Matcher url =
        Pattern.compile("(?:(https?)://)?(([A-Za-z0-9.-]+)(:\\d{1,5})?)([/?#].*)?")
            .matcher(text.strip());
    if (!url.matches()) {
      throw new ConnectionException(
          Reason.SETTINGS,
          "connect: the Databricks host is not a URL such as https://NAME.cloud.databricks.com.");
    }
    if ("http".equals(url.group(1)) && !Endpoint.isLoopback(url.group(3))) {
      throw new ConnectionException(
          Reason.SETTINGS,
          "connect: http://"
              + url.group(2)
              + " would get the credentials in clear text. Use https.");
    }
    return URI.create(Objects.requireNonNullElse(url.group(1), "https") + "://" + url.group(2));
  }

  private boolean isTls() {
    return host.getScheme().equals("https");
  }

  private CommonsHttpClient httpClient(Settings settings) {
    var builder =
        new CommonsHttpClient.Builder()
            .withRequestConfig(
                RequestConfig.custom()
                    .setConnectTimeout(CONNECT_MILLIS)
                    .setSocketTimeout(ANSWER_MILLIS)
                    .setRedirectsEnabled(false)
                    .build())
            .withRequestRetryHandler(
                (error, count, context) ->
                    count == 1 && error instanceof org.apache.http.NoHttpResponseException);
    Path certificates = Tls.certificates(settings);
    if (certificates != null) {
      try {
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, Tls.trusting(certificates), null);
        // The SDK ignores a socket factory of its own, since it always sets a connection manager.
        builder.withConnectionManager(
            new PoolingHttpClientConnectionManager(
                RegistryBuilder.<ConnectionSocketFactory>create()
                    .register("https", new SSLConnectionSocketFactory(tls))
                    .register("http", PlainConnectionSocketFactory.INSTANCE)
                    .build()));
      } catch (GeneralSecurityException e) {
        throw new IllegalStateException(e);
      }
    }
    URI proxy = Proxies.choose(host.getHost(), isTls(), settings);
    if (proxy != null) {
      ProxyConfig through =
          new ProxyConfig()
              .setHost(proxy.getHost())
              .setPort(proxy.getPort())
              .setProxyAuthType(ProxyConfig.ProxyAuthType.NONE);
      Proxies.login(proxy)
          .ifPresent(
              login ->
                  through
                      .setProxyAuthType(ProxyConfig.ProxyAuthType.BASIC)
                      .setUsername(login.getKey())
                      .setPassword(login.getValue()));
      builder.withProxyConfig(through);
    }
    return builder.build();
  }

  Endpoint endpoint() {
    Endpoint endpoint =
        new Endpoint(host.getHost(), host.getPort() > 0 ? host.getPort() : isTls() ? 443 : 80);
    endpoint.tls = isTls();
    endpoint.credentials = this::authenticate;
    return endpoint;
  }

  /** Current headers. The SDK renews a token before it expires. */
  Map<String, String> authenticate() {
    try {
      return config.authenticate();
    } catch (DatabricksException e) {
      boolean network =
          Throwables.getCausalChain(e).stream()
              .anyMatch(
                  cause ->
                      cause instanceof SocketException
                          || cause instanceof InterruptedIOException
                          || cause instanceof UnknownHostException);
      throw new ConnectionException(
          network ? Reason.NETWORK : Reason.SIGN_IN,
          "Signing in to "
              + host
              + " failed: "
              + explain(e, config)
              + "\n  Set DATABRICKS_TOKEN, or DATABRICKS_CLIENT_ID and DATABRICKS_CLIENT_SECRET, or run: databricks auth login --host "
              + host);
    }
  }

  /**
   * Calls the REST API. A refusal of the credentials, or an answer that is no API's, is an error.
   */
  Reply call(String method, String path, @Nullable String body) {
    Map<String, String> credentials = authenticate();
    Request request =
        new Request(method, host + path, body)
            .withHeaders(credentials)
            .withHeader("Content-Type", "application/json")
            .withHeader("User-Agent", "kindling/" + Version.current());
    if (config.getWorkspaceId() != null) {
      request.withHeader("X-Databricks-Workspace-Id", config.getWorkspaceId());
    }
    Reply reply = send(request);
    if (reply.status() == 401
        || (reply.status() == 403 && !reply.body().contains("PERMISSION_DENIED"))) {
      throw new ConnectionException(
          Reason.SIGN_IN,
          host
              + " refused the credentials (HTTP "
              + reply.status()
              + ", auth type "
              + config.getAuthType()
              + ").\n  The token may be wrong, expired, or meant for another workspace.");
    }
    if (reply.status() < 429 && !reply.body().stripLeading().startsWith("{")) {
      throw new ConnectionException(
          Reason.NETWORK,
          host
              + " answers, but not as a Databricks workspace (HTTP "
              + reply.status()
              + ").\n  Check the host: it is the workspace's URL in the browser.");
    }
    return new Reply(
        reply.status(),
        redact(
            reply.body(),
            credentials.values().stream().map(value -> value.substring(value.indexOf(' ') + 1))));
  }

  private Reply send(Request request) {
    try {
      Response response = config.getHttpClient().execute(request);
      try (InputStream body =
          Objects.requireNonNullElse(response.getBody(), InputStream.nullInputStream())) {
        return new Reply(response.getStatusCode(), new String(body.readAllBytes(), UTF_8));
      }
    } catch (IOException e) {
      String fix =
          e instanceof SSLException
              ? "If it has a private certificate authority, name that one's PEM file in KINDLING_CA_FILE."
              : "Check the host, and any VPN or proxy.";
      throw new ConnectionException(
          Reason.NETWORK,
          "Cannot reach the workspace "
              + host
              + ": "
              + Throwables.getRootCause(e).getMessage()
              + "\n  "
              + fix,
          e);
    }
  }

  /**
   * The SDK's message without its dump of the settings. Its exception is not kept: it may quote
   * replies.
   */
  private static String explain(DatabricksException error, DatabricksConfig config) {
    String message =
        Objects.toString(error.getMessage()).replaceFirst("(?s)\\.? (Config|Env): .*", "");
    return redact(
        message,
        Stream.of(
            config.getToken(),
            config.getClientSecret(),
            config.getPassword(),
            config.getAzureClientSecret(),
            config.getActionsIdTokenRequestToken()));
  }

  private static String redact(String text, Stream<@Nullable String> secrets) {
    return secrets
        .filter(secret -> !Strings.isNullOrEmpty(secret))
        .reduce(text, (clean, secret) -> clean.replace(secret, "***"));
  }

  @Override
  public String toString() {
    return host.toString();
  }
}
