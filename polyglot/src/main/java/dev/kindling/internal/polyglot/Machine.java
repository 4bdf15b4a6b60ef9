package dev.kindling.internal.polyglot;

import dev.kindling.internal.loader.ShippedLoader;
import java.util.Optional;

/** Tells whether this code runs on an executor, where each connection has its own copy of it. */
final class Machine {
  private Machine() {}

  /** The loader of the connection that shipped this code, if one did. */
  static Optional<ShippedLoader> connection() {
    return Machine.class.getClassLoader() instanceof ShippedLoader loader
        ? Optional.of(loader)
        : Optional.empty();
  }

  static String name() {
    return connection().isPresent() ? "the executors" : "this machine";
  }
}
