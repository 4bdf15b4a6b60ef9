package dev.kindling;

import java.io.Serializable;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A query is wrong, or failed. If the server said so, this keeps its details, and each of the
 * server's exceptions is a cause with the server's stack trace.
 */
public final class QueryException extends KindlingException {
  private static final long serialVersionUID = 1;

  /** A place in SQL text. Lines and columns count from 1. */
  public record Position(int line, int column) implements Serializable {}

  private final @Nullable String errorClass;
  private final @Nullable String sqlState;
  private final Map<String, String> parameters;
  private final @Nullable Position position;

  /** An error that the client found. */
  public QueryException(String message) {
    this(message, null, null, Map.of(), null, null);
  }

  /** An error that the server reported; all but the message and parameters may be null. */
  public QueryException(
      String message,
      @Nullable String errorClass,
      @Nullable String sqlState,
      Map<String, String> parameters,
      @Nullable Position position,
      @Nullable Throwable cause) {
    super(message, cause);
    this.errorClass = errorClass;
    this.sqlState = sqlState;
    this.parameters = Map.copyOf(parameters);
    this.position = position;
  }

  /** Spark's name for the error, such as {@code TABLE_OR_VIEW_NOT_FOUND}. */
  public Optional<String> errorClass() {
    return Optional.ofNullable(errorClass);
  }

  /** The five-character SQL state, such as {@code 42P01}. */
  public Optional<String> sqlState() {
    return Optional.ofNullable(sqlState);
  }

  /** The values that Spark put into the message, by name. */
  public Map<String, String> parameters() {
    return parameters;
  }

  /** Where in the SQL text the error lies. */
  public Optional<Position> position() {
    return Optional.ofNullable(position);
  }
}
