package dev.kindling.internal.write;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.plan.ServerFeatures;
import dev.kindling.internal.vector.Types;
import dev.kindling.internal.wire.NestedValues;
import dev.kindling.internal.wire.SqlFragments;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The values that a format would store as other values, or drop, with no error from Spark.
 *
 * @param reading the options with which the files will be read
 * @param zone the one in which a partition's folder spells a timestamp
 * @param typedPartitions whether readers will know the types of the partition columns
 * @param isTable whether the options are a table's own, and not a choice made for one export
 */
record FormatLimits(
    String format,
    Map<String, String> writing,
    Map<String, String> reading,
    String zone,
    boolean typedPartitions,
    boolean isTable,
    ServerFeatures server) {
  static final String USE_PARQUET = "Use Parquet.";

  private static final String WRITE_TABLE = "Write a table, which keeps the column's type.";
  private static final String NEGATIVE_ZERO = "%1$s = 0 AND pow(%1$s, -1) < 0";

  /** A kind of value, as a condition with {@code %1$s} for the value, and what to say of it. */
  record Limit(String condition, String reason, String fix) {}

  /** SQL that gives a data column's value, or fails at one that the format cannot hold. */
  String data(String value, DataType type, String column, boolean isOnlyColumn) {
    refuseType(type, column);
    String checked =
        NestedValues.rewrite(
            value, type, type, column, (part, kind, same, name) -> guard(part, name, limits(kind)));
    if (format.equals("xml")) {
      return guard(checked, column, TextLimits.xmlShapes(type));
    }
    if (format.equals(Formats.HIVE_CSV)) {
      return guard(
          checked,
          column,
          List.of(new Limit("%1$s IS NULL", "Hive's CSV files have no null", USE_PARQUET)));
    }
    boolean blankLine =
        format.equals("text")
            || (format.equals("csv")
                && isOnlyColumn
                && writing.getOrDefault("nullValue", "").isEmpty());
    return !blankLine
        ? checked
        : Refusals.unless(
            value + " IS NULL",
            Refusals.raise(
                "column `" + column + "` holds ",
                value,
                ", which would be a blank line in a file of one column, and not read back.\n  Add a column, or use Parquet."
                    + (format.equals("csv")
                        ? " Or write and read with option(\"nullValue\", \"NA\")."
                        : "")),
            checked);
  }

  private TextLimits text() {
    return new TextLimits(format, writing, reading, isTable, server);
  }

  private void refuseType(DataType type, String column) {
    if (format.equals("orc") && (column.contains("`") || hasBacktickedField(type))) {
      throw new IllegalArgumentException(
          "column `%s` has a backtick in a name, at which Spark cuts the names of ORC files.\n  Rename it, or use Parquet."
              .formatted(column));
    }
    boolean lost =
        switch (format) {
          case "csv" -> type == Simple.BINARY || type == Simple.NULL;
          case "json" ->
              Types.contains(
                  type, part -> part instanceof DataType.MapOf map && map.key() != Simple.STRING);
          case "xml" ->
              Types.contains(
                  type,
                  part ->
                      part instanceof DataType.ArrayOf array
                          && array.element() instanceof DataType.ArrayOf);
          case "delta", "iceberg" -> Types.contains(type, part -> part == Simple.NULL);
          default -> false;
        };
    if (lost) {
      throw new IllegalArgumentException(
          "column `%s` is of type %s, which %s cannot hold.\n  Cast it, or drop it."
              .formatted(column, type, format));
    }
  }

  private static boolean hasBacktickedField(DataType type) {
    return Types.contains(
        type,
        part ->
            part instanceof DataType.Struct struct
                && String.join("", struct.schema().names()).contains("`"));
  }

  private List<Limit> limits(DataType type) {
    List<Limit> limits = new ArrayList<>();
    if (List.of("csv", "json", "xml").contains(format)) {
      limits.addAll(text().of(type));
    }
    if (type == Simple.STRING
        && List.of("text", Formats.HIVE_TEXT, Formats.HIVE_CSV).contains(format)) {
      limits.add(TextLimits.lineBreak(USE_PARQUET));
    }
    if (format.equals(Formats.HIVE_TEXT) && type != Simple.BINARY) {
      limits.add(hiveDelimiters());
    }
    if (format.equals(Formats.HIVE_CSV) && type == Simple.STRING) {
      limits.add(
          new Limit(
              "contains(%1$s, "
                  + SqlFragments.string(reading.getOrDefault("escapeChar", "\\"))
                  + ")",
              "Hive's CSV reader drops its escape character",
              USE_PARQUET));
    }
    if (format.equals("orc") && type == Simple.TIMESTAMP) {
      limits.add(
          new Limit(
              "unix_micros(%1$s) BETWEEN -999999 AND -1",
              "ORC moves the last second of 1969 into 1970", USE_PARQUET));
    }
    if (format.equals("orc") && (type == Simple.DOUBLE || type == Simple.FLOAT)) {
      limits.add(
          new Limit(
              NEGATIVE_ZERO,
              "ORC's reader gives a run of zeros the sign of its first",
              "Add 0 to the column, as with plus(0), which makes it 0.0. Or use Parquet."));
    }
    if (List.of("orc", Formats.HIVE_TEXT).contains(format)
        && (type == Simple.DATE || type == Simple.TIMESTAMP)) {
      limits.add(
          new Limit(
              type == Simple.DATE
                  ? "%1$s BETWEEN DATE'1582-10-05' AND DATE'1582-10-14'"
                  : "CAST(%1$s AS DATE) BETWEEN DATE'1582-10-04' AND DATE'1582-10-15'",
              "this format's calendar lacks ten days of October 1582",
              USE_PARQUET));
    }
    return limits;
  }

  /** Nested values are cut at the first control characters, unless the table names others. */
  private Limit hiveDelimiters() {
    StringBuilder characters = new StringBuilder("\\x01-\\x08");
    for (String option :
        List.of("field.delim", "colelction.delim", "collection.delim", "mapkey.delim")) {
      reading
          .getOrDefault(option, "")
          .codePoints()
          .forEach(c -> characters.append("\\x{%x}".formatted(c)));
    }
    return new Limit(
        "regexp_like(CAST(%%1$s AS STRING), %s) OR CAST(%%1$s AS STRING) = %s"
            .formatted(
                SqlFragments.string("[" + characters + "]"),
                SqlFragments.string(reading.getOrDefault("serialization.null.format", "\\N"))),
        "Hive's text files have no way to quote a delimiter or their null",
        USE_PARQUET);
  }

  /** As {@link #data}, for a column whose values become the names of folders. */
  String partition(String value, DataType type, String column) {
    if (format.equals("iceberg")) {
      return value;
    }
    if (type == Simple.BINARY || type == Simple.NULL) {
      throw new IllegalArgumentException(
          "the partition column `%s` is of type %s, which a folder's name cannot hold.\n  Partition by another column."
              .formatted(column, type));
    }
    boolean listed = !format.equals("delta");
    if (listed && column.startsWith(".")) {
      throw new IllegalArgumentException(
          "the partition column `%s` begins with a dot, and Spark reads no folder that does.\n  Rename it."
              .formatted(column));
    }
    List<Limit> limits = new ArrayList<>();
    String fix = "Replace such values, or partition by another column.";
    if (type == Simple.STRING && listed) {
      limits.add(
          new Limit("endswith(%1$s, '._COPYING_')", "Spark reads no folder with that ending", fix));
    }
    if (type == Simple.STRING && List.of(Formats.HIVE_TEXT, Formats.HIVE_CSV).contains(format)) {
      limits.add(
          new Limit("%1$s IS NULL", "Hive would read this partition's name back as text", fix));
    }
    if (type == Simple.STRING) {
      limits.add(text().notUtf8());
      limits.add(
          new Limit(
              "%1$s IN ('', '__HIVE_DEFAULT_PARTITION__')",
              "as a partition value it would be read back as null", fix));
    }
    if (type == Simple.STRING && !typedPartitions) {
      limits.add(
          new Limit(
              SqlFragments.isOtherSpellingOfNumber("%1$s"),
              "as a folder's name it would be read back as another spelling of the number",
              WRITE_TABLE));
      limits.add(
          new Limit(
              "regexp_like(%%1$s, %s)"
                  .formatted(
                      SqlFragments.string(
                          "^(\\d{4}-\\d\\d-\\d\\d )?\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?$")),
              "as a folder's name it would be read back as a time",
              WRITE_TABLE));
    }
    if (type instanceof DataType.Decimal decimal && decimal.scale() > 0 && !typedPartitions) {
      limits.add(
          new Limit(
              "NOT %1$s <=> " + SqlFragments.tryCast("CAST(%1$s AS DOUBLE)", type),
              "as a folder's name it would be read back as the nearest double",
              WRITE_TABLE));
    }
    if (type == Simple.DOUBLE || type == Simple.FLOAT) {
      limits.add(new Limit(NEGATIVE_ZERO, "its rows would share the partition of 0.0", fix));
    }
    if (type == Simple.TIMESTAMP) {
      limits.add(
          new Limit(
              "to_utc_timestamp(from_utc_timestamp(%%1$s, %1$s), %1$s) <> %%1$s"
                  .formatted(SqlFragments.string(zone)),
              "the clock shows that time twice in "
                  + zone
                  + ", and a partition's name has no offset",
              "Partition by a date, or set spark.sql.session.timeZone to UTC."));
    }
    return guard(value, column, limits);
  }

  private static String guard(String value, String column, List<Limit> limits) {
    String checked = value;
    for (Limit limit : limits) {
      checked =
          Refusals.unless(
              limit.condition().formatted(value),
              Refusals.raise(
                  "column `" + column + "` holds \"",
                  value,
                  "\", which cannot be stored: " + limit.reason() + ".\n  " + limit.fix()),
              checked);
    }
    return checked;
  }
}
