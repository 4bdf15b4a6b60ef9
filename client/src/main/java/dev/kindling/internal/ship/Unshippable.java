package dev.kindling.internal.ship;

/** A reason why a function cannot run on the cluster. The message ends with the fix. */
final class Unshippable extends RuntimeException {
  private static final long serialVersionUID = 1;

  Unshippable(String message) {
    super(message);
  }

  Unshippable(String message, Throwable cause) {
    super(message, cause);
  }
}
