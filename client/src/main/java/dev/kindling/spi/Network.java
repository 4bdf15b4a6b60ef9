package dev.kindling.spi;

import java.net.URI;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/** How the user wants hosts to be reached, for a provider's own calls. */
public interface Network {
  /** The HTTP proxy for a host, with any {@code user:password} in it. */
  Optional<URI> proxyFor(String host, boolean tls);

  /** What trusts the user's certificate authorities, if they named any in place of the JDK's. */
  Optional<SSLContext> tls();

  /** Whether a name means this machine on its face, so that a secret may go there without TLS. */
  boolean isLoopback(String host);
}
