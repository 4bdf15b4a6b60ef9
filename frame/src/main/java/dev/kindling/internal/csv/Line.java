package dev.kindling.internal.csv;

import java.io.Closeable;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One record of a CSV file, or one row of a sheet.
 *
 * @param number the line on which it begins
 * @param quoted the cells that were in quotes, or that a sheet holds as text
 * @param literal the text cells that a sheet also formats as text; null in a CSV file
 */
public record Line(long number, List<String> cells, BitSet quoted, @Nullable BitSet literal) {
  /** Gives the lines of a file in turn. */
  public interface Cursor extends Closeable {
    /** The next line, or null at the end. */
    @Nullable Line next() throws IOException;
  }

  /** Lines that can be read more than once. */
  public interface Source {
    Cursor open() throws IOException;
  }

  boolean isInSheet() {
    return literal != null;
  }

  /** Where this is, for a message. */
  String place() {
    return (isInSheet() ? "row " : "line ") + number;
  }

  String cell(int position) {
    return position < cells.size() ? cells.get(position) : "";
  }

  boolean isLiteral(int position) {
    return literal != null && literal.get(position);
  }

  /** The position after the last cell that holds something. */
  int filledWidth() {
    int width = cells.size();
    while (width > 0 && cells.get(width - 1).isBlank() && !isLiteral(width - 1)) {
      width--;
    }
    return width;
  }

  long filledCount() {
    return cells.stream().filter(cell -> !cell.isBlank()).count();
  }

  boolean isAllText() {
    return cells.stream().allMatch(cell -> CsvValues.number(cell, '.') == null);
  }

  boolean hasBareCell() {
    return quoted.nextClearBit(0) < cells.size();
  }
}
