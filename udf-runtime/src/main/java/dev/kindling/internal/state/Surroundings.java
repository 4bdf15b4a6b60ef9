package dev.kindling.internal.state;

import org.jspecify.annotations.Nullable;

/** What restored objects need from the executor. */
public interface Surroundings {
  /** The loader of the function's classes. */
  ClassLoader loader();

  /** The maker of lambdas for that loader. */
  Lambdas lambdas();

  /** The {@code PerExecutor} of an id. */
  Object perExecutor(String id);

  /** The {@code ShippedFile} of this name, from the archive of this hash and size. */
  Object shippedFile(String hash, long size, String name);

  /** Takes a thread-local variable whose value must follow the function from thread to thread. */
  void carry(ThreadLocal<@Nullable Object> variable, @Nullable Object value);
}
