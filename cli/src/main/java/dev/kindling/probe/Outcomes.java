package dev.kindling.probe;

import dev.kindling.udf.BatchFunction;

/**
 * Counts the rows of a {@code tryApply} on the cluster, since a write brings none to the client.
 */
public final class Outcomes {
  /** The counter of the rows that stand for a failed group. */
  public static final String FAILED = "kindling.failed";

  /** The counter of the other rows. */
  public static final String GOOD = "kindling.good";

  private Outcomes() {}

  /** Passes its rows on unchanged. */
  public static BatchFunction.WithPart counting() {
    return (batches, part) ->
        batches.peek(
            batch -> {
              int good = batch.column("error").nullCount();
              part.count(GOOD, good);
              part.count(FAILED, batch.rowCount() - good);
            });
  }
}
