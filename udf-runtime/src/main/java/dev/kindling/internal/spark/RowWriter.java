package dev.kindling.internal.spark;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Schema;
import dev.kindling.internal.util.Reflection;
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

  RowWriter(Iterator<StructVector> batches, Schema schema) {
    this.batches = batches;
    this.flat = FlatRows.shape(schema).map(this::firstBean).orElse(null);
  }

  private FlatRows.Out firstBean(String shape) {
    try {
      return (FlatRows.Out)
          Reflection.construct(
              Packets.serverClass(FlatRows.className(FlatRows.Out.class, shape))
                  .getConstructors()[0],
              batch,
              0);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public boolean hasNext() {
    while (row == batch.size()) {
      // A large result is let go before the next is computed.
      batch = batch.size() > 1024 ? batch.slice(0, 0) : batch;
      row = batch.size();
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
    return flat != null ? flat.at(batch, row++) : fields(batch, row++);
  }

  private static Row fields(StructVector struct, int row) {
    @Nullable Object[] values = new Object[struct.schema().size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = value(struct.child(i), row);
    }
    return new GenericRow(values);
  }

  static @Nullable Object value(Vector vector, int row) {
    if (vector.isNull(row)) {
      return null;
    }
    if (vector instanceof StructVector struct) {
      return fields(struct, row);
    }
    if (!(vector instanceof ListVector list)) {
      return vector.get(row);
    }
    int from = list.offsets()[row];
    int to = list.offsets()[row + 1];
    if (list.type() instanceof DataType.ArrayOf) {
      return IntStream.range(from, to).mapToObj(i -> value(list.child(), i)).toArray();
    }
    StructVector entries = (StructVector) list.child();
    var map = new scala.collection.mutable.LinkedHashMap<@Nullable Object, @Nullable Object>();
    for (int i = from; i < to; i++) {
      map.update(value(entries.child(0), i), value(entries.child(1), i));
    }
    return map;
  }
}
