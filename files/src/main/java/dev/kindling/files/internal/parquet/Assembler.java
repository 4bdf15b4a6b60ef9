package dev.kindling.files.internal.parquet;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.vector.ConversionException;
import dev.kindling.internal.vector.ListBuilder;
import dev.kindling.internal.vector.StructBuilder;
import dev.kindling.internal.vector.VectorBuilder;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.jspecify.annotations.Nullable;

/**
 * Puts a value together from Parquet's flat columns. Each entry of a column has two levels: how
 * many of the optional and repeated fields above it are there (definition), and at which list it
 * begins a new element (repetition).
 */
abstract sealed class Assembler {
  /** The definition level from which this value is not null. */
  private final int present;

  Assembler(int present) {
    this.present = present;
  }

  abstract DataType type();

  /** A column below this value. All of them agree on the levels down to here. */
  abstract ColumnReader guide();

  /** Passes the one entry that each column has for a null or an empty list. */
  abstract void skip();

  abstract void readPresent(VectorBuilder out);

  final void read(VectorBuilder out) {
    if (guide().getCurrentDefinitionLevel() >= present) {
      readPresent(out);
    } else {
      out.addNull();
      skip();
    }
  }

  /** A column of the file. */
  static final class Leaf extends Assembler {
    private final ColumnDescriptor column;
    private final LeafType type;
    private @Nullable ColumnReader reader;
    private long left;

    Leaf(ColumnDescriptor column, LeafType type) {
      super(column.getMaxDefinitionLevel());
      this.column = column;
      this.type = type;
    }

    void start(ChunkPages pages) {
      reader = new ColumnReaderImpl(column, pages, new PrimitiveConverter() {}, null);
      left = pages.getTotalValueCount();
    }

    @Override
    DataType type() {
      return type.type();
    }

    @Override
    ColumnReader guide() {
      return Objects.requireNonNull(reader);
    }

    @Override
    void skip() {
      if (left-- == 0) {
        throw new IllegalStateException("a column ends before its rows do");
      }
      guide().consume();
    }

    @Override
    void readPresent(VectorBuilder out) {
      type.copy().accept(guide(), out);
      skip();
    }
  }

  /** A struct, an entry of a map, or a row. */
  static final class Group extends Assembler {
    private final Schema schema;
    private final Assembler[] fields;

    Group(int present, List<String> names, List<Assembler> fields) {
      super(present);
      this.fields = fields.toArray(Assembler[]::new);
      this.schema =
          Schema.of(
              IntStream.range(0, names.size())
                  .mapToObj(i -> new Field(names.get(i), fields.get(i).type()))
                  .toList());
    }

    Schema schema() {
      return schema;
    }

    @Override
    DataType type() {
      return new DataType.Struct(schema);
    }

    @Override
    ColumnReader guide() {
      return fields[0].guide();
    }

    @Override
    void skip() {
      for (Assembler field : fields) {
        field.skip();
      }
    }

    @Override
    void readPresent(VectorBuilder out) {
      readFields((StructBuilder) out);
    }

    void readFields(StructBuilder out) {
      for (int i = 0; i < fields.length; i++) {
        try {
          fields[i].read(out.child(i));
        } catch (ConversionException e) {
          throw e.inColumn(schema.field(i).name());
        }
      }
      out.endRow();
    }
  }

  /** An array, or the entries of a map. */
  static final class Repeated extends Assembler {
    private final int filled;
    private final int repetition;
    private final Assembler element;
    private final DataType type;

    Repeated(int present, int repetition, Assembler element, DataType type) {
      super(present);
      this.filled = present + 1;
      this.repetition = repetition;
      this.element = element;
      this.type = type;
    }

    @Override
    DataType type() {
      return type;
    }

    @Override
    ColumnReader guide() {
      return element.guide();
    }

    @Override
    void skip() {
      element.skip();
    }

    @Override
    void readPresent(VectorBuilder out) {
      ListBuilder list = (ListBuilder) out;
      ColumnReader guide = guide();
      if (guide.getCurrentDefinitionLevel() < filled) {
        skip();
      } else {
        do {
          element.read(list.child());
        } while (guide.getCurrentRepetitionLevel() == repetition);
      }
      list.endRow();
    }
  }
}
