package dev.kindling.internal.vector;

/** A null where a record has a primitive component. */
public final class MissingValueException extends IllegalStateException {
  private static final long serialVersionUID = 1;

  public MissingValueException(String message) {
    super(message);
  }
}
