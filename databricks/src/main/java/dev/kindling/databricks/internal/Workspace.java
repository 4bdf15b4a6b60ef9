package dev.kindling.databricks.internal;

import com.databricks.sdk.core.ApiClient;
import com.databricks.sdk.core.ConfigLoader;
import com.databricks.sdk.core.DatabricksConfig;
import com.databricks.sdk.core.DatabricksError;
import com.databricks.sdk.core.DatabricksException;
import com.databricks.sdk.core.ProxyConfig;
import com.databricks.sdk.core.commons.CommonsHttpClient;
import com.databricks.sdk.core.http.Request;
import com.databricks.sdk.core.http.Response;
import com.databricks.sdk.core.utils.Environment;
import com.databricks.sdk.service.compute.ClustersAPI;
import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import dev.kindling.CancelledException;
import dev.kindling.ConnectionException;
import dev.kindling.ConnectionException.Reason;
import dev.kindling.spi.ConnectionRequest;
import dev.kindling.spi.Network;
import dev.kindling.spi.ProvidedEndpoint;
import dev.kindling.tools.Texts;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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

  private static final Pattern ACCESS_LIST = Pattern.compile("(?i)IP (ACL|access list|address)");

  private final DatabricksConfig config;
  private final URI host;

  private Workspace(DatabricksConfig config, URI host) {
    this.config = config;
    this.host = host;
  }

  static boolean hasConfigFile(ConnectionRequest request) {
    return Files.exists(
        Path.of(
            request.variable("HOME").orElse(System.getProperty("user.home")), ".databrickscfg"));
  }

  /** The settings from the variables and the profile, by the SDK's rules. Makes no network call. */
  static DatabricksConfig read(ConnectionRequest request) {
    Map<String, String> variables = request.environment();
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
          config.setProfile(request.profile()).setDisableAsyncTokenRefresh(true));
    } catch (DatabricksException e) {
      throw new ConnectionException(Reason.SETTINGS, "connect: " + explain(e, config));
    }
  }

  static Workspace open(DatabricksConfig config, ConnectionRequest request) {
    Workspace workspace = new Workspace(config, address(config.getHost(), request.network()));
    config
        .setHost(workspace.host.toString())
        .setHttpClient(workspace.httpClient(request.network()));
    // The SDK only logs that a host is unreachable, and then goes on to try every way of signing
    // in.
    workspace.requireReachable();
    try {
      config.resolve();
    } catch (DatabricksException e) {
      throw new ConnectionException(Reason.SETTINGS, "connect: " + explain(e, config));
    }
    return workspace;
  }

  private static URI address(@Nullable String text, Network network) {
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
    if ("http".equals(url.group(1)) && !network.isLoopback(url.group(3))) {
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

  private CommonsHttpClient httpClient(Network network) {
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
    // The SDK ignores a socket factory of its own, since it always sets a connection manager.
    network
        .tls()
        .ifPresent(
            tls ->
                builder.withConnectionManager(
                    new PoolingHttpClientConnectionManager(
                        RegistryBuilder.<ConnectionSocketFactory>create()
                            .register("https", new SSLConnectionSocketFactory(tls))
                            .register("http", PlainConnectionSocketFactory.INSTANCE)
                            .build())));
    URI proxy = network.proxyFor(host.getHost(), isTls()).orElse(null);
    if (proxy != null) {
      ProxyConfig through =
          new ProxyConfig()
              .setHost(proxy.getHost())
              .setPort(proxy.getPort())
              .setProxyAuthType(ProxyConfig.ProxyAuthType.NONE);
      if (proxy.getUserInfo() != null) {
        List<String> login = Splitter.on(':').limit(2).splitToList(proxy.getUserInfo());
        through
            .setProxyAuthType(ProxyConfig.ProxyAuthType.BASIC)
            .setUsername(login.get(0))
            .setPassword(Iterables.get(login, 1, ""));
      }
      builder.withProxyConfig(through);
    }
    return builder.build();
  }

  ProvidedEndpoint endpoint(Map<String, String> headers, String description, ComputeLimits limits) {
    int port = host.getPort() > 0 ? host.getPort() : isTls() ? 443 : 80;
    return new ProvidedEndpoint(
        host.getHost(),
        port,
        isTls(),
        headers,
        this::authenticate,
        description,
        limits.functionsProblem(),
        limits.notes());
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
   * Calls the cluster API, with the SDK's retries.
   *
   * @param refused says what the API's own refusal means, given it and its message
   */
  <T> T clusters(
      Function<ClustersAPI, T> call,
      BiFunction<DatabricksError, String, ConnectionException> refused) {
    List<String> tokens = new ArrayList<>();
    ApiClient api =
        new ApiClient.Builder()
            .withDatabricksConfig(config)
            .withAuthenticateFunc(
                unused -> {
                  Map<String, String> headers = authenticate();
                  headers
                      .values()
                      .forEach(value -> tokens.add(value.substring(value.indexOf(' ') + 1)));
                  return headers;
                })
            .build();
    try {
      return call.apply(new ClustersAPI(api));
    } catch (DatabricksException e) {
      DatabricksError error =
          e.getCause() instanceof DatabricksError last
              ? last
              : e instanceof DatabricksError own ? own : null;
      if (Thread.currentThread().isInterrupted()) {
        throw new CancelledException("Connecting was cancelled: its thread was interrupted.");
      }
      if (error != null && error.getCause() instanceof IOException cut) {
        throw unreachable(cut);
      }
      if (error == null
          || (error.getStatusCode() < 429
              && error.getStatusCode() != 401
              && error.getStatusCode() != 403
              && Strings.isNullOrEmpty(error.getErrorCode()))) {
        throw new ConnectionException(
            Reason.NETWORK,
            host
                + " answers, but not as a Databricks workspace.\n  Check the host: it is the workspace's URL in the browser.");
      }
      String message =
          Ascii.truncate(
              Texts.escape(redact(Strings.nullToEmpty(error.getMessage()), tokens.stream())),
              500,
              "...");
      throw isAboutAccess(error, message)
          ? noAccess(error, message)
          : refused.apply(error, message);
    }
  }

  /** A missing permission on one cluster is the cluster's problem. An access list is not. */
  private static boolean isAboutAccess(DatabricksError error, String message) {
    return error.getStatusCode() == 401
        || (error.getStatusCode() == 403
            && (!"PERMISSION_DENIED".equals(error.getErrorCode())
                || ACCESS_LIST.matcher(message).find()));
  }

  private ConnectionException noAccess(DatabricksError error, String message) {
    if (ACCESS_LIST.matcher(message).find()) {
      return new ConnectionException(
          Reason.NETWORK,
          host
              + " refused this machine's address (HTTP "
              + error.getStatusCode()
              + "): "
              + message
              + "\n  Connect through your VPN, or ask an administrator to add the address to the IP access list.");
    }
    return new ConnectionException(
        Reason.SIGN_IN,
        "%s refused the credentials (HTTP %d, auth type %s): %s\n  If that does not say why, the token may be wrong, expired, or meant for another workspace."
            .formatted(host, error.getStatusCode(), config.getAuthType(), message));
  }

  private void requireReachable() {
    try {
      Response response =
          config
              .getHttpClient()
              .execute(new Request("GET", host + "/.well-known/databricks-config"));
      if (response.getBody() != null) {
        response.getBody().close();
      }
    } catch (IOException e) {
      throw unreachable(e);
    }
  }

  private ConnectionException unreachable(IOException e) {
    String fix =
        e instanceof SSLException
            ? "If it has a private certificate authority, name that one's PEM file in KINDLING_CA_FILE."
            : "Check the host, and any VPN or proxy.";
    return new ConnectionException(
        Reason.NETWORK,
        "Cannot reach the workspace "
            + host
            + ": "
            + Throwables.getRootCause(e).getMessage()
            + "\n  "
            + fix,
        e);
  }

  /**
   * The SDK's message without its dump of the request. Its exception is not kept: it may quote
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
