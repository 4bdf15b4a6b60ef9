package dev.kindling.internal.read;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.Action.SqlColumn;
import dev.kindling.internal.plan.Identifiers;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.wire.SqlFragments;
import dev.kindling.internal.wire.SqlRelation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Plans a read of JSON files that fails where Spark's parser would round a declared decimal. */
final class JsonRead {
  private static final int DIGITS = 38;

  private JsonRead() {}

  /** Spark rounds a number to its declared scale, so decimals are read with all 38 digits. */
  static Plan exactly(FileReads.Files files, Schema declared, Map<String, String> options) {
    Schema columns = files.withPartitionTypes(declared, true);
    Schema finest = ((DataType.Struct) finest(new DataType.Struct(columns))).schema();
    List<SqlColumn> selected = new ArrayList<>();
    // The read has the folders' columns too, declared or not, and puts them last.
    for (String name : files.describe("json", finest, options).names()) {
      String value = Identifiers.inSql(name);
      for (Field field : columns.fields()) {
        if (field.name().equalsIgnoreCase(name) && !finest(field.type()).equals(field.type())) {
          value = narrowed(value, field);
        }
      }
      selected.add(new SqlColumn(name, value));
    }
    return SqlRelation.read("json", finest, options, files.paths()).select(selected).plan();
  }

  /** Maps cannot be compared, but the texts of two values of one type can. */
  private static String narrowed(String value, Field declared) {
    String narrow = SqlFragments.tryCast(value, declared.type());
    String back = SqlFragments.cast(narrow, finest(declared.type()));
    String refusal =
        CsvCells.raise(
            "column `" + declared.name() + "` is " + declared.type() + ", which cannot hold ",
            value,
            ".");
    return "IF(CAST(%s AS STRING) <=> CAST(%s AS STRING), %s, %s)"
        .formatted(back, value, narrow, refusal);
  }

  private static DataType finest(DataType type) {
    if (type instanceof DataType.Decimal decimal) {
      return new DataType.Decimal(DIGITS, DIGITS - decimal.precision() + decimal.scale());
    }
    if (type instanceof DataType.ArrayOf array) {
      return new DataType.ArrayOf(finest(array.element()));
    }
    if (type instanceof DataType.MapOf map) {
      return new DataType.MapOf(map.key(), finest(map.value()));
    }
    if (type instanceof DataType.Struct struct) {
      return new DataType.Struct(
          Schema.of(
              struct.schema().fields().stream()
                  .map(field -> new Field(field.name(), finest(field.type())))
                  .toList()));
    }
    return type;
  }
}
