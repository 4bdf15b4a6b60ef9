package dev.kindling.internal.read;

import dev.kindling.QueryException;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.Action.SqlColumn;
import dev.kindling.internal.wire.SqlFragments;
import dev.kindling.internal.wire.SqlRelation;
import dev.kindling.internal.wire.WireTypes;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the columns of JSON files, and refuses those of which Spark would then lose something in
 * silence. That takes a pass over the lines, so it is done only here, where Spark makes one anyway.
 */
final class JsonColumns {
  /** A condition on {@code line}, what it means, and what to do. */
  private record Fault(String condition, String cause, String fix) {}

  private final FileReads.Files files;
  private final String leniency;

  /** With {@code multiLine} a whole file stands for a line. */
  private final boolean wholeFiles;

  private JsonColumns(FileReads.Files files, Map<String, String> options) {
    this.files = files;
    this.wholeFiles = Boolean.parseBoolean(options.get("multiLine"));
    this.leniency =
        options.entrySet().stream()
            .filter(option -> option.getKey().regionMatches(true, 0, "allow", 0, 5))
            .map(
                option ->
                    ", %s, %s"
                        .formatted(
                            SqlFragments.literal(option.getKey()),
                            SqlFragments.literal(option.getValue())))
            .collect(Collectors.joining("", "map('mode', 'PERMISSIVE'", ")"));
  }

  static Schema find(FileReads.Files files, Map<String, String> options) {
    if (isEncoded(options)) {
      return files.describe("json", null, options);
    }
    JsonColumns lines = new JsonColumns(files, options);
    Schema columns;
    try {
      columns = files.describe("json", null, options);
    } catch (QueryException e) {
      if (!lines.wholeFiles && String.valueOf(e.getMessage()).contains("Malformed records")) {
        lines.refuse(List.of(lines.malformed()));
      }
      throw e;
    }
    DataType row = new DataType.Struct(columns);
    List<Fault> faults = new ArrayList<>(List.of(lines.twoValues(), lostField(row)));
    DataType doubles = doublesAsText(row);
    if (doubles != null) {
      faults.add(lines.roundedInteger(doubles));
    }
    lines.refuse(faults);
    return columns;
  }

  /** Of a file with an object on each line, {@code multiLine} would give only the first row. */
  static void requireOneValueInEachWholeFile(FileReads.Files files, Map<String, String> options) {
    JsonColumns texts = new JsonColumns(files, options);
    if (texts.wholeFiles && !isEncoded(options)) {
      texts.refuse(List.of(texts.twoValues()));
    }
  }

  private static boolean isEncoded(Map<String, String> options) {
    return options.containsKey("encoding") || options.containsKey("charset");
  }

  private String firstValue() {
    return "from_json(line, 'array<struct<__kindling:string>>', %s)".formatted(leniency);
  }

  private Fault malformed() {
    return new Fault(
        "line RLIKE %s AND %s IS NULL".formatted(SqlFragments.string("\\S"), firstValue()),
        "a line is not a whole JSON object",
        "Mend it. If objects span several lines, add option(\"multiLine\", true).");
  }

  /** Spark's JacksonParser reads a line's first value and ignores the rest. */
  private Fault twoValues() {
    String mayHaveTwo = "line RLIKE " + SqlFragments.string("[}\\]][\\s,]*[{\\[]");
    // In brackets and followed by a zero, one value makes an array of two.
    String wrapped =
        "concat('[', trim(TRAILING %s FROM line), chr(10), ',0]')"
            .formatted(SqlFragments.string(", \t\r\n"));
    String isOne = "size(from_json(%s, 'array<string>', %s)) <=> 2".formatted(wrapped, leniency);
    return new Fault(
        "IF(%s, NOT (%s) AND %s IS NOT NULL, false)".formatted(mayHaveTwo, isOne, firstValue()),
        (wholeFiles ? "it" : "a line")
            + " holds more than one JSON value, and Spark would read only the first",
        wholeFiles
            ? "If each object has a line of its own, leave multiLine out."
            : "Put each object on a line of its own.");
  }

