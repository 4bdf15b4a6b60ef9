package dev.kindling.internal.spark;

import dev.kindling.frame.Schema;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.task.Packer;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.vector.FixedBuilder;
import dev.kindling.internal.vector.Layout;
import dev.kindling.internal.vector.ListBuilder;
import dev.kindling.internal.vector.StructBuilder;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.VectorBuilder;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Gathers Spark's rows into batches of columns. */
final class RowReader extends Lookahead<StructVector> {
  private static final int BATCH_ROWS = 8192;
  private static final int BATCH_BYTES = 8 << 20;

  private final scala.collection.Iterator<Object> rows;
  private final Schema schema;
  private final int batchRows;
  private final boolean fixedWidth;

  RowReader(scala.collection.Iterator<Object> rows, Job job) {
    this.rows = rows;
    this.schema = job.input();
    int wanted = job instanceof Job.Pack ? Packer.ROUND_ROWS : BATCH_ROWS;
    // A block is a batch already.
    this.batchRows =
        schema.equals(Packer.BLOCKS)
            ? 1
            : Math.max(1, Math.min(wanted, BATCH_BYTES / 16 / Math.max(1, schema.size())));
    this.fixedWidth = schema.fields().stream().allMatch(field -> Layout.of(field.type()) != null);
  }

  @Override
  protected @Nullable StructVector advance() {
    if (!rows.hasNext()) {
      return null;
    }
    StructBuilder batch = new StructBuilder(schema, batchRows);
    do {
      Object row = rows.next();
      if (row instanceof FlatRows.In flat) {
        flat.addTo(batch);
        batch.endRow();
      } else {
        addFields(batch, (Row) row);
      }
    } while (batch.size() < batchRows
        && (fixedWidth || batch.byteSize() < BATCH_BYTES)
        && rows.hasNext());
    return batch.build();
  }

  private static void addFields(StructBuilder struct, Row row) {
    for (int i = 0, count = row.length(); i < count; i++) {
      add(struct.child(i), row.get(i));
    }
    struct.endRow();
  }

  /** Adds a value as Spark gives it, or as {@link RowWriter} does when two functions adjoin. */
  static void add(VectorBuilder builder, @Nullable Object value) {
    if (value instanceof Double number) {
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
