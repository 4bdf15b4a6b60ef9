package dev.kindling.files.internal.parquet;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.arrow.ArrowWriter;
import dev.kindling.internal.vector.ConversionException;
import dev.kindling.internal.vector.Types;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;

/** A frame's schema as the footer lists it, and as the encoders take it. */
final class ParquetSchema {
  static final int DECIMAL_BYTES = 16;

  final List<SchemaElement> elements = new ArrayList<>();
  final MessageType message;
  private final Schema schema;

  ParquetSchema(Schema schema) {
    this.schema = schema;
    elements.add(new SchemaElement("schema").setNum_children(schema.size()));
    message = new MessageType("schema", fields(schema));
  }

  private List<org.apache.parquet.schema.Type> fields(Schema struct) {
    if (struct.size() == 0) {
      throw new ConversionException("Parquet cannot hold a table or a struct without columns.");
    }
    // Parquet finds a column by its name, so this refuses a name that two have.
    struct.names().forEach(struct::indexOf);
    List<org.apache.parquet.schema.Type> fields = new ArrayList<>();
    for (Field field : struct.fields()) {
      fields.add(field(field.name(), field.type(), Repetition.OPTIONAL));
    }
    return fields;
  }

  private org.apache.parquet.schema.Type field(String name, DataType type, Repetition repetition) {
    SchemaElement element = element(name, repetition);
    if (type instanceof DataType.Struct struct) {
      element.setNum_children(struct.schema().size());
      return new GroupType(repetition, name, fields(struct.schema()));
    }
    if (type instanceof DataType.ArrayOf array) {
      annotate(element.setNum_children(1), LogicalType.LIST(new ListType()), ConvertedType.LIST);
      element("list", Repetition.REPEATED).setNum_children(1);
      var item = field("element", array.element(), Repetition.OPTIONAL);
      return new GroupType(repetition, name, new GroupType(Repetition.REPEATED, "list", item));
    }
    if (type instanceof DataType.MapOf map) {
      annotate(element.setNum_children(1), LogicalType.MAP(new MapType()), ConvertedType.MAP);
      element("key_value", Repetition.REPEATED).setNum_children(2);
      var key = field("key", map.key(), Repetition.REQUIRED);
      var value = field("value", map.value(), Repetition.OPTIONAL);
      return new GroupType(
          repetition, name, new GroupType(Repetition.REPEATED, "key_value", key, value));
    }
    Type stored =
        type instanceof DataType.Decimal decimal
            ? decimal(element, decimal)
            : simple(element, (Simple) type);
    element.setType(stored);
    return new PrimitiveType(repetition, primitiveName(stored), element.getType_length(), name);
  }

  static PrimitiveTypeName primitiveName(Type stored) {
    return stored == Type.BYTE_ARRAY
        ? PrimitiveTypeName.BINARY
        : PrimitiveTypeName.valueOf(stored.name());
  }

  private SchemaElement element(String name, Repetition repetition) {
    SchemaElement element =
        new SchemaElement(name).setRepetition_type(FieldRepetitionType.valueOf(repetition.name()));
    elements.add(element);
    return element;
  }

  private static void annotate(
      SchemaElement element, LogicalType logical, @Nullable ConvertedType older) {
    element.setLogicalType(logical).setConverted_type(older);
  }

  private static Type decimal(SchemaElement element, DataType.Decimal type) {
    annotate(
        element.setType_length(DECIMAL_BYTES).setPrecision(type.precision()).setScale(type.scale()),
        LogicalType.DECIMAL(new DecimalType(type.scale(), type.precision())),
        ConvertedType.DECIMAL);
    return Type.FIXED_LEN_BYTE_ARRAY;
  }

  private static Type simple(SchemaElement element, Simple type) {
    TimeUnit micros = TimeUnit.MICROS(new MicroSeconds());
    switch (type) {
      case NULL -> annotate(element, LogicalType.UNKNOWN(new NullType()), null);
      case BYTE -> annotate(element, integer(8), ConvertedType.INT_8);
      case SHORT -> annotate(element, integer(16), ConvertedType.INT_16);
      case STRING, VARIANT ->
          annotate(element, LogicalType.STRING(new StringType()), ConvertedType.UTF8);
      case DATE -> annotate(element, LogicalType.DATE(new DateType()), ConvertedType.DATE);
      case TIMESTAMP ->
          annotate(
              element,
              LogicalType.TIMESTAMP(new TimestampType(true, micros)),
              ConvertedType.TIMESTAMP_MICROS);
      case TIMESTAMP_NTZ ->
          annotate(element, LogicalType.TIMESTAMP(new TimestampType(false, micros)), null);
      case TIME ->
          annotate(
              element,
              LogicalType.TIME(new TimeType(false, TimeUnit.NANOS(new NanoSeconds()))),
              null);
      default -> {}
    }
    return switch (type) {
      case BOOLEAN -> Type.BOOLEAN;
      case NULL, BYTE, SHORT, INT, DATE, YEAR_MONTH_INTERVAL -> Type.INT32;
      case LONG, TIMESTAMP, TIMESTAMP_NTZ, DAY_TIME_INTERVAL, TIME -> Type.INT64;
      case FLOAT -> Type.FLOAT;
      case DOUBLE -> Type.DOUBLE;
      case STRING, BINARY, VARIANT -> Type.BYTE_ARRAY;
    };
  }

  private static LogicalType integer(int bits) {
    return LogicalType.INTEGER(new IntType((byte) bits, true));
  }

  /** Parquet stores an interval as an integer. Arrow's schema tells readers what it counts. */
  List<KeyValue> metadata() throws IOException {
    DataType row = new DataType.Struct(schema);
    if (!Types.contains(
        row, type -> type == Simple.DAY_TIME_INTERVAL || type == Simple.YEAR_MONTH_INTERVAL)) {
      return List.of();
    }
    ByteArrayOutputStream message = new ByteArrayOutputStream();
    ArrowWriter.writeAll(((DataType.Struct) stored(row)).schema(), List.of(), message, false);
    String text = Base64.getEncoder().encodeToString(message.toByteArray());
    return List.of(new KeyValue(ColumnTree.ARROW_SCHEMA).setValue(text));
  }

  /** The type with text in place of each variant. */
  private static DataType stored(DataType type) {
    if (type instanceof DataType.Struct struct) {
      return new DataType.Struct(
          Schema.of(
              struct.schema().fields().stream()
                  .map(field -> new Field(field.name(), stored(field.type())))
                  .toList()));
    }
    if (type instanceof DataType.MapOf map) {
      return new DataType.MapOf(stored(map.key()), stored(map.value()));
    }
    if (type instanceof DataType.ArrayOf array) {
      return new DataType.ArrayOf(stored(array.element()));
    }
    return type == Simple.VARIANT ? Simple.STRING : type;
  }
}
