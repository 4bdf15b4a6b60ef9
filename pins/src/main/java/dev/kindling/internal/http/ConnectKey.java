package dev.kindling.internal.http;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An API key and the one Posit Connect server that may see it. Immutable. */
public final class ConnectKey {
  public static final String SERVER_VARIABLE = "CONNECT_SERVER";
  public static final String KEY_VARIABLE = "CONNECT_API_KEY";

  private final URI server;
  private final String key;

  /** No error shows an argument, since the caller may have swapped the two. */
  public ConnectKey(String server, String key) {
    this.server = parse(server.strip());
    this.key = key.strip();
    if (!this.key.matches("[!-~]+")) {
      throw new IllegalArgumentException(
          "connect: the API key is empty, or holds a space or a character that no key has. Copy it again.");
    }
  }

  private static URI parse(String server) {
    String address = server.contains("://") ? server : "https://" + server;
    try {
      URI uri = new URI(address.replaceFirst("/+(__api__/*)?$", ""));
      return Addresses.asFolder(Addresses.requireWeb("connect", uri));
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(
          "connect: the server is not an address such as https://connect.example.com.");
    }
  }

  /** The key that the variables give, or null unless both are set. */
  public static @Nullable ConnectKey from(Map<String, String> environment) {
    String server = environment.getOrDefault(SERVER_VARIABLE, "");
    String key = environment.getOrDefault(KEY_VARIABLE, "");
    return server.isBlank() || key.isBlank() ? null : new ConnectKey(server, key);
  }

  /** The server's address, which ends with a slash. */
  public URI server() {
    return server;
  }

  /** The value of the Authorization header for an address, or null if it is not the server's. */
  @Nullable String authorization(URI uri) {
    return Addresses.isInside(uri, server) ? "Key " + key : null;
  }

  /** A server may quote the request in its answer. */
  String mask(String text) {
    return text.replace(key, "<key>").replace(Addresses.encode(key), "<key>");
  }

  @Override
  public String toString() {
    return "a key for " + server;
  }
}
