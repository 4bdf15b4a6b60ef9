package dev.kindling.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.util.Locale;

/** Checks, compares, builds and shows web addresses. */
public final class Addresses {
  private Addresses() {}

  /** Whether this is an http or https address with a host, and with no user name or password. */
  public static boolean isWeb(URI uri) {
    return ("http".equalsIgnoreCase(uri.getScheme()) || isSecure(uri))
        && uri.getHost() != null
        && uri.getRawUserInfo() == null;
  }

  /** The address, if it {@link #isWeb}. The error does not show it, as it may hold a password. */
  public static URI requireWeb(String call, URI uri) {
    if (!isWeb(uri)) {
      throw new IllegalArgumentException(
          call
              + ": the address must begin with http:// or https:// and a host, and hold no user name or password.");
    }
    return uri;
  }

  static boolean isSecure(URI uri) {
    return "https".equalsIgnoreCase(uri.getScheme());
  }

  /** The address without its query, which may be a signature. */
  public static String shown(URI uri) {
    return uri.getScheme() + "://" + uri.getRawAuthority() + uri.getRawPath();
  }

  /** The address with no query, and with a slash at its end. */
  public static URI asFolder(URI uri) {
    String text = shown(uri);
    return URI.create(text.endsWith("/") ? text : text + "/");
  }

  /** Text as one segment of a path, or as one value of a query. */
  public static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** Whether the address has the folder's scheme, host and port, and a path inside it. */
  public static boolean isInside(URI uri, URI folder) {
    return isWeb(uri)
        && origin(uri).equals(origin(folder))
        && asFolder(uri).getRawPath().startsWith(folder.getRawPath())
        && !(uri.getPath() + "/").replace('\\', '/').contains("/../");
  }

  private static String origin(URI uri) {
    int port = uri.getPort() >= 0 ? uri.getPort() : isSecure(uri) ? 443 : 80;
    return (uri.getScheme() + "://" + uri.getHost() + ":" + port).toLowerCase(Locale.ROOT);
  }
}
