package dev.kindling.internal.task;

import dev.kindling.frame.Frame;
import dev.kindling.udf.Part;
import java.util.List;
import java.util.stream.Stream;

/**
 * All that the executor knows of a function on tables: it is opened for a task, run on each part,
 * and closed. Grouping, shaping, the trial run, replay and failure reports are written against this
 * alone.
 *
 * <p>One thread uses a runner. During each call the context class loader is that of the shipped
 * code.
 */
public interface FunctionRunner extends AutoCloseable {
  /** A shipped function that brings its own runner, as one in another language does. */
  interface Opener {
    /** Called once in each task that has any rows. */
    FunctionRunner open(Job.Shape shape, Host host) throws Exception;
  }

  /** The rows of one partition or group. Only one of the three ways to read them may be used. */
  interface Input {
    Part part();

    /** All rows at once. A part that is too large for that is refused. */
    Frame whole() throws InterruptedException;

    /** The rows of a cogroup: the left table's, and the right table's. */
    List<Frame> sides() throws InterruptedException;

    /** The rows a batch at a time, for as long as this part's result is open. */
    Stream<Frame> batches();
  }

  /** The result for one part. It may be lazy, and is read and closed before the next call. */
  Stream<Frame> run(Input input) throws Exception;

  /** Called when the task ends, however it ends. */
  @Override
  default void close() {}
}
