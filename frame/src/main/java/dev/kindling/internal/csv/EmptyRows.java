package dev.kindling.internal.csv;

import org.jspecify.annotations.Nullable;

/**
 * Decides what rows without a value are. A spreadsheet pads its CSV with them, and pandas, Polars
 * and DuckDB write a row of nulls in just the same way, so only the rest of the file can tell.
 */
final class EmptyRows {
  private final Line header;

  /** The rows with nothing in them, and those with nothing between their quotes. */
  private final Tally bare = new Tally();

  private final Tally quoted = new Tally();
  private long lastFilled;
  private long lastEmpty;
  private boolean sawBlankLine;

  /** Whether the file has a title, blank lines or spare cells, as people and spreadsheets make. */
  private boolean isLaidOut;

  private static final class Tally {
    long count;
    @Nullable Line first;
  }

  EmptyRows(Line header) {
    this.header = header;
    this.isLaidOut = header.filledWidth() < header.cells().size();
  }

  void seeAboveHeader() {
    isLaidOut = true;
  }

  void see(Line line) {
    if (!couldBeRow(line)) {
      isLaidOut |= line.cells().size() > 1;
      sawBlankLine = true;
      return;
    }
    Tally tally = line.quoted().isEmpty() ? bare : quoted;
    tally.first = tally.count++ == 0 ? line : tally.first;
    lastEmpty = line.number();
  }

  void seeFilled(Line row) {
    lastFilled = row.number();
    // No program puts a blank line among its rows.
    isLaidOut |= sawBlankLine;
  }

  private boolean hasOneColumn() {
    return header.cells().size() == 1;
  }

  /** A blank line is no row in a file of several columns. */
  boolean couldBeRow(Line line) {
    return line.isInSheet() || line.cells().size() == header.cells().size();
  }

  /** Quotes round nothing are an empty text, and a gap in a single column is a null. */
  boolean isCertainRow(Line line, boolean quotesMeanText) {
    if (line.isInSheet()) {
      return false;
    }
    return hasOneColumn()
        ? !line.quoted().isEmpty() || line.number() < lastFilled
        : !line.quoted().isEmpty() && (quotesMeanText || header.hasBareCell());
  }

  /** Whether the rows that {@link #isCertainRow} leaves open are kept. */
  boolean areKept(CsvSurvey survey, boolean spellsNa, CsvSettings settings) {
    boolean quotesTell = hasOneColumn() || survey.quotesMeanText || header.hasBareCell();
    Tally open = bare.count > 0 || quotesTell ? bare : quoted;
    if (settings.keepsEmptyRows != null) {
      return settings.keepsEmptyRows;
    }
    if (open.first == null || (hasOneColumn() && !header.isInSheet() && lastEmpty < lastFilled)) {
      return false;
    }
    boolean allAtEnd = open.first.number() > lastFilled;
    boolean isPadding = isLaidOut || spellsNa;
    boolean fromProgram =
        (hasOneColumn() && !allAtEnd)
            || survey.columns.stream()
                .anyMatch(column -> column.isFromProgram(survey.quotesMeanText));
    // A run of them at the end is what padding looks like, whoever wrote the values.
    if (!isPadding && fromProgram && !(allAtEnd && open.count > 1)) {
      settings.notes.accept(
          "Empty rows are kept as rows of nulls, since a program wrote this file: %d, the first on %s. To drop them, use keepEmptyRows(false) or --empty-rows skip."
              .formatted(open.count, open.first.place()));
      return true;
    }
    boolean fromSpreadsheet =
        survey.dialect.fromSpreadsheet() || (survey.dialect.carriageReturns() && allAtEnd);
    if (isPadding || (fromSpreadsheet && !fromProgram)) {
      settings.notes.accept(
          "Empty rows are skipped as padding: %d, the first on %s. To read them as nulls, use keepEmptyRows(true) or --empty-rows keep."
              .formatted(open.count, open.first.place()));
      return false;
    }
    throw new IllegalArgumentException(
        open.first.place()
            + " has no values, and may be a row of nulls or padding. Say whether such rows are kept (keepEmptyRows, --empty-rows keep or skip).");
  }
}
