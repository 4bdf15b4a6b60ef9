package dev.kindling.internal.task;

import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.vector.StructVector;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a job's output of what the function gave for one part. */
interface Finisher {
  /**
   * The output, in batches that are not empty. It may be lazy, but must not read the part later.
   */
  Iterator<StructVector> finish(Lookahead<StructVector> results, PartInput part)
      throws InterruptedException;

  /** The finisher of a job that goes on after a part has failed. */
  interface Lenient extends Finisher {
    /** The output that stands for a failed part. */
    List<StructVector> failed(PartInput part, String error);
  }

  /** The rows in batches of a bounded size, which are often those that their columns came in. */
  static Lookahead<StructVector> inBatches(Lookahead<StructVector> results) {
    return new Lookahead<>() {
      private int from;

      @Override
      protected @Nullable StructVector advance() {
        StructVector result = results.peek();
        while (result != null && from == result.size()) {
          results.poll();
          result = results.peek();
          from = 0;
        }
        if (result == null) {
          return null;
        }
        int start = from;
        from += Math.min(Job.BATCH_ROWS, result.size() - from);
        return result.slice(start, from);
      }
    };
  }
}
