package dev.kindling.files;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Schema;
import dev.kindling.internal.csv.CsvSettings;
import dev.kindling.internal.csv.CsvValues;
import dev.kindling.internal.util.Json;
import dev.kindling.internal.vector.BatchSource;
import dev.kindling.internal.vector.ConversionException;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.Vector;
import dev.kindling.internal.vector.VectorBuilder;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Gives the columns of a typed file the types that the user declared, if that loses nothing. */
final class DeclaredTypes implements BatchSource {
  private final BatchSource source;
  private final Schema schema;

  private DeclaredTypes(BatchSource source, Schema declared) {
    this.source = source;
    this.schema =
        Schema.of(
            source.schema().fields().stream()
                .map(field -> declared.has(field.name()) ? declared.field(field.name()) : field)
                .toList());
  }

  static BatchSource apply(BatchSource source, CsvSettings settings) throws IOException {
    try {
      settings.requireDeclaredIn(source.schema().names());
    } catch (IllegalArgumentException e) {
      source.close();
      throw e;
    }
    return settings.types.size() == 0 ? source : new DeclaredTypes(source, settings.types);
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
    Vector[] columns = new Vector[schema.size()];
    for (int i = 0; i < columns.length; i++) {
      try {
        columns[i] = convert(rows.child(i), schema.field(i).type());
      } catch (ConversionException e) {
        throw e.inColumn(schema.field(i).name());
      }
    }
    return StructVector.of(schema, rows.size(), columns);
  }

  /** Text is read as a CSV cell would be, and any value can become its text. */
  private static Vector convert(Vector values, DataType type) {
    if ((values.type() == Simple.STRING) == (type == Simple.STRING)) {
      return VectorBuilder.convert(values, type);
    }
    VectorBuilder converted = VectorBuilder.of(type, values.size());
    for (Object value : values.asList(0, values.size())) {
      if (value == null) {
        converted.addNull();
      } else {
        converted.add(
            type == Simple.STRING
                ? Json.cell(value)
                : CsvValues.convert((String) value, type, '.'));
      }
    }
    return converted.build();
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
