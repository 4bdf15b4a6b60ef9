package dev.kindling.files;

import dev.kindling.files.internal.json.PandasMetadata;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.vector.BatchSource;
import dev.kindling.internal.vector.FixedVector;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds the index that pandas keeps only in a file's metadata, as a last column. */
final class PandasColumns implements BatchSource {
  private final BatchSource source;
  private final Schema schema;
  private final long step;
  private long next;

  private PandasColumns(BatchSource source, PandasMetadata.Range index) {
    List<Field> fields = new ArrayList<>(source.schema().fields());
    fields.add(new Field(index.name(), Simple.LONG));
    this.source = source;
    this.schema = Schema.of(fields);
    this.step = index.step();
    this.next = index.start();
  }

  /** Also refuses a column of periods, unless its type is declared. */
  static BatchSource apply(
      BatchSource source, String json, FileBatches.Step<Long> rowCount, Schema declared)
      throws IOException {
    try {
      PandasMetadata pandas = PandasMetadata.parse(json);
      for (String name : pandas.periods()) {
        if (source.schema().has(name) && !declared.has(name)) {
          throw new IllegalArgumentException(
              "column `%s` holds pandas' periods, which are stored as bare counts. In pandas, convert it with to_timestamp() or astype(str); to read the counts, declare it as long (types, --types)."
                  .formatted(name));
        }
      }
      PandasMetadata.Range index = pandas.index();
      // Other programs keep the metadata when they drop rows. pandas then ignores the index too.
      boolean holds =
          index != null && !source.schema().has(index.name()) && index.size() == rowCount.run();
      return index != null && holds ? new PandasColumns(source, index) : source;
    } catch (IOException | RuntimeException e) {
      source.close();
      throw e;
    }
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public @Nullable StructVector next() throws IOException {
    StructVector rows = source.next();
    if (rows == null) {
      return null;
    }
    long[] index = new long[rows.size()];
    Arrays.setAll(index, row -> next + row * step);
    next += index.length * step;
    Vector[] columns = new Vector[schema.size()];
    Arrays.setAll(
        columns,
        i ->
            i < columns.length - 1
                ? rows.child(i)
                : new FixedVector(Simple.LONG, index.length, null, index));
    return StructVector.of(schema, index.length, columns);
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
