package dev.kindling.internal.connect;

import com.google.common.net.InetAddresses;
import java.net.URI;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A server, and all that a call to it must carry. It holds secrets: its text is the address alone.
 */
public final class Endpoint {
  public final String host;
  public final int port;
  public boolean tls;
  public @Nullable Path trustedCertificates;
  public @Nullable URI proxy;
  public final Map<String, String> headers = new LinkedHashMap<>();

  /** Gives the headers that sign a call in. It is asked again for every call. */
  public Supplier<Map<String, String>> credentials = Map::of;

  public String userId = System.getProperty("user.name");
  public String userAgent = "";
  public String sessionId = UUID.randomUUID().toString();

  /** Whether the user named the session, so that it is not ours to end. */
  public boolean sessionIsShared;

  public int maxMessageBytes = 128 << 20;
  public @Nullable Keepalive keepalive;

  /** What the target is and which setting chose it, for the log. */
  public String description;

  /** Why functions cannot run there, if that is known beforehand. */
  public @Nullable String functionsProblem;

  /** What the compute is known not to do. */
  public List<String> limits = List.of();

  /** HTTP/2 pings, which are off unless asked for: Spark hangs up on clients that send many. */
  public record Keepalive(long intervalMillis, long timeoutMillis, boolean withoutCalls) {}

  public Endpoint(String host, int port) {
    this.host = host;
    this.port = port;
    this.description = toString();
  }

  /** Whether a name means this machine on its face. No name is looked up. */
  public static boolean isLoopback(String host) {
    String bare = host.replaceAll("^\\[|]$", "");
    return bare.equalsIgnoreCase("localhost")
        || (InetAddresses.isInetAddress(bare) && InetAddresses.forString(bare).isLoopbackAddress());
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
