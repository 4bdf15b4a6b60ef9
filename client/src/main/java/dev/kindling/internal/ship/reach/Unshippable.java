package dev.kindling.internal.ship.reach;

/** A reason why a function cannot run on the cluster. The message ends with the fix. */
public final class Unshippable extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Unshippable(String message) {
    super(message);
  }

  public Unshippable(String message, Throwable cause) {
    super(message, cause);
  }
}
