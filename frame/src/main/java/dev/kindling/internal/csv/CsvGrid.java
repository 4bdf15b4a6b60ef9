package dev.kindling.internal.csv;

import dev.kindling.internal.csv.CsvLines.Line;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** The header and the rows of a CSV file, found among its titles, blank rows and padding. */
public final class CsvGrid {
  private static final String DELIMITERS = "\t;,|";
  private static final int SAMPLE = 200;

  final char delimiter;
  final List<String> names = new ArrayList<>();
  final List<Line> rows;

  /** Whether a space follows every delimiter, as the header shows. */
  final boolean padded;

  private CsvGrid(char delimiter, Line header, List<Line> rows) {
    this.delimiter = delimiter;
    this.rows = rows;
    this.padded = header.cells().stream().skip(1).allMatch(cell -> cell.startsWith(" "));
    if (header.filledWidth() - header.filledCount() > 1
        && !rows.isEmpty()
        && rows.get(0).filledCount() >= header.filledWidth()
        && rows.get(0).isAllText()) {
      throw new IllegalArgumentException(
          "line "
              + header.number()
              + " names only some columns, and line "
              + rows.get(0).number()
              + " looks like a second header. Name every column, or skip the lines above the real header (skipLines, --skip-lines).");
    }
    int width =
        Math.max(header.filledWidth(), rows.stream().mapToInt(Line::filledWidth).max().orElse(0));
    for (Line row : rows) {
      if (row.filledWidth() > header.cells().size() || row.cells().size() < header.filledWidth()) {
        throw new IllegalArgumentException(
            "line "
                + row.number()
                + " has "
                + row.cells().size()
                + " cells, but the header on line "
                + header.number()
                + " has "
                + header.cells().size()
                + ". Quote cells that hold the delimiter, remove notes below the table, or skip lines above the header (skipLines, --skip-lines).");
      }
    }
    for (int i = 0; i < width; i++) {
      String name = CsvValues.trim(header.cells().get(i));
      if (names.contains(name)) {
        throw new IllegalArgumentException(
            "the header on line "
                + header.number()
                + " has the name `"
                + name
                + "` twice. The first row must name the columns.");
      }
      names.add(name.isEmpty() ? "_c" + i : name);
    }
    if (names.stream().allMatch(name -> CsvValues.number(name, '.') != null)
        && names.stream().anyMatch(name -> name.contains("."))) {
      throw new IllegalArgumentException(
          "line "
              + header.number()
              + " holds only numbers, where the header should be. The first row must name the columns.");
    }
  }

  public static CsvGrid read(byte[] bytes, CsvSettings given) {
    CsvSettings settings = given.copy();
    List<Line> first = CsvLines.sample(bytes, '\0', settings, 1);
    if (!first.isEmpty() && first.get(0).cells().get(0).matches("sep=.")) {
      // Excel's hint.
      settings.delimiter =
          Objects.requireNonNullElse(settings.delimiter, first.get(0).cells().get(0).charAt(4));
      settings.skipLines = Objects.requireNonNullElse(settings.skipLines, 0) + 1;
    }
    char delimiter =
        settings.delimiter != null ? settings.delimiter : findDelimiter(bytes, settings);
    List<Line> lines = CsvLines.read(bytes, delimiter, settings, Long.MAX_VALUE);
    lines.forEach(line -> requireText(line, settings));
    // Quotes round nothing are an empty text, unless the file puts them round everything.
    boolean quotesTell =
        lines.stream()
            .anyMatch(
                line ->
                    line.filledWidth() > 0 && line.quoted().cardinality() < line.cells().size());
    List<Line> filled =
        lines.stream()
            .filter(line -> line.filledWidth() > 0 || (quotesTell && !line.quoted().isEmpty()))
            .dropWhile(line -> line.filledWidth() == 0)
            .toList();
    if (filled.isEmpty()) {
      throw new IllegalArgumentException("the file is empty. It needs at least a header.");
    }
    int header = given.skipLines != null ? 0 : findHeader(filled, settings);
    Line names = filled.get(header);
    if (names.cells().size() > 1) {
      long empty =
          lines.stream()
                  .filter(line -> line.number() > names.number() && line.cells().size() > 1)
                  .count()
              - filled.stream()
                  .filter(line -> line.number() > names.number() && line.cells().size() > 1)
                  .count();
      if (empty > 0) {
        settings.notes.accept("Rows with nothing but delimiters are skipped: " + empty + ".");
      }
      return new CsvGrid(delimiter, names, filled.subList(header + 1, filled.size()));
    }
    // In a file of one column, an empty line is how a null is written.
    return new CsvGrid(
        delimiter,
        names,
        lines.stream()
            .filter(
                line ->
                    line.number() > names.number()
                        && line.number() <= filled.get(filled.size() - 1).number())
            .toList());
  }

