package dev.kindling.internal.task;

import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.loader.Blob;
import dev.kindling.udf.FrameFunction;
import dev.kindling.udf.Part;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the executor knows of a function on tables: it is opened for a task, run on each part,
 * and closed. Grouping, shaping, the trial run, replay and failure reports are written against this
 * alone.
 *
 * <p>One thread uses a runner. During each call the context class loader is that of the shipped
 * code.
 */
public interface FunctionRunner extends AutoCloseable {
  /**
   * A shipped function that brings its own runner, as one in another language does. Its runner is
   * kept after a part has failed, so it must put itself right.
   */
  interface Opener {
    /**
     * Called once in each task that has any rows. What it throws stops the query.
     *
     * @param declared the columns that the function's result is fitted to; null in a trial run
     */
    FunctionRunner open(Job.Shape shape, @Nullable Schema declared, Host host) throws Exception;

    /**
     * Called on the client with the table's columns, before anything is shipped.
     *
     * @throws IllegalArgumentException if the function cannot take them
     */
    default void check(Schema input) {}

    /**
     * Called on the client just before the function is shipped, and gives what is shipped in its
     * place.
     *
     * @throws Refusal if the function cannot run on this cluster
     */
    default Serializable prepare(Cluster cluster) {
      return (Serializable) this;
    }
  }

  /** The connection, as a function sees it while it is prepared. */
  interface Cluster {
    /**
     * Runs the probe on an executor, and gives the one value of its column {@code answer}. The
     * connection remembers the answer by the key.
     */
    String ask(String key, FrameFunction probe);

    /** Uploads a file's bytes, unless the session has them. */
    Blob upload(Path file);
  }

  /**
   * The rows of one partition or group. {@link #whole} and {@link #sides} may be called many times,
   * but not together with {@link #batches}.
   */
  interface Input {
    Part part();

    /** All rows at once. A part that is too large for that is refused. */
    Frame whole() throws InterruptedException;

    /** The rows of a cogroup: the left table's, and the right table's. */
    List<Frame> sides() throws InterruptedException;

    /** The rows a batch at a time, for as long as this part's result is open. */
    Stream<Frame> batches();
  }

  /**
   * Says, before the first part, that each result's rows will be put beside the input's by
   * position. A runner that can tell when rows have moved should refuse such a result.
   */
  default void keepRowsInStep() {}

  /** How many whole parts the engine may read at once, to announce them with {@link #expect}. */
  default int readAhead() {
    return 0;
  }

  /**
   * Tells of the parts that the next calls of {@link #run} will get, in this order and as these
   * same objects. Their rows can be read from now on. A single part is not announced.
   */
  default void expect(List<Input> parts) {}

  /** The result for one part. It may be lazy, and is read and closed before the next call. */
  Stream<Frame> run(Input input) throws Exception;

  /** Called when the task ends, however it ends. */
  @Override
  default void close() {}
}
