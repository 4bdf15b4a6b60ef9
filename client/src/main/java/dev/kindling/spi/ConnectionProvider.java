package dev.kindling.spi;

/**
 * Finds a server when no connection string is given. {@link java.util.ServiceLoader} finds the
 * providers; the first that is configured is used, or else the first of all.
 */
public interface ConnectionProvider {
  /** Whether the environment or a file names a server of this provider's. Makes no network call. */
  boolean isConfigured(ConnectionRequest request);

  /**
   * Signs in, and waits until the compute can take calls.
   *
   * @throws dev.kindling.ConnectionException if that cannot be done
   */
  ProvidedEndpoint resolve(ConnectionRequest request);
}
