package dev.kindling.internal.connect;

/** Finds a Databricks workspace. The module that implements this is found on the class path. */
public interface Provider {
  /** Whether the environment or a file names a workspace. Makes no network call. */
  boolean isConfigured(Settings settings);

  /** Signs in and waits until the compute can take calls. */
  Endpoint resolve(Settings settings);
}
