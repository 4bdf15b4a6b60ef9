package dev.kindling.internal.connect;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import dev.kindling.ConnectionException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Chooses the HTTP proxy through which a connection is tunnelled. */
public final class Proxies {
  private Proxies() {}

  /** The given proxy; else, for TLS to another machine, that of HTTPS_PROXY or of the JVM. */
  public static @Nullable URI choose(String host, boolean tls, Settings settings) {
    if (settings.proxy != null) {
      URI proxy = parse(settings.proxy, "the given proxy");
      if (!tls && Endpoint.isLoopback(host) && !Endpoint.isLoopback(proxy.getHost())) {
        throw new ConnectionException(
            ConnectionException.Reason.SETTINGS,
            "connect: a proxy on another machine would see this connection in clear text. Add use_ssl=true.");
      }
      return proxy;
    }
    if (!tls || Endpoint.isLoopback(host) || isExempt(host, settings)) {
      return null;
    }
    return either(settings, "HTTPS_PROXY")
        .map(text -> parse(text, "HTTPS_PROXY"))
        .orElseGet(() -> ofJvm(host));
  }

  /** The user and the password in a proxy's URL. */
  public static Optional<Map.Entry<String, String>> login(URI proxy) {
    return Optional.ofNullable(proxy.getUserInfo())
        .map(text -> text.split(":", 2))
        .map(parts -> Map.entry(parts[0], parts.length > 1 ? parts[1] : ""));
  }

  private static boolean isExempt(String host, Settings settings) {
    String dotted = "." + host.toLowerCase(Locale.ROOT);
    return Splitter.on(',')
        .trimResults()
        .omitEmptyStrings()
        .splitToStream(either(settings, "NO_PROXY").orElse(""))
        .anyMatch(
            entry ->
                entry.equals("*")
                    || dotted.endsWith(
                        "." + entry.toLowerCase(Locale.ROOT).replaceAll("^\\*?\\.|:\\d+$", "")));
  }

  private static Optional<String> either(Settings settings, String name) {
    return settings.variable(name.toLowerCase(Locale.ROOT)).or(() -> settings.variable(name));
  }

  private static @Nullable URI ofJvm(String host) {
    return ProxySelector.getDefault()
        .select(URI.create("https://" + HostAndPort.fromHost(host).toString().replace('_', '-')))
        .stream()
        .filter(proxy -> proxy.type() == java.net.Proxy.Type.HTTP)
        .map(proxy -> (InetSocketAddress) proxy.address())
        .map(
            address ->
                URI.create(
                    "http://" + HostAndPort.fromParts(address.getHostString(), address.getPort())))
        .findFirst()
        .orElse(null);
  }

  private static URI parse(String text, String origin) {
    try {
      URI proxy = new URI(text.contains("://") ? text : "http://" + text);
      if (proxy.getScheme().equals("http") && proxy.getHost() != null) {
        return proxy.getPort() < 0 ? new URI("http://" + proxy.getRawAuthority() + ":80") : proxy;
      }
    } catch (URISyntaxException e) {
      // Its message would repeat the password.
    }
    throw new ConnectionException(
        ConnectionException.Reason.SETTINGS,
        "connect: " + origin + " is not http://[user:password@]host:port");
  }
}
