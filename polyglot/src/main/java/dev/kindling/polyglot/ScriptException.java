package dev.kindling.polyglot;

import dev.kindling.internal.task.Failure;

/**
 * An R or Python function failed, or its interpreter ended, in a direct call. On a cluster the same
 * text arrives in a {@code FunctionException}. The message ends with the script's own lines, the
 * innermost first.
 */
public final class ScriptException extends RuntimeException implements Failure.Foreign {
  private static final long serialVersionUID = 1;

  private final String errorClass;

  /**
   * An error of one of the language's classes. It has no stack trace, since it did not arise in
   * Java.
   */
  public ScriptException(String errorClass, String message) {
    super(message);
    this.errorClass = errorClass;
    setStackTrace(new StackTraceElement[0]);
  }

  /**
   * The language's name for the error, such as {@code ValueError} or {@code simpleError}, or {@code
   * WorkerEnded} if the interpreter crashed or quit.
   */
  @Override
  public String errorClass() {
    return errorClass;
  }

  @Override
  @SuppressWarnings("OverrideThrowableToString") // The class that matters is the script's.
  public String toString() {
    return errorClass + ": " + getMessage();
  }
}
