package dev.kindling.internal.csv;

/**
 * What the form of a file says about the program that wrote it.
 *
 * @param fromSpreadsheet it has a byte order mark, a {@code sep=} line or semicolons; or it is a
 *     workbook that a spreadsheet program saved
 * @param carriageReturns its lines end as they do on Windows, and in Excel's CSV everywhere
 */
public record Dialect(char delimiter, boolean fromSpreadsheet, boolean carriageReturns) {
  /** The cells of a workbook's sheet. */
  public static Dialect ofSheet(boolean fromSpreadsheet) {
    return new Dialect('\0', fromSpreadsheet, false);
  }
}
