package dev.kindling.internal.spark;

import dev.kindling.frame.Schema;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.vector.BytesBuilder;
import dev.kindling.internal.vector.FixedBuilder;
import dev.kindling.internal.vector.Layout;
import dev.kindling.internal.vector.ListBuilder;
import dev.kindling.internal.vector.StructBuilder;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.VectorBuilder;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Gathers Spark's rows into batches of columns, from its iterator and from an {@link Intake}. */
final class RowReader extends Lookahead<StructVector> {
  private static final int BATCH_BYTES = 8 << 20;

  /** The reader that is asking Spark for a row: the innermost, if a task has several jobs. */
  private static final ThreadLocal<@Nullable RowReader> WAITING = new ThreadLocal<>();

  private final scala.collection.Iterator<Object> rows;
  private final String step;
  private final Schema schema;
  private final int batchRows;
  private final boolean fixedWidth;
  private FlatBatch batch;
  private @Nullable Thread waitingThread;

  /** Rows that were offered and left to the iterator. No later row may overtake them. */
  private int owed;

  RowReader(scala.collection.Iterator<Object> rows, Job.OfTable job) {
    this.rows = rows;
    this.step = job.name();
    this.schema = job.input();
    this.batchRows =
        Math.min(
            job.batchRows(),
            Integer.highestOneBit(Math.max(1, BATCH_BYTES / 8 / Math.max(1, schema.size()))));
    this.fixedWidth = schema.fields().stream().allMatch(field -> Layout.of(field.type()) != null);
    this.batch = new FlatBatch(schema, 0);
  }

  static @Nullable RowReader waitingFor(String step) {
    RowReader reader = WAITING.get();
    return reader != null && reader.step.equals(step) ? reader : null;
  }

  boolean isWaitingOnThisThread() {
    return Thread.currentThread().equals(waitingThread);
  }

  /** Takes a row, unless it may be a batch's last: only a row from the iterator ends the wait. */
  boolean offer(FlatRows.In row) {
    if (owed > 0 || !hasRoomFor(2)) {
      owed++;
      return false;
    }
    batch.add(row);
    return true;
  }

  private boolean hasRoomFor(int more) {
    return batch.size() + more <= batchRows && (fixedWidth || batch.byteSize() < BATCH_BYTES);
  }

  @Override
  protected @Nullable StructVector advance() {
    RowReader outer = WAITING.get();
    WAITING.set(this);
    waitingThread = Thread.currentThread();
    batch = new FlatBatch(schema, batchRows);
    try {
      while ((batch.size() == 0 || hasRoomFor(1)) && rows.hasNext()) {
        Object row = rows.next();
        if (row instanceof FlatRows.In flat) {
          batch.add(flat);
        } else {
          addFields(batch.forOneRow(), (Row) row);
        }
        owed = Math.max(0, owed - 1);
      }
      return batch.size() == 0 ? null : batch.build();
    } finally {
      waitingThread = null;
      WAITING.set(outer);
    }
  }

  private static void addFields(StructBuilder struct, Row row) {
    for (int i = 0, count = row.length(); i < count; i++) {
      add(struct.child(i), row.get(i));
    }
    struct.endRow();
  }

  /** Adds a value as Spark gives it, or as {@link RowWriter} does when two functions adjoin. */
  private static void add(VectorBuilder builder, @Nullable Object value) {
    if (value instanceof byte[] bytes) {
      ((BytesBuilder) builder).addBytes(bytes);
    } else if (value instanceof Double number) {
      ((FixedBuilder) builder).addDouble(number);
    } else if (value instanceof Long number) {
      ((FixedBuilder) builder).addLong(number);
    } else if (value instanceof Integer number) {
      ((FixedBuilder) builder).addLong(number);

    } else if (value != null && builder instanceof StructBuilder struct) {
      addFields(struct, (Row) value);
    } else if (value != null && builder instanceof ListBuilder list) {
      addElements(list, value);
    } else {
      builder.add(value);
    }
  }

  private static void addElements(ListBuilder list, Object value) {
    if (value instanceof Object[] elements) {
      for (Object element : elements) {
        add(list.child(), element);
      }
    } else {
      for (var elements = ((scala.collection.Iterable<?>) value).iterator(); elements.hasNext(); ) {
        Object element = elements.next();
        if (element instanceof scala.Tuple2<?, ?> entry
            && list.child() instanceof StructBuilder entries) {
          add(entries.child(0), entry._1());
          add(entries.child(1), entry._2());
          entries.endRow();
        } else {
          add(list.child(), element);
        }
      }
    }
    list.endRow();
  }
}
