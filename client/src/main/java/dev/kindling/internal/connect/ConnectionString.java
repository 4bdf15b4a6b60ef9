package dev.kindling.internal.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.kindling.ConnectionException;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads {@code sc://host[:port][/;key=value...]}. No error repeats a value that could be a secret.
 */
final class ConnectionString {
  private static final Pattern ADDRESS =
      Pattern.compile("(?:\\[([0-9A-Fa-f:.]+)]|([A-Za-z0-9._-]+))(?::([0-9]+))?");
  private static final Pattern KEY = Pattern.compile("[A-Za-z0-9_.-]+");

  private final String origin;
  private final Map<String, String> parameters = new LinkedHashMap<>();

  private ConnectionString(String origin) {
    this.origin = origin;
  }

  /** The endpoint that a string names; {@code origin} says where the string came from. */
  static Endpoint parse(String text, String origin, Settings settings) {
    return new ConnectionString(origin).read(text.strip(), settings);
  }

  private Endpoint read(String text, Settings settings) {
    if (!text.startsWith("sc://")) {
      throw bad("it does not begin with sc://");
    }
    List<String> parts = Splitter.on(';').splitToList(text.substring("sc://".length()));
    Endpoint endpoint = address(parts.get(0).replaceFirst("/$", ""));
    for (int i = 1; i < parts.size(); i++) {
      readParameter(parts.get(i), i);
    }
    endpoint.description = endpoint + " (from " + origin + ")";
    endpoint.userId =
        take("user_id").or(() -> settings.variable("SPARK_USER")).orElse(endpoint.userId);
    endpoint.userAgent = take("user_agent").orElse("");
    endpoint.sessionIsShared = parameters.containsKey("session_id");
    take("session_id").ifPresent(id -> endpoint.sessionId = uuid(id));
    endpoint.maxMessageBytes = number("grpc_max_message_size", endpoint.maxMessageBytes);
    boolean pings =
        flag("grpc_keepalive_enabled").orElse(parameters.containsKey("grpc_keepalive_time_ms"));
    var keepalive =
        new Endpoint.Keepalive(
            number("grpc_keepalive_time_ms", 300_000),
            number("grpc_keepalive_timeout_ms", 20_000),
            flag("grpc_keepalive_without_calls").orElse(false));
    endpoint.keepalive = pings ? keepalive : null;
    secure(endpoint, settings);
    return endpoint;
  }

  private Endpoint address(String text) {
    Matcher address = ADDRESS.matcher(text);
    if (!address.matches()) {
      throw bad(
          text.isEmpty() || text.startsWith(":")
              ? "it has no host"
              : text.contains("@")
                  ? "it has a user before the host; use ;user_id= and ;token="
                  : text.matches(".*[/?#].*")
                      ? "it has a path or query; parameters follow as /;key=value"
                      : text.matches("[^:]+:[^:]*")
                          ? "the port is not a number"
                          : "the host is not a name or an address (IPv6 needs brackets)");
    }
    Integer port =
        address.group(3) == null
            ? Integer.valueOf(15002)
            : com.google.common.primitives.Ints.tryParse(address.group(3));
    if (port == null || port < 1 || port > 65535) {
      throw bad("the port " + address.group(3) + " is not between 1 and 65535");
    }
    return new Endpoint(Objects.requireNonNullElse(address.group(1), address.group(2)), port);
  }

  private void readParameter(String text, int number) {
    if (text.isEmpty()) {
      return;
    }
    int sign = text.indexOf('=');
    if (sign < 0 || !KEY.matcher(text.substring(0, sign)).matches()) {
      throw bad("parameter " + number + " is not key=value");
    }
    String key = text.substring(0, sign);
    if (sign == text.length() - 1) {
      throw bad(key + " has no value");
    }
    try {
      parameters.put(key, URLDecoder.decode(text.substring(sign + 1).replace("+", "%2B"), UTF_8));
    } catch (IllegalArgumentException e) {
      throw bad("the value of " + key + " has a % that is no escape; write it as %25");
    }
  }

  private void secure(Endpoint endpoint, Settings settings) {
    Optional<Boolean> asked = flag("use_ssl");
    Optional<String> written =
        take("token").or(() -> settings.variable("SPARK_CONNECT_AUTHENTICATE_TOKEN"));
    Supplier<String> token =
        settings.token != null || written.isEmpty() ? settings.token : written::get;
    if (token != null) {
      endpoint.credentials = () -> Map.of("authorization", "Bearer " + token.get());
    }
    endpoint.headers.putAll(parameters);
    boolean secret =
        token != null
            || Stream.of(parameters, settings.headers)
                .flatMap(headers -> headers.keySet().stream())
                .anyMatch(
                    key ->
                        key.toLowerCase(Locale.ROOT)
                            .matches(".*(authorization|token|secret|password|api.?key).*"));
    boolean exposed = secret && !Endpoint.isLoopback(endpoint.host);
    if (exposed && !asked.orElse(true)) {
      throw bad(
          "use_ssl=false would send a token in clear text to "
              + endpoint.host
              + ". Use TLS, or a tunnel to localhost");
    }
    endpoint.tls = asked.orElse(exposed || settings.trustedCertificates != null);
  }

  private Optional<String> take(String key) {
    return Optional.ofNullable(parameters.remove(key));
  }

  private Optional<Boolean> flag(String key) {
    return take(key)
        .map(
            value -> {
              if (!value.matches("(?i)true|false")) {
                throw bad(key + " is neither true nor false");
              }
              return Boolean.parseBoolean(value);
            });
  }

  private int number(String key, int otherwise) {
    Integer value =
        com.google.common.primitives.Ints.tryParse(take(key).orElse(Integer.toString(otherwise)));
    if (value == null || value <= 0) {
      throw bad(key + " is not a number from 1 to " + Integer.MAX_VALUE);
    }
    return value;
  }

  private String uuid(String text) {
    if (!text.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
      throw bad("session_id is not a UUID");
    }
    return text.toLowerCase(Locale.ROOT);
  }

  private ConnectionException bad(String problem) {
    return new ConnectionException(
        ConnectionException.Reason.SETTINGS,
        "connect: bad connection string in "
            + origin
            + ": "
            + problem
            + ".\n  The form is sc://host[:port][/;key=value;key=value]");
  }
}
