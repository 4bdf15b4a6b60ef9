package dev.kindling.internal.read;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.Action.SqlColumn;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.util.Names;
import dev.kindling.internal.wire.SqlFragments;
import dev.kindling.internal.wire.SqlRelation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Plans a read of JSON files that fails where Spark's parser would lose something in silence. */
final class JsonRead {
  private static final int DIGITS = 38;

  private JsonRead() {}

  /**
   * Spark's JacksonParser reads a line's first value and ignores the rest. This takes a pass over
   * the files, so it is done only where Spark makes one anyway, to find the columns.
   */
  static void requireOneValuePerLine(FileReads.Files files, Map<String, String> options) {
    if (Boolean.parseBoolean(options.get("multiLine"))
        || options.containsKey("encoding")
        || options.containsKey("charset")) {
      return;
    }
    String leniency =
        options.entrySet().stream()
            .filter(option -> option.getKey().regionMatches(true, 0, "allow", 0, 5))
            .map(
                option ->
                    ", %s, %s"
                        .formatted(
                            SqlFragments.literal(option.getKey()),
                            SqlFragments.literal(option.getValue())))
            .collect(Collectors.joining("", "map('mode', 'PERMISSIVE'", ")"));
    String mayHaveTwo = "line RLIKE " + SqlFragments.string("[}\\]][\\s,]*[{\\[]");
    String firstIsGood =
        "from_json(line, 'array<struct<__kindling:string>>', %s) IS NOT NULL".formatted(leniency);
    // In brackets and followed by a zero, one value makes an array of two.
    String wrapped =
        "concat('[', trim(TRAILING %s FROM line), chr(10), ',0]')"
            .formatted(SqlFragments.string(", \t\r"));
    String isOne = "size(from_json(%s, 'array<string>', %s)) <=> 2".formatted(wrapped, leniency);
    Schema text = Schema.of(new Field("__kindling_line", Simple.STRING));
    Frame found =
        files
            .session()
            .collect(
                SqlRelation.read("text", text, files.given(), files.paths())
                    .select(
                        List.of(
                            new SqlColumn("line", "__kindling_line"),
                            new SqlColumn("file", "_metadata.file_path")))
                    .where(
                        "IF(%s, NOT (%s) AND %s, false)".formatted(mayHaveTwo, isOne, firstIsGood))
                    .select(
                        List.of(
                            new SqlColumn("file", "file"),
                            new SqlColumn("line", SqlFragments.brief("line"))))
                    .limit(1)
                    .plan());
    if (found.rowCount() > 0) {
      throw new IllegalArgumentException(
          "%s: a line holds more than one JSON value, and Spark would read only the first: %s\n  Put each object on a line of its own."
              .formatted(
                  FileReads.decoded(String.valueOf(found.column("file").get(0))),
                  found.column("line").get(0)));
    }
  }

  /** Spark rounds a number to its declared scale, so decimals are read with all 38 digits. */
  static Plan exactly(FileReads.Files files, Schema declared, Map<String, String> options) {
    Schema columns = files.withPartitionTypes(declared, true);
    Schema finest = ((DataType.Struct) finest(new DataType.Struct(columns))).schema();
    List<SqlColumn> selected = new ArrayList<>();
    // The read has the folders' columns too, declared or not, and puts them last.
    for (String name : files.describe("json", finest, options).names()) {
      String value = Names.backticked(name);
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
