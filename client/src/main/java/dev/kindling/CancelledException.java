package dev.kindling;

/** A query was stopped by an interrupt, a timeout, a call here, or someone on the server. */
public final class CancelledException extends KindlingException {
  private static final long serialVersionUID = 1;

  /** An error that says what stopped the query. */
  public CancelledException(String message) {
    super(message, null);
  }
}
