package dev.kindling.internal.read;

import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Row;
import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.Action.SqlColumn;
import dev.kindling.internal.util.Names;
import dev.kindling.internal.util.ValueText;
import dev.kindling.internal.wire.SqlFragments;
import dev.kindling.internal.wire.SqlRelation;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Looks at the lines of CSV files, once and in parallel, for what Spark's parser passes over in
 * silence: a quote that is never closed, blank rows, mixed line endings, bytes that are not UTF-8,
 * and R's {@code NA}.
 */
final class CsvSurvey {
  /**
   * How the files are to be read.
   *
   * @param options what the parser must be told
   * @param naIsNull the text columns in which {@code NA} is a missing value
   */
  record Findings(Map<String, String> options, Set<String> naIsNull) {}

  private static final String LINE = "line";

  private final FileReads.Files files;
  private final Map<String, String> options;
  private final List<Field> columns;
  private final CsvDialect dialect;
  private final Charset charset;
  private final boolean hasHeader;

  private CsvSurvey(FileReads.Files files, Map<String, String> options, List<Field> columns) {
    this.files = files;
    this.options = options;
    this.columns = columns;
    this.dialect = CsvDialect.of(options);
    this.charset =
        Charset.forName(options.getOrDefault("encoding", options.getOrDefault("charset", "UTF-8")));
    this.hasHeader = Boolean.parseBoolean(options.get("header"));
  }

  static Findings of(
      FileReads.Files files,
      Map<String, String> options,
      List<Field> columns,
      List<String> partitions,
      boolean declared) {
    CsvSurvey survey = new CsvSurvey(files, options, columns);
    boolean linesAreBytes = Arrays.equals("\n".getBytes(survey.charset), new byte[] {'\n'});
    boolean unnamed = survey.hasHeader && !columns.isEmpty() && columns.get(0).name().equals("_c0");
    return linesAreBytes && (survey.spansLines() || unnamed)
        ? survey.run(partitions, declared)
        : new Findings(Map.of(), Set.of());
  }

  private boolean spansLines() {
    return Boolean.parseBoolean(options.get("multiLine"));
  }

  /**
   * Each line that is no comment, with its file, the block of it that one task read, and its order.
   */
  private SqlRelation lines() {
    Map<String, String> text =
        FormatOptions.merged(
            Map.of("lineSep", "\n"), FormatOptions.without(files.given(), "encoding"));
    String comment = options.getOrDefault("comment", "");
    return SqlRelation.read(
            "text", Schema.of(new Field("__kindling_line", Simple.STRING)), text, files.paths())
        .select(
            List.of(
                new SqlColumn(LINE, "__kindling_line"),
                new SqlColumn("file", "_metadata.file_path"),
                new SqlColumn("block", "_metadata.file_block_start"),
                new SqlColumn("place", "monotonically_increasing_id()")))
        .where(
            comment.isEmpty()
                ? "true"
                : "NOT startswith(line, " + SqlFragments.string(comment) + ")");
  }

