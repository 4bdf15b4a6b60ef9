package dev.kindling.internal.spark;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import scala.runtime.AbstractFunction1;

/**
 * A filter that stands just before a job, and takes rows for it a shorter way.
 *
 * <p>A row that leaves Spark's generated loop is copied, queued and wrapped, at several times the
 * cost of reading it. A filter runs inside that loop. So this one hands each row to the job's
 * {@link RowReader}, and drops the row if the reader took it. Where Spark runs the filter apart
 * from the job, it finds no reader and lets every row through, so no result depends on the short
 * way.
 */
final class Intake extends AbstractFunction1<FlatRows.In, Boolean> implements Serializable {
  private static final long serialVersionUID = 1;

  private final String step;
  private transient @Nullable RowReader reader;

  Intake(String step) {
    this.step = step;
  }

  @Override
  public Boolean apply(FlatRows.In row) {
    RowReader waiting = reader;
    if (waiting == null || !waiting.isWaitingOnThisThread()) {
      waiting = RowReader.waitingFor(step);
      reader = waiting;
    }
    return waiting == null || !waiting.offer(row);
  }

  /** See {@link PartitionAdapter#equals}. */
  @Override
  @SuppressWarnings("EqualsUsingHashCode")
  public boolean equals(@Nullable Object other) {
    return other != null
        && other.getClass().getName().equals(getClass().getName())
        && other.toString().equals(toString());
  }

  @Override
  public int hashCode() {
    return step.hashCode();
  }

  @Override
  public String toString() {
    return step;
  }
}
