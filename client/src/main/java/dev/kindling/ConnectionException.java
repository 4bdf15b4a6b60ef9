package dev.kindling;

import org.jspecify.annotations.Nullable;

/** The server could not be reached, or no longer can. */
public final class ConnectionException extends KindlingException {
  private static final long serialVersionUID = 1;

  /** What stands in the way. */
  public enum Reason {
    /** Nothing says where to connect. */
    NOT_CONFIGURED,
    /** The settings are wrong or incomplete. */
    SETTINGS,
    /** The address does not answer, or not as Spark does. */
    NETWORK,
    /** The credentials are missing or refused. */
    SIGN_IN,
    /** The cluster or local server is unknown, stopped or failing. */
    COMPUTE,
    /** The server no longer has this session. Connect again. */
    SESSION_LOST,
    /** The connection has been closed. */
    CLOSED
  }

  private final Reason reason;

  /** An error with no cause. */
  public ConnectionException(Reason reason, String message) {
    this(reason, message, null);
  }

  /** An error with a cause, which may be null. */
  public ConnectionException(Reason reason, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
  }

  /** What stands in the way. */
  public Reason reason() {
    return reason;
  }
}
