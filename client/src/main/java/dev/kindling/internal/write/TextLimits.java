package dev.kindling.internal.write;

import com.google.common.base.Ascii;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.internal.plan.Identifiers;
import dev.kindling.internal.plan.ServerFeatures;
import dev.kindling.internal.wire.SqlFragments;
import dev.kindling.internal.write.FormatLimits.Limit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The part of {@link FormatLimits} that is about Spark's CSV, JSON and XML. */
record TextLimits(
    String format,
    Map<String, String> writing,
    Map<String, String> reading,
    boolean isTable,
    ServerFeatures server) {
  /** For each type of time, the option that has its pattern, and the function that reads it. */
  private static final Map<DataType, List<String>> TIME_OPTIONS =
      Map.of(
          Simple.DATE, List.of("dateFormat", "to_date"),
          Simple.TIMESTAMP, List.of("timestampFormat", "to_timestamp_ltz"),
          Simple.TIMESTAMP_NTZ, List.of("timestampNTZFormat", "to_timestamp_ntz"));

  /** What Spark writes where Kindling could give it no pattern. */
  private static final Map<DataType, String> MILLISECONDS =
      Map.of(
          Simple.TIMESTAMP, "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
          Simple.TIMESTAMP_NTZ, "yyyy-MM-dd'T'HH:mm:ss.SSS");

  List<Limit> of(DataType type) {
    List<Limit> limits = new ArrayList<>();
    if (type == Simple.STRING) {
      limits.add(notUtf8());
      String charset = writing.getOrDefault("encoding", writing.getOrDefault("charset", "UTF-8"));
      if (!charset.matches("(?i)UTF-?(8|16|32).*")) {
        limits.add(
            new Limit(
                "decode(encode(%%1$s, %1$s), %1$s) <> %%1$s"
                    .formatted(SqlFragments.string(charset)),
                charset + " lacks one of its characters",
                "Use UTF-8."));
      }
      if (format.equals("csv")) {
        csvText(limits);
      } else if (format.equals("xml")) {
        xmlText(limits);
      }
    } else if (!format.equals("json") && !writing.getOrDefault("nullValue", "").isEmpty()) {
      limits.add(readAsNull("CAST(%1$s AS STRING)", writing.getOrDefault("nullValue", "")));
    }
    List<String> timeOption = TIME_OPTIONS.get(type);
    String pattern =
        timeOption == null || !isTable
            ? null
            : writing.getOrDefault(timeOption.get(0), MILLISECONDS.get(type));
    if (timeOption != null && pattern != null && !pattern.contains(".SSSSSS")) {
      limits.add(
          new Limit(
              "%1$s(date_format(%%1$s, %2$s), %2$s) <> %%1$s"
                  .formatted(timeOption.get(1), SqlFragments.string(pattern)),
              "the table's " + timeOption.get(0) + " leaves part of it out",
              "Truncate it first, or use Parquet."));
    }
    return limits;
  }

  private void csvText(List<Limit> limits) {
    limits.add(readAsNull("%1$s", reading.getOrDefault("nullValue", "")));
    String sep = writing.getOrDefault("sep", writing.getOrDefault("delimiter", ","));
    if (sep.length() > 1
        && !sep.startsWith("\\")
        && !Boolean.parseBoolean(writing.get("quoteAll"))) {
      limits.add(
          new Limit(
              "instr(%1$s || SEP, SEP) <= length(%1$s) AND NOT contains(%1$s, SEP)"
                  .replace("SEP", SqlFragments.string(sep)),
              "its end would be read as the start of the separator",
              "Add option(\"quoteAll\", true), or choose another separator."));
    }
    if (!writing.containsKey("ignoreLeadingWhiteSpace")
        || !writing.containsKey("ignoreTrailingWhiteSpace")) {
      limits.add(
          outerSpace(
              "Spark trims it as it writes this table",
              "Make the table with ignoreLeadingWhiteSpace and ignoreTrailingWhiteSpace false, or use Parquet."));
    }
    if (!Boolean.parseBoolean(reading.get("multiLine"))) {
      limits.add(lineBreak("Make the table with the option multiLine, or use Parquet."));
    }
  }

  private Limit readAsNull(String text, String missing) {
    return new Limit(
        text + " = " + SqlFragments.string(missing),
        "this " + Ascii.toUpperCase(format) + " would read it back as null",
        "Choose another option(\"nullValue\", ...), or use Parquet.");
  }

  Limit notUtf8() {
    return new Limit(
        SqlFragments.isNotUtf8("%1$s", server),
        "its bytes are not UTF-8",
        "Decode it with its own charset, or use Parquet.");
  }

  static Limit lineBreak(String fix) {
    return new Limit(
        "contains(%1$s, chr(10)) OR contains(%1$s, chr(13))",
        "its line break would end the row", fix);
  }

  private void xmlText(List<Limit> limits) {
    if (writing.containsKey("nullValue")) {
      limits.add(readAsNull("%1$s", writing.get("nullValue")));
    }
    if (!"false".equalsIgnoreCase(reading.get("ignoreSurroundingSpaces"))) {
      limits.add(
          outerSpace(
              "XML's reader trims it",
              "Write and read with option(\"ignoreSurroundingSpaces\", false), or use Parquet."));
    }
  }

  private static Limit outerSpace(String reason, String fix) {
    return new Limit(
        "regexp_like(%1$s, " + SqlFragments.string("\\A[\\x00- ]|[\\x00- ]\\z") + ")", reason, fix);
  }

  /** XML has an element for each item of an array or map, and none for a null. */
  static List<Limit> xmlShapes(DataType type) {
    String gap = hasGap("%1$s", type, 0);
    return gap.isEmpty()
        ? List.of()
        : List.of(
            new Limit(
                gap,
                "XML has no empty array or map, no null in one, and no key that begins with _",
                "Replace or filter those first, or use Parquet."));
  }

  /** A condition, or nothing for a type that has no array or map. */
  private static String hasGap(String value, DataType type, int depth) {
    List<String> gaps = new ArrayList<>();
    if (type instanceof DataType.ArrayOf array) {
      String item = "x" + depth;
      String inner = hasGap(item, array.element(), depth + 1);
      gaps.add(
          "size(%1$s) = 0 OR exists(%1$s, %2$s -> %2$s IS NULL%3$s)"
              .formatted(value, item, inner.isEmpty() ? "" : " OR " + inner));
    } else if (type instanceof DataType.MapOf map) {
      gaps.add(hasGap("map_values(" + value + ")", new DataType.ArrayOf(map.value()), depth));
      gaps.add("exists(map_keys(%s), k -> startswith(CAST(k AS STRING), '_'))".formatted(value));
    } else if (type instanceof DataType.Struct struct) {
      for (Field field : struct.schema().fields()) {
        String name = Identifiers.inSql(field.name()).replace("%", "%%");
        gaps.add(hasGap("(" + value + ")." + name, field.type(), depth));
      }
    }
    gaps.removeIf(String::isEmpty);
    return String.join(" OR ", gaps);
  }
}