  /** Spark's inference merges names that differ in case, but its parser then takes only one. */
  private static Fault lostField(DataType row) {
    Set<String> names = new LinkedHashSet<>();
    addNames(row, names);
    // No key that is found holds a quote, which keeps the first list from being empty.
    return new Fault(
        "exists(regexp_extract_all(line, %s), key -> key NOT IN (%s) AND lower(key) IN (%s))"
            .formatted(
                SqlFragments.string("(?<!\\\\)\"([^\"\\\\]*+)\"\\s*+:"),
                literals(Stream.concat(Stream.of("\""), names.stream())),
                literals(
                    Stream.concat(
                        Stream.of(""), names.stream().map(name -> name.toLowerCase(Locale.ROOT))))),
        "a field's name is empty, or differs from another's only in case, and Spark would leave it out",
        "Rename it in the file, or choose the fields with schema(...).");
  }

  private static String literals(Stream<String> texts) {
    return texts.map(SqlFragments::literal).collect(Collectors.joining(", "));
  }

  private static void addNames(DataType type, Set<String> names) {
    if (type instanceof DataType.ArrayOf array) {
      addNames(array.element(), names);
    } else if (type instanceof DataType.Struct struct) {
      for (Field field : struct.schema().fields()) {
        names.add(field.name());
        addNames(field.type(), names);
      }
    }
  }

  /** One fraction makes a field a double, however long its other numbers are. */
  private Fault roundedInteger(DataType doubles) {
    String texts =
        "to_json(from_json(line, %s, %s))"
            .formatted(
                SqlFragments.literal(WireTypes.ddl(new DataType.ArrayOf(doubles))), leniency);
    return new Fault(
        ("IF(line RLIKE %s, exists(regexp_extract_all(%s, %s), n ->"
                + " NOT TRY_CAST(CAST(n AS DOUBLE) AS DECIMAL(38, 0)) <=> CAST(n AS DECIMAL(38, 0))), false)")
            .formatted(
                SqlFragments.string("[:\\[,]\\s*-?\\d{16}"),
                texts,
                SqlFragments.string("\"(-?\\d{16,38})\"(?!:)")),
        "a field has fractions, so Spark takes it for a double, which would round an integer of this line",
        "Declare its type with schema(...).");
  }

  /** Only the doubles of a type, as text; null if it has none. */
  private static @Nullable DataType doublesAsText(DataType type) {
    if (type instanceof DataType.ArrayOf array) {
      DataType element = doublesAsText(array.element());
      return element == null ? null : new DataType.ArrayOf(element);
    }
    if (!(type instanceof DataType.Struct struct)) {
      return type == Simple.DOUBLE ? Simple.STRING : null;
    }
    List<Field> fields = new ArrayList<>();
    for (Field field : struct.schema().fields()) {
      DataType doubles = doublesAsText(field.type());
      if (doubles != null) {
        fields.add(new Field(field.name(), doubles));
      }
    }
    return fields.isEmpty() ? null : new DataType.Struct(Schema.of(fields));
  }

  private void refuse(List<Fault> faults) {
    String which =
        IntStream.range(0, faults.size())
            .mapToObj(i -> " WHEN %s THEN %d".formatted(faults.get(i).condition(), i))
            .collect(Collectors.joining("", "CASE", " END"));
    Schema text = Schema.of(new Field("__kindling_line", Simple.STRING));
    Frame found =
        files
            .session()
            .collect(
                SqlRelation.read(
                        "text",
                        text,
                        FormatOptions.with(files.given(), "wholetext", wholeFiles),
                        files.paths())
                    .select(
                        List.of(
                            new SqlColumn("line", "__kindling_line"),
                            new SqlColumn("file", "_metadata.file_path")))
                    .where(which + " IS NOT NULL")
                    .select(
                        List.of(
                            new SqlColumn("fault", which),
                            new SqlColumn("file", "file"),
                            new SqlColumn("line", SqlFragments.brief("line"))))
                    .limit(1)
                    .plan());
    if (found.rowCount() > 0) {
      Fault fault = faults.get((int) found.longs("fault")[0]);
      throw new IllegalArgumentException(
          "%s: %s: %s\n  %s"
              .formatted(
                  FileReads.decoded(String.valueOf(found.column("file").get(0))),
                  fault.cause(),
                  found.column("line").get(0),
                  fault.fix()));
    }
  }
}
