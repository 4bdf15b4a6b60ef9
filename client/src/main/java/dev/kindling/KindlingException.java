package dev.kindling;

import org.jspecify.annotations.Nullable;

/** The root of Kindling's errors. Its message names the call, what is wrong and the fix. */
public abstract sealed class KindlingException extends RuntimeException
    permits ConnectionException, QueryException, FunctionException, CancelledException {
  private static final long serialVersionUID = 1;

  KindlingException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
