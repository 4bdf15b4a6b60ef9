package dev.kindling.jdbc.internal;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The settings that a tool may give, as a property or in the URL. */
enum DriverProperty {
  USER("user", "The user_id that the server sees. It does not sign in."),
  PASSWORD("password", "The same as token, for tools that ask for a password."),
  TOKEN("token", "A bearer token, or a Databricks personal access token."),
  CATALOG("catalog", "The catalog to begin in."),
  SCHEMA("schema", "The schema to begin in."),
  TIME_ZONE(
      "timeZone",
      "The session's time zone, such as UTC, or server to keep the server's. The default is this JVM's."),
  PROFILE("profile", "A Databricks profile in ~/.databrickscfg."),
  WORKSPACE("workspace", "The address of a Databricks workspace, in place of a profile."),
  CLUSTER("cluster", "The id of a Databricks cluster."),
  SERVERLESS("serverless", "Whether to use Databricks' serverless compute."),
  START_CLUSTER(
      "startCluster", "Whether a stopped Databricks cluster may be started, which costs money."),
  USE_SSL(
      "use_ssl",
      "Whether to use TLS. The default is to use it if a token would leave this machine."),
  TRUSTED_CERTIFICATES(
      "trustedCertificates", "A PEM file of the authorities to trust, in place of the JDK's."),
  PROXY("proxy", "A proxy, as http://[user:password@]host:port.");

  final String key;
  final String description;

  DriverProperty(String key, String description) {
    this.key = key;
    this.description = description;
  }

  static @Nullable DriverProperty named(String key) {
    return Arrays.stream(values())
        .filter(known -> known.key.equalsIgnoreCase(key))
        .findFirst()
        .orElse(null);
  }

  boolean isSecret() {
    return this == PASSWORD || this == TOKEN || this == PROXY;
  }

  boolean isFlag() {
    return this == SERVERLESS || this == START_CLUSTER || this == USE_SSL;
  }
}