  private Findings run(List<String> partitions, boolean declared) {
    String quote = SqlFragments.string(dialect.quote());
    String bare = dialect.withoutEscapedQuotes(LINE);
    String hasQuote = "contains(line, %1$s) AND contains(%2$s, %1$s)".formatted(quote, bare);
    String odd = "contains(line, %s) AND %s".formatted(quote, dialect.opensOrClosesACell(LINE));
    String opens = odd + " AND " + dialect.surelyOpensACell(LINE);
    String blank = "line IN ('', chr(13))";
    String endsInReturn = "endswith(line, chr(13))";
    String notUtf8 =
        charset.equals(StandardCharsets.UTF_8)
            ? SqlFragments.isNotUtf8(LINE, files.session().features())
            : "false";
    List<SqlColumn> facts =
        List.of(
            new SqlColumn("first", "CAST(min_by(line, IF(" + blank + ", NULL, place)) AS BINARY)"),
            new SqlColumn(
                "lastQuoted", "CAST(max_by(line, IF(" + hasQuote + ", place, NULL)) AS BINARY)"),
            new SqlColumn("odd", "count_if(" + odd + ")"),
            new SqlColumn("opens", "count_if(" + opens + ")"),
            new SqlColumn("lines", "count(1)"),
            new SqlColumn("blank", "count_if(" + blank + ")"),
            new SqlColumn("returns", "count_if(" + endsInReturn + ")"),
            new SqlColumn("lastReturns", "max_by(" + endsInReturn + ", place)"),
            new SqlColumn(
                "quotedNa", "count_if(contains(line, " + SqlFragments.string(quotedNa()) + "))"),
            new SqlColumn("na", "count_if(contains(line, 'NA'))"),
            // Besides the answer, a set makes Spark aggregate in a hash table, and not by sorting.
            new SqlColumn("notUtf8", "collect_set(IF(" + notUtf8 + ", true, NULL))"));
    Map<String, List<Row>> blocks = new LinkedHashMap<>();
    files
        .session()
        .collect(lines().groupBy(List.of("file", "block"), facts).select(summary(facts)).plan())
        .rows()
        .stream()
        .sorted(Comparator.comparingLong(row -> row.getLong("block")))
        .forEach(
            row ->
                blocks
                    .computeIfAbsent(String.valueOf(row.get("file")), file -> new ArrayList<>())
                    .add(row));

    Map<String, String> needed = new HashMap<>();
    FileLines fromR = null;
    boolean fromOthers = false;
    boolean allCrLf = true;
    boolean quotedNa = false;
    boolean cellsSpanLines =
        blocks.values().stream().flatMap(List::stream).anyMatch(block -> block.getLong("odd") > 0);
    List<String> expected = declared ? columns.stream().map(Field::name).toList() : null;
    for (var entry : blocks.entrySet()) {
      FileLines file = new FileLines(FileReads.decoded(entry.getKey()), entry.getValue());
      String first = file.first();
      if (first == null) {
        continue;
      }
      check(file, first);
      allCrLf &= first.endsWith("\r");
      if (mixesLineEndings(file, first)) {
        if (cellsSpanLines) {
          throw file.fault(
              "its lines end in LF and in CRLF, which Spark cannot read where cells span lines.\n  Save it with one kind of line ending.");
        }
        // Read a line at a time, a file may have any endings.
        needed.put("multiLine", "false");
      }
      quotedNa |= file.sum("quotedNa") > 0;
      // With a line break in a name, the first line is not the whole header.
      boolean whole = first.chars().filter(c -> c == dialect.quote().charAt(0)).count() % 2 == 0;
      List<String> header = dialect.cells(first.replaceFirst("(?s)\r.*", ""));
      if (file.sum("na") > 0 && hasHeader && !files.given().containsKey("nullValue")) {
        boolean quotesAllText = dialect.quotesAllText(header);
        fromR = quotesAllText ? file : fromR;
        fromOthers |= !quotesAllText;
      }
      if (hasHeader && whole && !Boolean.parseBoolean(options.get("enforceSchema"))) {
        // Rows that were read from a column with no name are appended under the one that it got.
        List<String> names =
            IntStream.range(0, header.size())
                .mapToObj(i -> dialect.name(header.get(i)).replaceFirst("^_c" + i + "$", ""))
                .toList();
        for (String name : names) {
          if (partitions.stream().anyMatch(name::equalsIgnoreCase)) {
            throw file.fault(
                "its column `%s` is in the name of a folder too, and Spark cannot read both.\n  To take the file's, add option(\"recursiveFileLookup\", true)."
                    .formatted(name));
          }
        }
        expected = expected == null ? names : expected;
        requireHeader(file, names, expected, declared);
        // Spark's own check of the header fails on the names that it makes up for these.
        if (names.contains("") || new HashSet<>(names).size() < names.size()) {
          needed.put("enforceSchema", "true");
        }
      }
    }
    if (fromR != null && fromOthers) {
      throw fromR.fault(
          "it quotes all text, so a bare NA in it is missing, but in other files NA is text.\n  Read the two kinds apart, or choose with option(\"nullValue\", ...).");
    }
    if (cellsSpanLines && allCrLf && spansLines() && !files.given().containsKey("lineSep")) {
      // Told the separator, Spark 4 leaves the line breaks inside quotes as they are.
      needed.put("lineSep", "\r\n");
    }
    return new Findings(needed, fromR != null ? columnsWithBareNa(quotedNa) : Set.of());
  }

  private List<SqlColumn> summary(List<SqlColumn> facts) {
    List<SqlColumn> all =
        new ArrayList<>(List.of(new SqlColumn("file", "file"), new SqlColumn("block", "block")));
    for (SqlColumn fact : facts) {
      String name = Names.backticked(fact.name());
      all.add(
          new SqlColumn(
              fact.name(),
              switch (fact.name()) {
                case "lastQuoted" ->
                    "CAST("
                        + dialect.withoutEscapedQuotes("CAST(lastQuoted AS STRING)")
                        + " AS BINARY)";
                case "notUtf8" -> "CAST(size(notUtf8) AS BIGINT)";
                default -> name;
              }));
    }
    return all;
  }

  /** What the blocks of one file, in their order, add up to. */
  private final class FileLines {
    final String path;
    private final List<Row> blocks;

    FileLines(String path, List<Row> blocks) {
      this.path = path;
      this.blocks = blocks;
    }

    long sum(String count) {
      return blocks.stream().mapToLong(block -> block.getLong(count)).sum();
    }

    private List<String> texts(String fact) {
      return blocks.stream()
          .map(block -> (byte[]) block.get(fact))
          .filter(Objects::nonNull)
          .map(bytes -> new String(bytes, charset))
          .toList();
    }

    @Nullable String first() {
      return texts("first").stream().findFirst().orElse(null);
    }

    @Nullable String lastQuoted() {
      return texts("lastQuoted").stream().reduce((earlier, later) -> later).orElse(null);
    }

    boolean lastEndsInReturn() {
      return blocks.get(blocks.size() - 1).getBoolean("lastReturns");
    }

    IllegalArgumentException fault(String problem) {
      return new IllegalArgumentException(path + ": " + problem);
    }
  }

