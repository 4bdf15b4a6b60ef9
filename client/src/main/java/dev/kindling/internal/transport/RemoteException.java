package dev.kindling.internal.transport;

import com.google.common.base.Strings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stands for an exception in another JVM, and prints as that one would. */
public final class RemoteException extends Exception {
  private static final long serialVersionUID = 1;

  private final String className;

  public RemoteException(
      String className, String message, List<StackTraceElement> frames, @Nullable Throwable cause) {
    super(message, cause);
    this.className = className;
    setStackTrace(frames.toArray(StackTraceElement[]::new));
  }

  @Override
  @SuppressWarnings("OverrideThrowableToString") // The class's name is what must be replaced.
  public String toString() {
    return Strings.isNullOrEmpty(getMessage()) ? className : className + ": " + getMessage();
  }
}
