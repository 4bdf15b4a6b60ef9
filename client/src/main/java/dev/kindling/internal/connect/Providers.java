package dev.kindling.internal.connect;

import com.google.common.collect.ImmutableList;
import dev.kindling.ConnectionException;
import dev.kindling.spi.ConnectionProvider;
import dev.kindling.spi.ConnectionRequest;
import dev.kindling.spi.Network;
import dev.kindling.spi.ProvidedEndpoint;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.UUID;
import javax.net.ssl.SSLContext;

/** Asks the providers on the class path for a server. */
final class Providers {
  private final List<ConnectionProvider> found =
      ImmutableList.copyOf(
          ServiceLoader.load(ConnectionProvider.class, ConnectionProvider.class.getClassLoader()));
  private final ConnectionRequest request;

  Providers(Settings settings) {
    request =
        new ConnectionRequest(
            settings.environment,
            settings.profile,
            settings.cluster,
            settings.serverless,
            settings.startCluster,
            UUID.randomUUID().toString(),
            new UsersNetwork(settings));
  }

  private record UsersNetwork(Settings settings) implements Network {
    @Override
    public Optional<URI> proxyFor(String host, boolean tls) {
      return Optional.ofNullable(Proxies.choose(host, tls, settings));
    }

    @Override
    public Optional<SSLContext> tls() {
      return Optional.ofNullable(Tls.certificates(settings)).map(Tls::context);
    }

    @Override
    public boolean isLoopback(String host) {
      return Endpoint.isLoopback(host);
    }
  }

  boolean anyIsConfigured() {
    return found.stream().anyMatch(provider -> provider.isConfigured(request));
  }

  Endpoint resolve() {
    if (found.isEmpty()) {
      throw new ConnectionException(
          ConnectionException.Reason.SETTINGS,
          "connect: the settings name Databricks, but its module is not on the class path. Add dev.kindling:kindling-databricks.");
    }
    ProvidedEndpoint provided =
        found.stream()
            .filter(provider -> provider.isConfigured(request))
            .findFirst()
            .orElse(found.get(0))
            .resolve(request);
    Endpoint endpoint = new Endpoint(provided.host(), provided.port());
    endpoint.tls = provided.tls();
    endpoint.sessionId = request.sessionId();
    endpoint.headers.putAll(provided.headers());
    endpoint.credentials = provided.credentials();
    endpoint.description = endpoint + ", " + provided.description();
    endpoint.functionsProblem = provided.functionsProblem();
    endpoint.limits = provided.limits();
    return endpoint;
  }
}
