package dev.kindling;

import dev.kindling.frame.Frame;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A function could not be shipped, threw, or returned what its columns do not allow. If it threw,
 * the cause stands for its exception, with the same text and the function's own stack frames.
 */
public final class FunctionException extends KindlingException {
  private static final long serialVersionUID = 1;

  private final @Nullable String thrownClass;
  private final transient @Nullable Supplier<List<Frame>> inputs;

  /** An error found before the function ran. */
  public FunctionException(String message) {
    this(message, null, null, null);
  }

  /** An error from the cluster; {@code inputs} fetches the frames that the function was given. */
  public FunctionException(
      String message,
      @Nullable String thrownClass,
      @Nullable Throwable cause,
      @Nullable Supplier<List<Frame>> inputs) {
    super(message, cause);
    this.thrownClass = thrownClass;
    this.inputs = inputs;
  }

  /** The name of the class of what the function threw, if it threw. */
  public Optional<String> thrownClass() {
    return Optional.ofNullable(thrownClass);
  }

  /**
   * Fetches the group or partition on which the function failed, to call the function on it in a
   * debugger. This runs the query up to the function again, so the connection must still be open.
   * Of a cogroup it gives the left table's rows.
   *
   * @throws IllegalStateException if the failure belongs to no group or partition
   */
  public Frame replay() {
    return replayAll().get(0);
  }

  /** As {@link #replay}, but gives all the function's frames: for a cogroup, left and right. */
  public List<Frame> replayAll() {
    if (inputs == null) {
      throw new IllegalStateException("replay: this failure belongs to no group or partition");
    }
    return inputs.get();
  }
}
