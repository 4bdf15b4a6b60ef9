package dev.kindling.jdbc.internal;

import dev.kindling.CancelledException;
import dev.kindling.ConnectionException;
import dev.kindling.FunctionException;
import dev.kindling.QueryException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTransactionRollbackException;
import java.sql.SQLTransientConnectionException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes the {@link SQLException} that JDBC names for each SQL state. */
final class SqlErrors {
  /** The state of a value that does not convert. */
  static final String BAD_VALUE = "22018";

  /** The state of a number that does not fit. */
  static final String OUT_OF_RANGE = "22003";

  /** The state of a date or time that does not fit. */
  static final String BAD_TIME = "22008";

  private SqlErrors() {}

  static SQLException of(String state, String message) {
    return of(state, message, null);
  }

  static SQLException of(String state, String message, @Nullable Throwable cause) {
    return switch (state.substring(0, Math.min(2, state.length()))) {
      case "08" -> new SQLNonTransientConnectionException(message, state, cause);
      case "0A" -> new SQLFeatureNotSupportedException(message, state, cause);
      case "22" -> new SQLDataException(message, state, cause);
      case "23" -> new SQLIntegrityConstraintViolationException(message, state, cause);
      case "28" -> new SQLInvalidAuthorizationSpecException(message, state, cause);
      case "40" -> new SQLTransactionRollbackException(message, state, cause);
      case "42" -> new SQLSyntaxErrorException(message, state, cause);
      default -> new SQLException(message, state, cause);
    };
  }

  static SQLFeatureNotSupportedException unsupported(String call, String reason) {
    return new SQLFeatureNotSupportedException(call + ": " + reason, "0A000");
  }

  /** An argument that no state of the connection would make right. */
  static SQLException badArgument(String call, String problem) {
    return of("HY024", call + ": " + problem);
  }

  static void requireNotNegative(String call, long value) throws SQLException {
    if (value < 0) {
      throw badArgument(call, "the value must not be negative, but is " + value + ".");
    }
  }

  /** Throws unless a column's or a parameter's number is from 1 to {@code count}. */
  static void requireIndex(String what, int index, int count) throws SQLException {
    if (index < 1 || index > count) {
      throw of(
          "07009",
          "There is no " + what + " " + index + ". There are " + count + ", counted from 1.");
    }
  }

  /** What an error of the client means to JDBC. */
  static SQLException translate(RuntimeException error, boolean connecting) {
    String message = Objects.toString(error.getMessage(), error.toString());
    if (error instanceof QueryException query) {
      return of(query.sqlState().orElse(stateOf(query)), message, error);
    }
    if (error instanceof ConnectionException lost) {
      return switch (lost.reason()) {
        case NOT_CONFIGURED, SETTINGS -> of("08001", message, error);
        case SIGN_IN -> of("28000", message, error);
        case NETWORK, COMPUTE ->
            new SQLTransientConnectionException(message, connecting ? "08001" : "08006", error);
        case SESSION_LOST -> new SQLRecoverableException(message, "08006", error);
        case CLOSED -> of("08003", message, error);
      };
    }
    if (error instanceof CancelledException) {
      return of("57014", message, error);
    }
    if (error instanceof FunctionException) {
      return of("38000", message, error);
    }
    return of(
        error instanceof IllegalArgumentException ? (connecting ? "08001" : "22023") : "HY000",
        message,
        error);
  }

  /** The client's own refusals of a value have no state, nor have some errors of Spark 3.5. */
  private static String stateOf(QueryException error) {
    if (error.position().isPresent()) {
      return "42000";
    }
    boolean refusal = error.errorClass().isEmpty() && error.getCause() == null;
    return refusal ? "22000" : "HY000";
  }
}
