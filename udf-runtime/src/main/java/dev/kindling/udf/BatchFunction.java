package dev.kindling.udf;

import dev.kindling.frame.Frame;
import java.io.Serializable;
import java.util.stream.Stream;

/**
 * A function that sees a partition or group as a lazy stream of frames, so that neither its input
 * nor its result has to fit in memory. It is called once for each partition or group: what it keeps
 * in local variables lasts across the batches.
 */
@FunctionalInterface
public interface BatchFunction extends Serializable {
  /** Computes the result for one partition or group, from at least one batch. None is empty. */
  Stream<Frame> apply(Stream<Frame> batches) throws Exception;

  /** A {@link BatchFunction} that is also told which partition or group it has. */
  @FunctionalInterface
  interface WithPart extends Serializable {
    /** Computes the result for one partition or group, from at least one batch. None is empty. */
    Stream<Frame> apply(Stream<Frame> batches, Part part) throws Exception;
  }
}
