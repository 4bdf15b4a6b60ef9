package dev.kindling.internal.spark;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Schema;
import dev.kindling.internal.vector.ListVector;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.Vector;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.GenericRow;
import org.jspecify.annotations.Nullable;

/** Hands batches of columns to Spark as rows. */
final class RowWriter implements Iterator<Object> {
  private final Iterator<StructVector> batches;
  private StructVector batch = StructVector.of(Schema.of(), 0);
  private int row;
  private final FlatRows.@Nullable Out flat;
  private final boolean reusing = isReadAtOnce();

  /** Gives beans if {@code beanShape} names their class, and else plain rows. */
  RowWriter(Iterator<StructVector> batches, @Nullable String beanShape) {
    this.batches = batches;
    this.flat = beanShape == null ? null : firstBean(beanShape);
  }

  /**
   * Spark's own operator has each row read before it asks for the next, so one bean can stand for
   * all. Another caller, as a sandbox has, may keep rows.
   */
  private static boolean isReadAtOnce() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .map(StackWalker.StackFrame::getClassName)
                    .dropWhile(name -> name.startsWith(RowWriter.class.getPackageName()))
                    .findFirst())
        .filter("org.apache.spark.sql.execution.MapPartitionsExec"::equals)
        .isPresent();
  }

  private FlatRows.Out firstBean(String shape) {
    try {
      return (FlatRows.Out)
          Packets.construct(FlatRows.className(FlatRows.Out.class, shape), batch, 0);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public boolean hasNext() {
    while (row == batch.size()) {
      // A large result is let go before the next is computed.
      batch = batch.size() > 1024 ? batch.slice(0, 0) : batch;
      row = batch.size();
      if (flat != null) {
        flat.movedTo(batch, 0);
      }
      if (!batches.hasNext()) {
        return false;
      }
      batch = batches.next();
      row = 0;
    }
    return true;
  }

  @Override
  public Object next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    if (flat == null) {
      return fields(batch, row++, true);
    }
    return reusing ? flat.movedTo(batch, row++) : flat.at(batch, row++);
  }

  private static Row fields(StructVector struct, int row, boolean textAsBytes) {
    @Nullable Object[] values = new Object[struct.schema().size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = value(struct.child(i), row, textAsBytes);
    }
    return new GenericRow(values);
  }

  /** A value as Spark takes it. See {@link RawText} for why text may be wanted as bytes. */
  static @Nullable Object value(Vector vector, int row, boolean textAsBytes) {
    if (vector.isNull(row)) {
      return null;
    }
    if (vector instanceof StructVector struct) {
      return fields(struct, row, textAsBytes);
    }
    if (!(vector instanceof ListVector list)) {
      return textAsBytes ? RawText.get(vector, row) : vector.get(row);
    }
    int from = list.offsets()[row];
    int to = list.offsets()[row + 1];
    if (list.type() instanceof DataType.ArrayOf) {
      return IntStream.range(from, to).mapToObj(i -> value(list.child(), i, textAsBytes)).toArray();
    }
    StructVector entries = (StructVector) list.child();
    var map = new scala.collection.mutable.LinkedHashMap<@Nullable Object, @Nullable Object>();
    for (int i = from; i < to; i++) {
      map.update(value(entries.child(0), i, textAsBytes), value(entries.child(1), i, textAsBytes));
    }
    return map;
  }
}
