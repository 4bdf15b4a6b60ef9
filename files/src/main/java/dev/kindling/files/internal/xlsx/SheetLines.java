package dev.kindling.files.internal.xlsx;

import dev.kindling.files.internal.xlsx.SheetCells.Cell;
import dev.kindling.files.internal.xlsx.SheetCells.CellRow;
import dev.kindling.files.internal.xlsx.SheetCells.Merge;
import dev.kindling.internal.csv.Line;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rows of a sheet as lines, from its first column and down to its last value. */
final class SheetLines implements Line.Cursor {
  /**
   * Where a sheet's table lies.
   *
   * @param margin how many empty columns are on its left
   * @param merges the merged cells, by their first row
   */
  record Layout(int skippedRows, int margin, Map<Integer, List<Merge>> merges) {}

  private record Spread(Cell cell, int lastRow) {}

  private final SheetCells rows;
  private final Layout layout;

  /** The values of merged cells that reach down to the next row, by their columns. */
  private final Map<Integer, Spread> spreading = new HashMap<>();

  private @Nullable CellRow ahead;
  private int number;

  SheetLines(SheetCells rows, Layout layout) {
    this.rows = rows;
    this.layout = layout;
    this.number = layout.skippedRows();
  }

  @Override
  public @Nullable Line next() throws IOException {
    while (ahead == null || ahead.number() <= number) {
      ahead = rows.next();
      if (ahead == null) {
        return null;
      }
    }
    number++;
    Line line = new Line(number, new ArrayList<>(), new BitSet(), new BitSet());
    spreading.values().removeIf(spread -> spread.lastRow() < number);
    if (ahead.number() > number) {
      return line;
    }
    spreading.values().forEach(spread -> put(spread.cell(), line));
    Map<Integer, Integer> lastRows = new HashMap<>();
    layout
        .merges()
        .getOrDefault(number, List.of())
        .forEach(merge -> lastRows.put(merge.column(), merge.lastRow()));
    for (Cell cell : ahead.cells()) {
      put(cell, line);
      Integer lastRow = lastRows.get(cell.column());
      if (lastRow != null) {
        spreading.put(cell.column(), new Spread(cell, lastRow));
      }
    }
    return line;
  }

  private void put(Cell cell, Line line) {
    // Only a title above the table can lie in the margin.
    int position = Math.max(0, cell.column() - layout.margin());
    while (line.cells().size() <= position) {
      line.cells().add("");
    }
    line.cells().set(position, cell.text());
    line.quoted().set(position, cell.isText());
    Objects.requireNonNull(line.literal()).set(position, cell.isLiteral());
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
