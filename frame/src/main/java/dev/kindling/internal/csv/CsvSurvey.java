package dev.kindling.internal.csv;

import dev.kindling.internal.util.Json;
import dev.kindling.internal.util.ValueText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What one pass over all rows shows about a file and each of its columns. */
final class CsvSurvey {
  static final String NA = "NA";

  /** Null as PostgreSQL, MySQL and {@code --format tsv} write it between tabs. */
  static final String ESCAPED_NULL = "\\N";

  private static final Pattern TOTAL =
      Pattern.compile("(?i)\\s*(grand |sub)?(totals?|sum|summe|gesamt|totale|totaal):?\\s*");

  final CsvHeader header;
  final Dialect dialect;
  final List<ColumnProfile> columns = new ArrayList<>();
  final EmptyRows emptyRows;
  private final CsvSettings settings;
  private @Nullable Line last;
  private boolean hasJoinedLines;

  /** Whether some cell of a row has no quotes. A program that quotes all says nothing by it. */
  boolean quotesMeanText;

  /** Whether tabs, line breaks and backslashes are written with a backslash. */
  boolean escaped;

  /** Whether some row has NA in each of several cells. */
  boolean hasRowOfNa;

  private CsvSurvey(CsvHeader header, Dialect dialect, CsvSettings settings) {
    this.header = header;
    this.dialect = dialect;
    this.settings = settings;
    this.emptyRows = new EmptyRows(header.line);
    widen(header.line.filledWidth());
  }

  static CsvSurvey of(Line.Source source, Dialect dialect, CsvSettings settings)
      throws IOException {
    CsvSurvey survey = new CsvSurvey(CsvHeader.find(source, settings), dialect, settings);
    try (Line.Cursor lines = source.open()) {
      for (Line line = lines.next(); line != null; line = lines.next()) {
        CsvHeader.requireText(line, settings);
        if (line.number() < survey.header.line.number()) {
          survey.emptyRows.seeAboveHeader();
        } else if (line.number() > survey.header.line.number()) {
          survey.see(line);
        }
      }
    }
    survey.noteLastRow();
    if (survey.escaped) {
      settings.notes.accept(
          "The file spells null \\N, so its \\t, \\n, \\r and \\\\ are read as escapes. To keep backslashes, name \\N as the null (nulls, --null).");
    }
    return survey;
  }

  /** A sum or a footnote below the table is a row like any other, which the user may not expect. */
  private void noteLastRow() {
    if (last == null || columns.size() < 2) {
      return;
    }
    boolean isNote = columns.size() > 2 && last.filledWidth() == 1 && last.isAllText();
    String label = last.cells().stream().filter(cell -> !cell.isBlank()).findFirst().orElse("");
    if (isNote || TOTAL.matcher(label).matches()) {
      settings.notes.accept(
          "The last row, on %s, begins with %s and may be a total or a note. It is read as data; if it is none, delete it or filter it out."
              .formatted(last.place(), Json.quote(ValueText.brief(label))));
    }
  }

  private void see(Line row) {
    int filled = row.filledWidth();
    if (filled == 0) {
      emptyRows.see(row);
      if (columns.size() == 1) {
        columns.get(0).hasEmptyText |= row.quoted().get(0) && !row.isInSheet();
      }
      quotesMeanText |= !row.quoted().isEmpty() && row.hasBareCell();
      return;
    }
    header.requireFit(row);
    emptyRows.seeFilled(row);
    last = row;
    if (!hasJoinedLines && !row.isInSheet() && !row.quoted().isEmpty()) {
      noteJoinedLines(row);
    }
    widen(filled);
    quotesMeanText |= row.hasBareCell();
    int spelledNa = 0;
    for (int i = 0; i < columns.size(); i++) {
      String cell = CsvValues.trim(row.cell(i));
      ColumnProfile column = columns.get(i);
      if (row.isLiteral(i)) {
        column.seeLiteral();
      } else if (cell.isEmpty()) {
        column.seeEmpty(row.quoted().get(i) && !row.isInSheet());
      } else if (settings.nulls == null
          && dialect.delimiter() == '\t'
          && cell.equals(ESCAPED_NULL)
          && !row.quoted().get(i)) {
        escaped = true;
      } else if (settings.nulls == null && cell.equals(NA)) {
        spelledNa += row.quoted().get(i) && !row.isInSheet() ? 0 : 1;
        column.seeNa(row, i);
      } else if (settings.nulls == null || !settings.nulls.contains(cell)) {
        column.see(cell, row, i);
      }
    }
    hasRowOfNa |= spelledNa > 1 && spelledNa == columns.size();
  }

  /** Two stray quotes in a file that quotes nothing join the lines between them into one cell. */
  private void noteJoinedLines(Line row) {
    for (String cell : row.cells()) {
      long breaks = cell.indexOf('\n') < 0 ? 0 : cell.chars().filter(c -> c == '\n').count();
      if (breaks > 0
          && columns.size() > 1
          && cell.chars().filter(c -> c == dialect.delimiter()).count()
              == breaks * (columns.size() - 1)) {
        hasJoinedLines = true;
      }
    }
    if (hasJoinedLines) {
      settings.notes.accept(
          "A quoted cell on %s spans lines that could be rows of their own. If its quotes are part of the text, put the cell in quotes and write them twice."
              .formatted(row.place()));
    }
  }

  private void widen(int width) {
    while (columns.size() < width) {
      Line names = header.line;
      int position = columns.size();
      columns.add(
          new ColumnProfile(
              settings, names.quoted().get(position) || names.cell(position).isEmpty()));
    }
  }

  /** Whether a line below the header is a row. */
  boolean isRow(Line line, boolean keepsEmptyRows) {
    if (line.filledWidth() > 0) {
      return true;
    }
    return emptyRows.isCertainRow(line, quotesMeanText)
        || (keepsEmptyRows && emptyRows.couldBeRow(line));
  }
}