  private static void requireText(Line line, CsvSettings settings) {
    if (line.cells().stream()
        .anyMatch(
            cell ->
                cell.indexOf('\0') >= 0
                    || (settings.charset == null && cell.indexOf('\uFFFD') >= 0))) {
      throw new IllegalArgumentException(
          "line "
              + line.number()
              + " is not UTF-8 text. Save the file as CSV UTF-8, or name its encoding, such as windows-1252 (charset, --charset).");
    }
  }

  /**
   * The delimiter that gives most records one width above 1. Of equals, a comma is the least
   * telling.
   */
  private static char findDelimiter(byte[] bytes, CsvSettings settings) {
    char best = ',';
    long bestScore = 0;
    for (int i = 0; i < DELIMITERS.length(); i++) {
      List<Line> sample =
          CsvLines.sample(bytes, DELIMITERS.charAt(i), settings, SAMPLE).stream()
              .filter(line -> line.filledWidth() > 0)
              .toList();
      int width = usualWidth(sample);
      long agreeing = sample.stream().filter(line -> line.cells().size() == width).count();
      boolean inHeader = !sample.isEmpty() && sample.get(0).cells().size() == width;
      // Text in one column may hold any of these, so only a header or a real table speaks for one.
      long score =
          width > 1 && (inHeader || width > 2) ? agreeing * (CsvLines.MAX_COLUMNS + 1) + width : 0;
      if (score > bestScore) {
        best = DELIMITERS.charAt(i);
        bestScore = score;
      }
    }
    return best;
  }

  private static int usualWidth(List<Line> lines) {
    return lines.stream()
        .limit(SAMPLE)
        .collect(Collectors.groupingBy(line -> line.cells().size(), Collectors.counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
        .map(Map.Entry::getKey)
        .orElse(1);
  }

  /**
   * Rows of one cell above a full row of names are a title, if the table is wide enough to tell.
   */
  private static int findHeader(List<Line> filled, CsvSettings settings) {
    int width = usualWidth(filled);
    int header = 0;
    while (width > 1
        && header < filled.size() - 1
        && (filled.get(header).filledWidth() == 1
            || filled.get(header).cells().size() < (width + 1) / 2)) {
      header++;
    }
    Line names = filled.get(header);
    if (header == 0 || filled.stream().allMatch(line -> line.filledWidth() == 1)) {
      return 0;
    }
    boolean setApart = names.number() > filled.get(header - 1).number() + 1;
    boolean named = names.filledCount() == names.filledWidth() && names.isAllText();
    if (!named || (names.filledWidth() < 3 && !setApart)) {
      throw new IllegalArgumentException(
          "line "
              + filled.get(0).number()
              + " has fewer cells than line "
              + names.number()
              + ", and may be a title or the header. Say how many lines come before the header (skipLines, --skip-lines), or which delimiter the file has (delimiter, --delimiter).");
    }
    settings.notes.accept(
        "The header is on line " + names.number() + "; what stands above it is taken for a title.");
    return header;
  }
}
