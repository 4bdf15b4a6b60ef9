package dev.kindling.internal.spark;

import dev.kindling.frame.Schema;
import dev.kindling.internal.vector.BytesBuilder;
import dev.kindling.internal.vector.FixedBuilder;
import dev.kindling.internal.vector.StructBuilder;
import dev.kindling.internal.vector.StructVector;
import org.jspecify.annotations.Nullable;

/**
 * A batch that takes beans. They store their numbers straight into its builders' arrays, and the
 * builders hear of those rows only when they are next used.
 */
public final class FlatBatch {
  private final StructBuilder rows;
  private final Object[] arrays;

  /** A bit for each column that beans give as a primitive. */
  private final long numbers;

  private int size;

  /** It must never be given more rows than its capacity. */
  FlatBatch(Schema schema, int capacity) {
    rows = new StructBuilder(schema, capacity);
    arrays = new Object[Math.min(Long.SIZE, schema.size())];
    long primitive = 0;
    for (int i = 0; i < arrays.length; i++) {
      if (FlatRows.letter(schema.field(i).type()) != 'L') {
        arrays[i] = ((FixedBuilder) rows.child(i)).extend(0);
        primitive |= 1L << i;
      }
    }
    numbers = primitive;
  }

  int size() {
    return size;
  }

  void add(FlatRows.In bean) {
    int row = size++;
    bean.store(this, arrays, row);
    long absent = numbers & ~bean.present;
    if (absent != 0) {
      markNulls(absent, row);
    }
  }

  /** For a bean's column that is no primitive. */
  public void addObject(int column, @Nullable Object value) {
    if (value instanceof byte[] bytes) {
      ((BytesBuilder) rows.child(column)).addOwned(bytes);
    } else {
      rows.child(column).add(value);
    }
  }

  private void markNulls(long columns, int row) {
    for (long left = columns; left != 0; left &= left - 1) {
      rows.child(Long.numberOfTrailingZeros(left)).markNull(row);
    }
  }

  /** The builder, for one row that is no bean. */
  StructBuilder forOneRow() {
    settle();
    size++;
    return rows;
  }

  /** The bytes of all but the latest numbers, which the capacity bounds. */
  long byteSize() {
    return rows.byteSize();
  }

  StructVector build() {
    settle();
    return rows.build();
  }

  private void settle() {
    int beans = size - rows.size();
    for (long left = numbers; beans > 0 && left != 0; left &= left - 1) {
      ((FixedBuilder) rows.child(Long.numberOfTrailingZeros(left))).extend(beans);
    }
    rows.endRows(beans);
  }
}