  private void check(FileLines file, String first) {
    if (first.strip().matches("sep=.")) {
      throw file.fault(
          "it begins with Excel's line "
              + first.strip()
              + ", which Spark would take for the header.\n  Remove that line, and give option(\"sep\", ...).");
    }
    if (file.sum("notUtf8") > 0) {
      throw file.fault(
          "it is not UTF-8 text.\n  Name its encoding, as in option(\"encoding\", \"ISO-8859-1\").");
    }
    String quoted = file.lastQuoted();
    boolean atEnd = quoted != null && dialect.endsInOpenQuote(quoted, file.sum("odd") % 2 == 1);
    if (spansLines() && (atEnd || 2 * file.sum("opens") > file.sum("odd"))) {
      throw file.fault(
          "a quote is never closed, so the rows after it would be one cell.%s\n  Close it or, if quotes mean nothing in this file, use option(\"quote\", \"\")."
              .formatted(
                  atEnd && quoted != null ? "\n  line: " + ValueText.brief(quoted.strip()) : ""));
    }
    if (spansLines() && columns.size() == 1 && file.sum("blank") > 0 && file.sum("odd") == 0) {
      throw file.fault(
          "it has one column and blank lines, which may be null rows, and Spark would drop them.\n  To drop them, use option(\"multiLine\", false); to keep every line, read it with load(\"text\", path).");
    }
  }

  /** The parser takes the first line's ending for all. Inside quotes, any ending is data. */
  private boolean mixesLineEndings(FileLines file, String first) {
    if (!spansLines() || files.given().containsKey("lineSep")) {
      return false;
    }
    if (file.sum("odd") > 0) {
      return !first.contains("\r") && file.lastEndsInReturn();
    }
    long ended = file.sum("lines") - (file.lastEndsInReturn() ? 0 : 1);
    return file.sum("returns") > 0 && file.sum("returns") < ended;
  }

  private static void requireHeader(
      FileLines file, List<String> names, List<String> expected, boolean declared) {
    boolean same = names.size() == expected.size();
    for (int i = 0; same && i < names.size(); i++) {
      same =
          names.get(i).equalsIgnoreCase(expected.get(i).strip())
              || (declared && names.get(i).isEmpty());
    }
    if (!same) {
      throw file.fault(
          "its header differs from %s.\n  header: %s\n  expected: %s\n  To go by position, use option(\"enforceSchema\", true)."
              .formatted(
                  declared ? "the schema" : "that of the other files",
                  Names.list(names),
                  Names.list(expected)));
    }
  }

  private String quotedNa() {
    return dialect.quote() + "NA" + dialect.quote();
  }

  /** R quotes text and leaves a missing value bare, but Spark does not tell which a cell was. */
  private Set<String> columnsWithBareNa(boolean someAreQuoted) {
    Set<Integer> quoted = new HashSet<>();
    Set<Integer> bare = new HashSet<>();
    if (someAreQuoted) {
      findNa(quoted, bare);
    }
    Set<String> names = new HashSet<>();
    for (int i = 0; i < columns.size(); i++) {
      boolean isText = quoted.contains(i) || quoted.contains(-1);
      if (!isText) {
        names.add(columns.get(i).name());
      } else if (columns.get(i).type() == Simple.STRING
          && (bare.contains(i) || bare.contains(-1))) {
        throw new IllegalArgumentException(
            "column `%s` may have both the text \"NA\" and R's missing NA, which Spark cannot tell apart.\n  Write the file with na = \"\", or choose: option(\"nullValue\", \"NA\") makes both null, and option(\"nullValue\", \"\") keeps both as text."
                .formatted(columns.get(i).name()));
      }
    }
    return names;
  }

  /** Finds the positions of each kind of NA. In a row that spans lines, the position is -1. */
  private void findNa(Set<Integer> quoted, Set<Integer> bare) {
    String quote = Pattern.quote(dialect.quote());
    String marked =
        "replace(%s, %s, chr(1))"
            .formatted(
                dialect.withoutEscapedQuotes("trim(chr(13) FROM line)"),
                SqlFragments.string(quotedNa()));
    String cells =
        "split(regexp_replace(%s, %s, 'x'), %s)"
            .formatted(
                marked,
                SqlFragments.string(quote + ".*?" + quote),
                SqlFragments.string(Pattern.quote(dialect.delimiter())));
    String found =
        "explode(filter(transform(%s, (cell, i) -> struct(cell, IF(size(%1$s) = %d, i, -1) AS position)), x -> x.cell IN ('NA', chr(1))))"
            .formatted(cells, columns.size());
    SqlRelation kinds =
        lines()
            .where("contains(line, 'NA')")
            .select(List.of(new SqlColumn("na", found)))
            .groupBy(List.of("na.cell", "na.position"), List.of(new SqlColumn("n", "count(1)")));
    for (Row kind : files.session().collect(kinds.plan()).rows()) {
      ("NA".equals(kind.get(0)) ? bare : quoted)
          .add(((Number) Objects.requireNonNull(kind.get(1))).intValue());
    }
  }
}
