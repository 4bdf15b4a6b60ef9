package dev.kindling.internal.csv;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The header of a table, found among the titles and blank rows at the top of its file. */
final class CsvHeader {
  static final int SAMPLE = 200;
  private static final long SAMPLE_CHARACTERS = 8 << 20;

  final Line line;

  /** Whether a space follows every delimiter. */
  private final boolean padded;

  private CsvHeader(Line line) {
    this.line = line;
    this.padded =
        !line.isInSheet() && line.cells().stream().skip(1).allMatch(cell -> cell.startsWith(" "));
  }

  static CsvHeader find(Line.Source lines, CsvSettings settings) throws IOException {
    List<Line> filled = sample(lines, SAMPLE);
    if (filled.isEmpty()) {
      throw new IllegalArgumentException("the file is empty. It needs at least a header.");
    }
    filled.forEach(line -> requireText(line, settings));
    int position = settings.skipLines != null ? 0 : afterTitle(filled, settings);
    Line header = filled.get(position);
    if (position + 1 < filled.size()) {
      requireOneHeader(header, filled.get(position + 1));
    }
    List<String> names = header.cells().stream().map(CsvValues::trim).toList();
    if (names.stream().allMatch(name -> CsvValues.number(name, '.') != null)
        && names.stream().anyMatch(name -> name.contains("."))) {
      throw new IllegalArgumentException(
          header.place()
              + " holds only numbers, where the header should be. The first row must name the columns.");
    }
    if (names.stream().allMatch(CsvValues::isNumber)) {
      settings.notes.accept(
          "The header on "
              + header.place()
              + " holds only numbers. If that is a row, add a line of names above it.");
    }
    return new CsvHeader(withRowNames(header, filled.subList(position + 1, filled.size())));
  }

  /** R's write.table quotes its header and its row names, and gives the latter no name. */
  private static Line withRowNames(Line header, List<Line> rows) {
    int width = header.cells().size() + 1;
    if (header.isInSheet()
        || header.hasBareCell()
        || rows.isEmpty()
        || !rows.stream().allMatch(row -> row.cells().size() == width && row.quoted().get(0))
        || rows.stream().noneMatch(row -> row.filledWidth() == width)) {
      return header;
    }
    List<String> names = new ArrayList<>(header.cells());
    names.add(0, "");
    BitSet quoted = new BitSet();
    quoted.set(0, width);
    return new Line(header.number(), names, quoted, null);
  }

  /** The first lines that hold something. */
  static List<Line> sample(Line.Source source, int limit) throws IOException {
    List<Line> filled = new ArrayList<>();
    try (Line.Cursor lines = source.open()) {
      long characters = 0;
      while (filled.size() < limit && (characters < SAMPLE_CHARACTERS || filled.size() < 3)) {
        Line line = lines.next();
        if (line == null) {
          break;
        }
        if (line.filledWidth() > 0) {
          filled.add(line);
          characters += line.cells().stream().mapToLong(cell -> cell.length() + 16).sum();
        }
      }
    }
    return filled;
  }

  static void requireText(Line line, CsvSettings settings) {
    if (line.isInSheet()) {
      return;
    }
    for (String cell : line.cells()) {
      if (cell.indexOf('\0') >= 0 || (settings.charset == null && cell.indexOf('\uFFFD') >= 0)) {
        throw new IllegalArgumentException(
            line.place()
                + " is not UTF-8 text. Save the file as CSV UTF-8, or name its encoding, such as windows-1252 (charset, --charset).");
      }
    }
  }

  static int usualWidth(List<Line> lines) {
    return lines.stream()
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
  private static int afterTitle(List<Line> filled, CsvSettings settings) {
    // A sheet's rows end at their last value, so their usual width says little.
    int width =
        filled.get(0).isInSheet()
            ? filled.stream().mapToInt(Line::filledWidth).max().orElse(1)
            : usualWidth(filled);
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
          filled.get(0).place()
              + " has fewer cells than "
              + names.place()
              + ", and may be a title or the header. Say how many lines come before the header (skipLines, --skip-lines)"
              + (names.isInSheet()
                  ? "."
                  : ", or which delimiter the file has (delimiter, --delimiter)."));
    }
    settings.notes.accept(
        "The header is on " + names.place() + "; what stands above it is taken for a title.");
    return header;
  }

  private static void requireOneHeader(Line header, Line next) {
    int width = Math.max(header.filledWidth(), header.isInSheet() ? next.filledWidth() : 0);
    if (width - header.filledCount() > 1 && next.filledCount() >= width && next.isAllText()) {
      throw new IllegalArgumentException(
          header.place()
              + " names only some columns, and "
              + next.place()
              + " looks like a second header. Name every column, or skip the lines above the real header (skipLines, --skip-lines).");
    }
  }

  /** Refuses a row of a CSV file whose cells cannot be matched with the names. */
  void requireFit(Line row) {
    if (!row.isInSheet()
        && (row.filledWidth() > line.cells().size() || row.cells().size() < line.filledWidth())) {
      throw new IllegalArgumentException(
          "%s has %d cells, but the header on %s has %d. Quote cells that hold the delimiter, remove notes below the table, or skip lines above the header (skipLines, --skip-lines)."
              .formatted(row.place(), row.cells().size(), line.place(), line.cells().size()));
    }
  }

  /** A cell of a row, without the space that follows every delimiter. */
  String cell(Line row, int position) {
    String cell = row.cell(position);
    return padded && position > 0 && !row.quoted().get(position) && cell.startsWith(" ")
        ? cell.substring(1)
        : cell;
  }

  /** A distinct name for each column. */
  List<String> names(int width, CsvSettings settings) {
    List<String> written = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      String name = CsvValues.trim(line.cell(i));
      written.add(name.isEmpty() ? "_c" + i : name);
    }
    Set<String> taken = new HashSet<>(written);
    Set<String> seen = new HashSet<>();
    List<String> names = new ArrayList<>();
    for (String name : written) {
      String distinct = name;
      if (!seen.add(name)) {
        for (int count = 2; !taken.add(distinct); count++) {
          distinct = name + "_" + count;
        }
        settings.notes.accept(
            "The header has `%s` more than once, so column %d is named `%s`."
                .formatted(name, names.size() + 1, distinct));
      }
      names.add(distinct);
    }
    return names;
  }
}
