package dev.kindling.internal.csv;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The readings that the cells of one column allow, narrowed with each cell. */
final class ColumnProfile {
  /** Dates in unknown spellings, and amounts with a currency, a unit or brackets. */
  private static final Pattern LOOKS_NUMERIC =
      Pattern.compile(
          "\\d{1,4}[-/. ]\\w{1,9}[-/. ]\\d{1,4}|\\p{L}{3,9} \\d{1,2},? \\d{4}|[-+(\\p{Sc} ]{0,3}\\p{Nd}[\\p{Nd}.,' ]{0,30}[-)%\\p{Sc} ]{0,2}\\p{L}{0,3}");

  private static final int LOOKED_AT = 1000;

  /** A cell, and where it is. */
  record Example(String text, String place) {}

  final NumberReading withPoint = new NumberReading('.');
  final NumberReading withComma = new NumberReading(',');
  final DateReading dates;
  boolean booleans = true;

  /** How many cells are neither empty nor a spelling of null. */
  long values;

  /** Whether a sheet says that the column is text: by its format, or by holding only text. */
  boolean hasLiteral;

  boolean onlyTextCells = true;

  /** The cell that ruled out the last type but text. */
  @Nullable Example odd;

  /** The first cell with a point or a comma, if the column is of numbers. */
  @Nullable Example marked;

  /** The first NA that no quotes protect, and the first in quotes. */
  @Nullable Example bareNa;

  @Nullable Example quotedNa;

  private long numericLooks;
  private boolean allQuoted;
  private boolean lastQuoted;
  private boolean quotedBeforeNa;
  boolean hasEmptyText;
  private boolean hasLowerCaseBoolean;

  ColumnProfile(CsvSettings settings, boolean nameIsQuoted) {
    this.dates = new DateReading(settings.dateOrder);
    this.allQuoted = nameIsQuoted;
    this.lastQuoted = nameIsQuoted;
  }

  void see(String text, Line row, int position) {
    boolean quoted = row.quoted().get(position);
    lastQuoted = quoted && !row.isInSheet();
    allQuoted &= lastQuoted;
    onlyTextCells &= quoted && row.isInSheet();
    if (values++ < LOOKED_AT && looksNumeric(text)) {
      numericLooks++;
    }
    withPoint.see(text);
    withComma.see(text);
    dates.see(text, row::place);
    if (booleans) {
      booleans = CsvValues.isBoolean(text);
      hasLowerCaseBoolean |= text.endsWith("e");
    }
    if (marked == null
        && (withPoint.allNumbers || withComma.allNumbers)
        && (text.indexOf('.') >= 0 || text.indexOf(',') >= 0)) {
      marked = new Example(text, row.place());
    }
    if (withPoint.fits() || withComma.fits() || booleans || dates.isPossible()) {
      odd = null;
    } else if (odd == null) {
      odd = new Example(text, row.place());
    }
  }

  private static boolean looksNumeric(String text) {
    return CsvValues.number(text, '.') != null || LOOKS_NUMERIC.matcher(text).matches();
  }

  void seeLiteral() {
    hasLiteral = true;
    lastQuoted = true;
  }

  void seeEmpty(boolean quoted) {
    hasEmptyText |= quoted;
    lastQuoted = quoted;
  }

  void seeNa(Line row, int position) {
    if (row.quoted().get(position) && !row.isInSheet()) {
      quotedNa = quotedNa == null ? new Example(CsvSurvey.NA, row.place()) : quotedNa;
      lastQuoted = true;
    } else if (bareNa == null) {
      bareNa = new Example(CsvSurvey.NA, row.place());
      quotedBeforeNa = lastQuoted;
    }
  }

  /** Whether most values look like numbers or dates, so that text needs a reason. */
  boolean looksTyped() {
    return 2 * numericLooks > Math.min(values, LOOKED_AT);
  }

  /** Whether the writer set NA apart from text, by quoting the one and not the other. */
  boolean setsNaApart(boolean isOnlyColumn) {
    return bareNa != null && (allQuoted || quotedNa != null || (isOnlyColumn && quotedBeforeNa));
  }

  /** Whether some value is spelled as no spreadsheet saves it. */
  boolean isFromProgram(boolean quotesMeanText) {
    return (hasEmptyText && quotesMeanText)
        || (booleans && hasLowerCaseBoolean)
        || withPoint.looksPrinted();
  }
}
