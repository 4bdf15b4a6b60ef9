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
      quotesMeanText |= !row.quoted().isEmpty() && row.hasBareCell();
      return;
    }
    header.requireFit(row);
    emptyRows.seeFilled(row);
    last = row;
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
      } else if (dialect.delimiter() == '\t' && cell.equals(ESCAPED_NULL) && !row.quoted().get(i)) {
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
