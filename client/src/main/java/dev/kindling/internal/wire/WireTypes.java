package dev.kindling.internal.wire;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.kindling.ColumnInfo;
import dev.kindling.QueryException;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.util.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Between Kindling's types and the protocol's. */
public final class WireTypes {
  private WireTypes() {}

  public static Schema schema(dev.kindling.internal.proto.DataType struct) {
    return Schema.of(
        struct.getStruct().getFieldsList().stream()
            .map(field -> new Field(field.getName(), read(field.getDataType())))
            .toList());
  }

  public static List<ColumnInfo> columns(dev.kindling.internal.proto.DataType struct) {
    List<ColumnInfo> columns = new ArrayList<>();
    for (var field : struct.getStruct().getFieldsList()) {
      DataType type = read(field.getDataType());
      JsonObject metadata =
          field.getMetadata().isEmpty()
              ? null
              : JsonParser.parseString(field.getMetadata()).getAsJsonObject();
      // Spark keeps a length beside the type, which it gives as a plain string (CharVarcharUtils).
      String declared = text(metadata, "__CHAR_VARCHAR_TYPE_STRING");
      columns.add(
          new ColumnInfo(
              field.getName(),
              type,
              Objects.requireNonNullElseGet(declared, type::toString),
              field.getNullable(),
              text(metadata, "comment"),
              text(metadata, "CURRENT_DEFAULT")));
    }
    return List.copyOf(columns);
  }

  private static @Nullable String text(@Nullable JsonObject metadata, String key) {
    JsonElement value = metadata == null ? null : metadata.get(key);
    return value != null && value.isJsonPrimitive() ? value.getAsString() : null;
  }

  /** The columns that hold, at any depth, strings that compare by more than their bytes. */
  public static Set<String> collatedColumns(dev.kindling.internal.proto.DataType struct) {
    return struct.getStruct().getFieldsList().stream()
        .filter(field -> isCollated(field.getDataType()))
        .map(field -> field.getName())
        .collect(Collectors.toSet());
  }

  private static boolean isCollated(dev.kindling.internal.proto.DataType type) {
    return switch (type.getKindCase()) {
      case STRING -> !List.of("", "UTF8_BINARY").contains(type.getString().getCollation());
      case ARRAY -> isCollated(type.getArray().getElementType());
      case MAP ->
          isCollated(type.getMap().getKeyType()) || isCollated(type.getMap().getValueType());
      case STRUCT -> !collatedColumns(type).isEmpty();
      default -> false;
    };
  }

  private static DataType read(dev.kindling.internal.proto.DataType type) {
    return switch (type.getKindCase()) {
      case NULL -> Simple.NULL;
      case BOOLEAN -> Simple.BOOLEAN;
      case BYTE -> Simple.BYTE;
      case SHORT -> Simple.SHORT;
      case INTEGER -> Simple.INT;
      case LONG -> Simple.LONG;
      case FLOAT -> Simple.FLOAT;
      case DOUBLE -> Simple.DOUBLE;
      case STRING, CHAR, VAR_CHAR -> Simple.STRING;
      case BINARY -> Simple.BINARY;
      case DATE -> Simple.DATE;
      case TIMESTAMP -> Simple.TIMESTAMP;
      case TIMESTAMP_NTZ -> Simple.TIMESTAMP_NTZ;
      case YEAR_MONTH_INTERVAL -> Simple.YEAR_MONTH_INTERVAL;
      case DAY_TIME_INTERVAL -> Simple.DAY_TIME_INTERVAL;
      case TIME -> Simple.TIME;
      case VARIANT -> Simple.VARIANT;
      case DECIMAL ->
          new DataType.Decimal(type.getDecimal().getPrecision(), type.getDecimal().getScale());
      case ARRAY -> new DataType.ArrayOf(read(type.getArray().getElementType()));
      case MAP ->
          new DataType.MapOf(read(type.getMap().getKeyType()), read(type.getMap().getValueType()));
      case STRUCT -> new DataType.Struct(schema(type));
      case KIND_NOT_SET -> new DataType.Unsupported("unknown");
      default -> new DataType.Unsupported(type.getKindCase().name().toLowerCase(Locale.ROOT));
    };
  }

  static dev.kindling.internal.proto.DataType write(DataType type) {
    var wire = dev.kindling.internal.proto.DataType.newBuilder();
    if (type instanceof DataType.Decimal decimal) {
      wire.getDecimalBuilder().setPrecision(decimal.precision()).setScale(decimal.scale());
    } else if (type instanceof DataType.ArrayOf array) {
      wire.getArrayBuilder().setElementType(write(array.element())).setContainsNull(true);
    } else if (type instanceof DataType.MapOf map) {
      wire.getMapBuilder()
          .setKeyType(write(map.key()))
          .setValueType(write(map.value()))
          .setValueContainsNull(true);
    } else if (type instanceof DataType.Struct struct) {
      var fields = wire.getStructBuilder();
      struct
          .schema()
          .fields()
          .forEach(
              field ->
                  fields
                      .addFieldsBuilder()
                      .setName(field.name())
                      .setDataType(write(field.type()))
                      .setNullable(true));
    } else if (type instanceof Simple simple) {
      // Asking for a builder chooses the kind, and these kinds have nothing more to say.
      Object unused =
          switch (simple) {
            case NULL -> wire.getNullBuilder();
            case BOOLEAN -> wire.getBooleanBuilder();
            case BYTE -> wire.getByteBuilder();
            case SHORT -> wire.getShortBuilder();
            case INT -> wire.getIntegerBuilder();
            case LONG -> wire.getLongBuilder();
            case FLOAT -> wire.getFloatBuilder();
            case DOUBLE -> wire.getDoubleBuilder();
            case STRING -> wire.getStringBuilder();
            case BINARY -> wire.getBinaryBuilder();
            case DATE -> wire.getDateBuilder();
            case TIMESTAMP -> wire.getTimestampBuilder();
            case TIMESTAMP_NTZ -> wire.getTimestampNtzBuilder();
            case YEAR_MONTH_INTERVAL -> wire.getYearMonthIntervalBuilder();
            case DAY_TIME_INTERVAL -> wire.getDayTimeIntervalBuilder();
            case TIME -> wire.getTimeBuilder();
            case VARIANT -> wire.getVariantBuilder();
          };
    } else {
      throw new QueryException("Kindling cannot name the type " + type + " to the server.");
    }
    return wire.build();
  }

  public static String ddl(Schema schema) {
    return schema.fields().stream()
        .map(field -> Names.backticked(field.name()) + " " + ddl(field.type()))
        .collect(Collectors.joining(","));
  }

  /** DDL in which every field's name is quoted, and no session setting changes a type. */
  public static String ddl(DataType type) {
    if (type instanceof DataType.Struct struct) {
      return "struct<" + ddl(struct.schema()) + ">";
    }
    if (type instanceof DataType.MapOf map) {
      return "map<" + ddl(map.key()) + "," + ddl(map.value()) + ">";
    }
    if (type instanceof DataType.ArrayOf array) {
      return "array<" + ddl(array.element()) + ">";
    }
    return type == Simple.TIMESTAMP ? "timestamp_ltz" : type.toString();
  }
}
