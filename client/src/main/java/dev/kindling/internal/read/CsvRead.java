package dev.kindling.internal.read;

import dev.kindling.frame.DataType.Simple;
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
import org.jspecify.annotations.Nullable;

/**
 * Reads CSV on the cluster. Spark cuts the cells, {@link CsvSurvey} rules out the files that it
 * would cut wrongly with no error, and {@link CsvCells} gives the cells their types.
 */
final class CsvRead {
  private static final String BAD_ROW = "__kindling_bad_row";

  private CsvRead() {}

  static Plan plan(FileReads.Files files, @Nullable Schema declared) {
    Map<String, String> options = files.options("csv");
    if (!"FAILFAST".equalsIgnoreCase(options.get("mode"))) {
      // The user has chosen what becomes of bad rows.
      Schema schema =
          files.note() == null
              ? declared
              : files.withPartitionTypes(
                  declared != null ? declared : header(files, options), declared != null);
      return SqlRelation.read("csv", schema, options, files.paths()).plan();
    }
    List<String> partitions = files.partitionColumns().names();
    Schema columns = declared != null ? declared : header(files, options);
    List<Field> cells =
        columns.fields().stream()
            .filter(field -> partitions.stream().noneMatch(field.name()::equalsIgnoreCase))
            .toList();
    CsvSurvey.Findings findings = CsvSurvey.of(files, options, cells, partitions, declared != null);
    CsvCells types = new CsvCells(files.given());

    List<Field> raw = new ArrayList<>();
    for (Field field : columns.fields()) {
      if (cells.contains(field)) {
        raw.add(types.parses(field.type()) ? new Field(field.name(), Simple.STRING) : field);
      } else if (declared != null) {
        raw.add(field);
      }
    }
    raw.add(new Field(BAD_ROW, Simple.STRING));
    Map<String, String> strict =
        FormatOptions.merged(
            FormatOptions.merged(Map.of("unescapedQuoteHandling", "RAISE_ERROR"), options),
            FormatOptions.merged(
                findings.options(),
                Map.of(
                    "mode",
                    "PERMISSIVE",
                    "columnNameOfCorruptRecord",
                    BAD_ROW,
                    "columnPruning",
                    "false")));

    String badRow =
        CsvCells.raise(
            "a row does not have %d cells%s: "
                .formatted(
                    cells.size(),
                    raw.stream().allMatch(field -> field.type() == Simple.STRING)
                        ? ""
                        : " of the declared types"),
            "trim(" + SqlFragments.string("\r\n") + " FROM " + BAD_ROW + ")",
            "");
    List<SqlColumn> selected = new ArrayList<>();
    for (Field cell : cells) {
      String value = Identifiers.inSql(cell.name());
      if (types.parses(cell.type())) {
        value = types.parse(value, cell.type(), cell.name());
      } else if (cell.type() == Simple.STRING && findings.naIsNull().contains(cell.name())) {
        value = "nullif(" + value + ", 'NA')";
      }
      // Every column checks the row, so that none can be used, or filtered on, without the check.
      selected.add(
          new SqlColumn(cell.name(), "IF(%s IS NULL, %s, %s)".formatted(BAD_ROW, value, badRow)));
    }
    for (String name : partitions) {
      String spelled =
          columns.names().stream().filter(name::equalsIgnoreCase).findFirst().orElse(name);
      selected.add(new SqlColumn(spelled, Identifiers.inSql(name)));
    }
    return SqlRelation.read(
            "csv",
            files.withPartitionTypes(Schema.of(raw), declared != null),
            strict,
            files.paths())
        .select(selected)
        .plan();
  }

  private static Schema header(FileReads.Files files, Map<String, String> options) {
    return files.describe("csv", null, FileReads.forHeader(options, files.paths()));
  }

  /** The columns that a folder would have if it had rows. */
  static Schema asText(PartitionNote note) {
    return Schema.of(
        note.all().fields().stream()
            .map(
                field ->
                    note.columns().has(field.name())
                        ? field
                        : new Field(field.name(), Simple.STRING))
            .toList());
  }
}
