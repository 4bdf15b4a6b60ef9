package dev.kindling.files.internal.parquet;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.vector.BytesVector;
import dev.kindling.internal.vector.FixedVector;
import dev.kindling.internal.vector.ListVector;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.Vector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.io.api.Binary;

/** Takes the values of a vector apart into Parquet's flat columns: the reverse of an assembler. */
final class Shredder {
  private final Vector values;
  private final boolean optional;
  private final List<Shredder> children = new ArrayList<>();

  /** The columns below this value, or its own. */
  private final List<ColumnWriter> columns = new ArrayList<>();

  /** How many lists lie above this value. */
  private final int depth;

  /** Takes its columns from {@code writers}, which are in the order of the schema. */
  Shredder(Vector given, boolean optional, int depth, Iterator<ColumnWriter> writers) {
    this.values = given.flat();
    this.optional = optional;
    this.depth = depth;
    if (values instanceof StructVector struct) {
      for (int i = 0; i < struct.schema().size(); i++) {
        children.add(new Shredder(struct.child(i), true, depth, writers));
      }
    } else if (values instanceof ListVector list && list.type() instanceof DataType.MapOf) {
      StructVector entries = (StructVector) list.child().flat();
      children.add(new Shredder(entries.child(0), false, depth + 1, writers));
      children.add(new Shredder(entries.child(1), true, depth + 1, writers));
    } else if (values instanceof ListVector list) {
      children.add(new Shredder(list.child(), true, depth + 1, writers));
    } else {
      columns.add(writers.next());
    }
    children.forEach(child -> columns.addAll(child.columns));
  }

  /** Writes a row's value, below a parent with these levels. */
  void write(int row, int repetition, int parentDefinition) {
    if (values.isNull(row)) {
      writeNulls(repetition, parentDefinition);
      return;
    }
    int definition = parentDefinition + (optional ? 1 : 0);
    if (values instanceof StructVector) {
      writeChildren(row, repetition, definition);
    } else if (values instanceof ListVector list) {
      int from = list.offsets()[row];
      int to = list.offsets()[row + 1];
      if (from == to) {
        writeNulls(repetition, definition);
      }
      for (int i = from; i < to; i++) {
        writeChildren(i, i == from ? repetition : depth + 1, definition + 1);
      }
    } else {
      writeLeaf(columns.get(0), row, repetition, definition);
    }
  }

  private void writeChildren(int row, int repetition, int definition) {
    for (Shredder child : children) {
      child.write(row, repetition, definition);
    }
  }

  private void writeNulls(int repetition, int definition) {
    for (ColumnWriter column : columns) {
      column.writeNull(repetition, definition);
    }
  }

  private void writeLeaf(ColumnWriter out, int row, int repetition, int definition) {
    if (values instanceof BytesVector bytes) {
      out.write(binary(bytes, row), repetition, definition);
      return;
    }
    FixedVector fixed = (FixedVector) values;
    if (fixed.type() == Simple.BOOLEAN) {
      out.write(fixed.longAt(row) != 0, repetition, definition);
      return;
    }
    switch (fixed.layout()) {
      case BYTE, SHORT, INT -> out.write((int) fixed.longAt(row), repetition, definition);
      case LONG -> out.write(fixed.longAt(row), repetition, definition);
      case FLOAT -> out.write(((float[]) fixed.array())[row], repetition, definition);
      case DOUBLE -> out.write(fixed.doubleAt(row), repetition, definition);
      case DECIMAL -> out.write(decimal((long[]) fixed.array(), row), repetition, definition);
    }
  }

  private static Binary binary(BytesVector bytes, int row) {
    if (bytes.type() == Simple.VARIANT) {
      return Binary.fromString((String) bytes.get(row));
    }
    int from = bytes.offsets()[row];
    // "Reused" makes a dictionary copy the value, and not keep the whole batch alive.
    return Binary.fromReusedByteArray(bytes.data(), from, bytes.offsets()[row + 1] - from);
  }

  private static Binary decimal(long[] halves, int row) {
    return Binary.fromConstantByteArray(
        ByteBuffer.allocate(ParquetSchema.DECIMAL_BYTES)
            .putLong(halves[2 * row + 1])
            .putLong(halves[2 * row])
            .array());
  }
}
