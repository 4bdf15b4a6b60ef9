package dev.kindling.internal.spark;

import org.jspecify.annotations.Nullable;

/**
 * A filter that stands just before a job, and takes rows for it a shorter way.
 *
 * <p>A row that leaves Spark's generated loop is copied, queued and wrapped, at several times the
 * cost of reading it. A filter runs inside that loop. So this one hands each row to the job's
 * {@link RowReader}, and drops the row if the reader took it. Where Spark runs the filter apart
 * from the job, it finds no reader and lets every row through, so no result depends on the short
 * way.
 */
final class Intake extends StepFunction<Object, Boolean> {
  private static final long serialVersionUID = 1;

  private transient @Nullable RowReader reader;

  Intake(String step) {
    super(step);
  }

  @Override
  public Boolean apply(Object row) {
    if (!(row instanceof FlatRows.In flat)) {
      // This server could not be given beans, and plain rows gain nothing here.
      return true;
    }
    RowReader waiting = reader;
    if (waiting == null || !waiting.isWaitingOnThisThread()) {
      waiting = RowReader.waitingFor(step);
      reader = waiting;
    }
    return waiting == null || !waiting.offer(flat);
  }
}
