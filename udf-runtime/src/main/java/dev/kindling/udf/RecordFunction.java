package dev.kindling.udf;

import java.io.Serializable;
import java.util.Collection;
import java.util.List;

/** A function from the records of a whole partition or group to any number of other records. */
@FunctionalInterface
public interface RecordFunction<I extends Record, O extends Record> extends Serializable {
  /**
   * Computes the result for one partition or group. The list is never empty, and may be changed.
   */
  Collection<O> apply(List<I> rows) throws Exception;

  /** A {@link RecordFunction} that is also told which partition or group it has. */
  @FunctionalInterface
  interface WithPart<I extends Record, O extends Record> extends Serializable {
    /** Computes the result for one partition or group, as {@link RecordFunction#apply} does. */
    Collection<O> apply(List<I> rows, Part part) throws Exception;
  }
}
