package dev.kindling.jdbc.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.kindling.Spark;
import dev.kindling.SparkBuilder;
import dev.kindling.spi.ConnectionRequest;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a URL and its properties ask for. No error repeats a value that could be a secret. */
public final class ConnectionSettings {
  private static final String PREFIX = "jdbc:kindling:";

  /**
   * The parameters of a connection string that are no secret. Any other may be a header that is.
   */
  private static final Pattern SHOWN = Pattern.compile("user_id|user_agent|grpc_[a-z_]+");

  private final String address;
  private final Map<DriverProperty, String> values = new EnumMap<>(DriverProperty.class);

  /** The parameters that the client reads, as they were written. */
  private final Map<String, String> passedOn = new LinkedHashMap<>();

  private final StringBuilder shown = new StringBuilder(PREFIX);

  /** The URL wins over the properties, of which those that are empty or unknown are ignored. */
  public ConnectionSettings(String url, @Nullable Properties properties) throws SQLException {
    List<String> parts = Splitter.on(';').splitToList(url.strip().substring(PREFIX.length()));
    String first = parts.get(0).replaceFirst("^sc:(?=//)", "");
    if (!first.isEmpty() && !first.startsWith("//")) {
      throw bad("neither //host nor ; follows " + PREFIX);
    }
    address = first.replaceFirst("^//", "").replaceFirst("/$", "");
    shown.append(address.isEmpty() ? "" : "//" + address + "/");
    for (int i = 1; i < parts.size(); i++) {
      readParameter(parts.get(i), i);
    }
    if (values.containsKey(DriverProperty.PASSWORD)) {
      values.putIfAbsent(DriverProperty.TOKEN, values.get(DriverProperty.PASSWORD));
    }
    if (properties != null) {
      readProperties(properties);
    }
  }

  /** Whether a URL is this driver's. */
  public static boolean accepts(String url) {
    return url.strip().regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  private void readParameter(String text, int number) throws SQLException {
    if (text.isEmpty()) {
      return;
    }
    int sign = text.indexOf('=');
    if (sign < 0 || !text.substring(0, sign).matches("[\\w.-]+")) {
      throw bad("parameter " + number + " is not key=value");
    }
    String key = text.substring(0, sign);
    String value = text.substring(sign + 1);
    DriverProperty known = DriverProperty.named(key);
    if (known == null) {
      passedOn.put(key, value);
    } else if (!value.isEmpty()) {
      try {
        values.put(known, URLDecoder.decode(value.replace("+", "%2B"), UTF_8));
      } catch (IllegalArgumentException e) {
        throw bad("the value of " + key + " has a % that is no escape; write it as %25");
      }
    }
    if (known == null ? SHOWN.matcher(key).matches() : !known.isSecret()) {
      shown.append(';').append(text);
    }
  }

  private void readProperties(Properties properties) {
    Map<Object, Object> all = new HashMap<>(properties);
    properties.stringPropertyNames().forEach(name -> all.put(name, properties.getProperty(name)));
    all.forEach(
        (name, value) -> {
          DriverProperty known = DriverProperty.named(name.toString());
          if (known != null && !value.toString().isEmpty()) {
            values.putIfAbsent(known, value.toString());
          }
        });
  }

  Optional<String> get(DriverProperty property) {
    return Optional.ofNullable(values.get(property));
  }

  /** The URL without the parameters that are or may be secret. */
  String shownUrl() {
    return shown.toString();
  }

  boolean joinsSession() {
    return passedOn.containsKey("session_id");
  }

  /** Every property, with its value unless that is a secret. */
  public DriverPropertyInfo[] describe() {
    List<DriverPropertyInfo> all = new ArrayList<>();
    for (DriverProperty property : DriverProperty.values()) {
      DriverPropertyInfo info =
          new DriverPropertyInfo(property.key, property.isSecret() ? null : values.get(property));
      info.description = property.description;
      info.choices = property.isFlag() ? new String[] {"true", "false"} : null;
      all.add(info);
    }
    return all.toArray(DriverPropertyInfo[]::new);
  }

  /** The client's builder, given this process's variables. */
  SparkBuilder builder(Map<String, String> variables) throws SQLException {
    SparkBuilder builder = Spark.builder();
    Map<String, String> environment = new HashMap<>(variables);
    Optional<String> token = get(DriverProperty.TOKEN).or(() -> get(DriverProperty.PASSWORD));
    token.ifPresent(text -> builder.token(() -> text));
    get(DriverProperty.USER).ifPresent(user -> environment.put("SPARK_USER", user));
    Optional<String> workspace = get(DriverProperty.WORKSPACE);
    if (workspace.isPresent()) {
      if (!address.isEmpty() || values.containsKey(DriverProperty.PROFILE)) {
        throw bad("it has a workspace and also a host or a profile; choose one");
      }
      // This workspace must not get the credentials of another, which the variables may hold.
      environment.keySet().removeIf(ConnectionRequest::yieldsToProfile);
      environment.remove("SPARK_REMOTE");
      environment.put("DATABRICKS_HOST", workspace.get());
    }
    if (token.isPresent() && environment.containsKey("DATABRICKS_HOST")) {
      environment.put("DATABRICKS_TOKEN", token.get());
      environment.put("DATABRICKS_AUTH_TYPE", "pat");
    }
    if (!address.isEmpty()) {
      builder.remote(connectionString());
    } else if (!passedOn.isEmpty() || values.containsKey(DriverProperty.USE_SSL)) {
      String key = Iterables.getFirst(passedOn.keySet(), DriverProperty.USE_SSL.key);
      throw bad("it has no host, so it cannot have the parameter " + key);
    }
    get(DriverProperty.PROFILE).ifPresent(builder::profile);
    get(DriverProperty.CLUSTER).ifPresent(builder::cluster);
    get(DriverProperty.PROXY).ifPresent(builder::proxy);
    get(DriverProperty.TRUSTED_CERTIFICATES).map(Path::of).ifPresent(builder::trustedCertificates);
    if (isSet(DriverProperty.SERVERLESS)) {
      builder.serverless();
    }
    if (isSet(DriverProperty.START_CLUSTER)) {
      builder.startCluster();
    }
    return builder.environment(environment);
  }

  private String connectionString() throws SQLException {
    StringBuilder text = new StringBuilder("sc://" + address + "/");
    passedOn.forEach((key, value) -> text.append(';').append(key).append('=').append(value));
    if (values.containsKey(DriverProperty.USE_SSL)) {
      text.append(";use_ssl=").append(isSet(DriverProperty.USE_SSL));
    }
    return text.toString();
  }

  private boolean isSet(DriverProperty flag) throws SQLException {
    String value = get(flag).orElse("false");
    if (!value.matches("(?i)true|false")) {
      throw bad(flag.key + " is neither true nor false");
    }
    return Boolean.parseBoolean(value);
  }

  private static SQLException bad(String problem) {
    return SqlErrors.of(
        "08001",
        "connect: bad JDBC URL or property: "
            + problem
            + ".\n  The form is jdbc:kindling://host[:port][/;key=value...], or jdbc:kindling:[;key=value...] for the server that the environment names.");
  }
}
