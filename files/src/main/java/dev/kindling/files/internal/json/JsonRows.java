package dev.kindling.files.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Schema;
import dev.kindling.internal.csv.CsvSettings;
import dev.kindling.internal.csv.CsvValues;
import dev.kindling.internal.csv.DateReading;
import dev.kindling.internal.util.ByteSource;
import dev.kindling.internal.vector.BatchSource;
import dev.kindling.internal.vector.ConversionException;
import dev.kindling.internal.vector.ListBuilder;
import dev.kindling.internal.vector.StructBuilder;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.VectorBuilder;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** The typed rows of a JSON file. */
public final class JsonRows implements BatchSource {
  private final JsonCursor cursor;
  private final JsonParser parser;
  private final JsonShape shape;
  private final Schema schema;

  private JsonRows(ByteSource bytes, @Nullable Charset charset, CsvSettings settings)
      throws IOException {
    shape = new JsonShape(settings);
    try (JsonCursor survey = new JsonCursor(bytes, charset)) {
      while (survey.nextRow()) {
        shape.see(survey);
      }
    }
    schema = shape.columns();
    cursor = new JsonCursor(bytes, charset);
    parser = cursor.parser;
  }

  /**
   * Reads the whole file once, to choose the types.
   *
   * @param lines whether every object at the top is known to be a row
   */
  public static BatchSource open(ByteSource bytes, boolean lines, CsvSettings settings)
      throws IOException {
    return JsonCursor.explained(
        () -> {
          ByteSource rows = lines ? null : JsonLayouts.asRows(bytes, settings);
          return rows == null
              ? new JsonRows(bytes, settings.charset, settings)
              : new JsonRows(rows, null, settings);
        });
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public @Nullable StructVector next() throws IOException {
    StructVector rows = JsonCursor.explained(this::readBatch);
    return rows.size() == 0 ? null : rows;
  }

  private StructVector readBatch() throws IOException {
    StructBuilder rows = new StructBuilder(schema, 16);
    while (cursor.nextRow()) {
      try {
        readFields(rows, schema, shape);
      } catch (ConversionException e) {
        throw new IllegalArgumentException(cursor.place() + ", " + e.getMessage(), e);
      }
      if (BatchSource.isFull(rows)) {
        break;
      }
    }
    return rows.build();
  }

  private void readFields(StructBuilder out, Schema fields, JsonShape at) throws IOException {
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      try {
        if (!fields.has(name)) {
          throw new ConversionException("the declared struct has no such field");
        }
        int position = fields.indexOf(name);
        read(out.child(position), fields.field(position).type(), at.field(name));
      } catch (ConversionException e) {
        throw e.inColumn(name);
      }
    }
    out.endRow();
    for (int i = 0; i < fields.size(); i++) {
      if (out.child(i).size() < out.size()) {
        out.child(i).addNull();
      }
    }
  }

  private void read(VectorBuilder out, DataType type, JsonShape at) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.VALUE_NULL
        || (token == JsonToken.VALUE_STRING && at.isNull(parser.getText(), type))) {
      out.addNull();
    } else if (token.isScalarValue()) {
      out.add(scalar(parser.getText(), type, at));
    } else if (token == JsonToken.START_OBJECT && type instanceof DataType.Struct struct) {
      readFields((StructBuilder) out, struct.schema(), at);
    } else if (token == JsonToken.START_OBJECT && type instanceof DataType.MapOf map) {
      readEntries((ListBuilder) out, map, at.element());
    } else if (token == JsonToken.START_ARRAY && type instanceof DataType.ArrayOf array) {
      ListBuilder list = (ListBuilder) out;
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        read(list.child(), array.element(), at.element());
      }
      list.endRow();
    } else {
      out.add(JsonTree.read(parser).json());
    }
  }

  private void readEntries(ListBuilder out, DataType.MapOf map, JsonShape values)
      throws IOException {
    StructBuilder entries = (StructBuilder) out.child();
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      parser.nextToken();
      entries.child(0).add(CsvValues.convert(key, map.key(), '.'));
      read(entries.child(1), map.value(), values);
      entries.endRow();
    }
    out.endRow();
  }

  private static Object scalar(String text, DataType type, JsonShape at) {
    if (DateReading.reads(type) && at.dates.doubt() == null) {
      return at.dates.parse(text, type);
    }
    if (type != Simple.BINARY) {
      return CsvValues.convert(text, type, '.');
    }
    try {
      return Base64.getDecoder().decode(text);
    } catch (IllegalArgumentException e) {
      throw ConversionException.doesNotFit(text, "binary, which is written in Base64");
    }
  }

  @Override
  public void close() throws IOException {
    cursor.close();
  }
}
