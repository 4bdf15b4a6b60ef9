package dev.kindling.spi;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A server that a provider has found.
 *
 * @param host its name or address
 * @param port its gRPC port
 * @param tls whether it speaks TLS
 * @param headers what every call carries
 * @param credentials gives the headers that sign a call in, and is asked again for every call
 * @param description what the server is and which setting chose it, with no secret
 * @param functionsProblem why no function can run there, or null if one may
 * @param limits what this compute is known not to do, a sentence each
 */
public record ProvidedEndpoint(
    String host,
    int port,
    boolean tls,
    Map<String, String> headers,
    Supplier<Map<String, String>> credentials,
    String description,
    @Nullable String functionsProblem,
    List<String> limits) {
  /** Copies the headers and the limits. */
  public ProvidedEndpoint {
    headers = Map.copyOf(headers);
    limits = List.copyOf(limits);
  }

  /** The description alone, since a header may be a secret. */
  @Override
  public String toString() {
    return description;
  }
}
