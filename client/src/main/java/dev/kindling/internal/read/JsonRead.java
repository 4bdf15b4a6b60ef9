package dev.kindling.internal.read;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.Action.SqlColumn;
import dev.kindling.internal.plan.Identifiers;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.vector.Types;
import dev.kindling.internal.wire.NestedValues;
import dev.kindling.internal.wire.SqlFragments;
import dev.kindling.internal.wire.SqlRelation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Plans a read of JSON files that fails where Spark's parser would round a declared decimal, or
 * drop the time of day from a date.
 */
final class JsonRead {
  private static final int DIGITS = 38;

  /** A day, and at most its midnight. */
  private static final String DAY =
      "^\\s*[-+]?\\d{4,7}-\\d\\d?-\\d\\d?([ T][0:.]*( ?(Z|UTC|[-+][\\d:]+))?)?\\s*$";

  /** With the user's own pattern, dates are Spark's to parse. */
  private final boolean parsesDates;

  private JsonRead(Map<String, String> options) {
    this.parsesDates = !options.containsKey("dateFormat");
  }

  static boolean isNeeded(Schema declared) {
    return Types.contains(
        new DataType.Struct(declared),
        type -> type instanceof DataType.Decimal || type == Simple.DATE);
  }

  /** Decimals are read with all 38 digits and dates as text, and then given their types. */
  static Plan exactly(FileReads.Files files, Schema declared, Map<String, String> options) {
    JsonRead read = new JsonRead(options);
    Schema columns = files.withPartitionTypes(declared, true);
    Schema partitions = files.partitionColumns();
    // Spark skips partitions only by a column that it has typed itself.
    Schema finest =
        Schema.of(
            columns.fields().stream()
                .map(
                    field ->
                        NestedValues.field(partitions, field.name()).isPresent()
                            ? field
                            : new Field(field.name(), read.finest(field.type())))
                .toList());
    List<SqlColumn> selected = new ArrayList<>();
    // The read has the folders' columns too, declared or not, and puts them last.
    for (Field found : files.describe("json", finest, options).fields()) {
      String name = found.name();
      DataType from = NestedValues.field(finest, name).orElse(found).type();
      DataType to = NestedValues.field(columns, name).orElse(found).type();
      selected.add(
          new SqlColumn(
              name,
              NestedValues.rewrite(Identifiers.inSql(name), from, to, name, JsonRead::narrowed)));
    }
    return SqlRelation.read("json", finest, options, files.paths()).select(selected).plan();
  }

  private static String narrowed(String value, DataType from, DataType to, String column) {
    if (from.equals(to)) {
      return value;
    }
    String narrow = SqlFragments.tryCast(value, to);
    String fits =
        to == Simple.DATE
            ? "regexp_like(%s, %s) AND %s IS NOT NULL"
                .formatted(value, SqlFragments.string(DAY), narrow)
            : SqlFragments.cast(narrow, from) + " = " + value;
    String refusal =
        CsvCells.raise("column `" + column + "` is " + to + ", which cannot hold ", value, ".");
    return "IF(%s IS NULL OR %s, %s, %s)".formatted(value, fits, narrow, refusal);
  }

  private DataType finest(DataType type) {
    if (type == Simple.DATE && parsesDates) {
      return Simple.STRING;
    }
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
