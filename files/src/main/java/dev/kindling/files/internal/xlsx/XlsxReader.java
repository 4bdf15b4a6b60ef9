package dev.kindling.files.internal.xlsx;

import dev.kindling.files.internal.xlsx.SheetCells.CellRow;
import dev.kindling.files.internal.xlsx.WorkbookParts.Sheet;
import dev.kindling.internal.csv.CsvRows;
import dev.kindling.internal.csv.CsvSettings;
import dev.kindling.internal.csv.Dialect;
import dev.kindling.internal.csv.Line;
import dev.kindling.internal.util.Names;
import dev.kindling.internal.vector.BatchSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** Opens a sheet of a workbook. Its header and types are found as those of a CSV file are. */
public final class XlsxReader {
  private XlsxReader() {}

  public static BatchSource open(Path file, @Nullable String name, CsvSettings settings)
      throws IOException {
    ZipFile zip;
    try {
      zip = new ZipFile(file.toFile());
    } catch (ZipException e) {
      throw new IllegalArgumentException("this is not an xlsx workbook, or it is cut short.", e);
    }
    try {
      WorkbookParts workbook = new WorkbookParts(zip);
      Sheet sheet = name == null ? onlySheet(workbook) : named(workbook, name);
      SheetLines.Layout layout = layout(workbook, sheet, settings);
      Line.Source lines = () -> new SheetLines(new SheetCells(workbook, sheet), layout);
      return CsvRows.open(lines, Dialect.ofSheet(workbook.fromSpreadsheet), settings).andClose(zip);
    } catch (IOException | RuntimeException | Error e) {
      zip.close();
      throw e;
    }
  }

  private static Sheet named(WorkbookParts workbook, String name) {
    for (Sheet sheet : workbook.sheets) {
      if (sheet.name().equalsIgnoreCase(name)) {
        return sheet;
      }
    }
    throw new IllegalArgumentException(
        "there is no sheet `" + name + "`. The sheets are " + names(workbook.sheets) + ".");
  }

  private static Sheet onlySheet(WorkbookParts workbook) throws IOException {
    List<Sheet> filled = new ArrayList<>();
    for (Sheet sheet : workbook.sheets) {
      try (SheetCells rows = new SheetCells(workbook, sheet)) {
        if (!sheet.hidden() && rows.next() != null) {
          filled.add(sheet);
        }
      }
    }
    if (filled.size() != 1) {
      throw new IllegalArgumentException(
          filled.isEmpty()
              ? "the workbook is empty. It needs at least a header."
              : "several sheets hold something: " + names(filled) + ". Name one (sheet, --sheet).");
    }
    return filled.get(0);
  }

  private static String names(List<Sheet> sheets) {
    return Names.list(sheets.stream().map(Sheet::name).toList());
  }

  /** Reads the sheet once, since its merged cells are listed after its rows. */
  private static SheetLines.Layout layout(WorkbookParts workbook, Sheet sheet, CsvSettings settings)
      throws IOException {
    int skipped = Objects.requireNonNullElse(settings.skipLines, 0);
    int ofTable = Integer.MAX_VALUE;
    int ofAll = Integer.MAX_VALUE;
    try (SheetCells rows = new SheetCells(workbook, sheet)) {
      boolean inTable = false;
      for (CellRow row = rows.next(); row != null; row = rows.next()) {
        if (row.number() > skipped) {
          inTable |= row.cells().size() > 1;
          ofAll = Math.min(ofAll, row.cells().get(0).column());
          ofTable = inTable ? Math.min(ofTable, row.cells().get(0).column()) : ofTable;
        }
      }
      if (rows.errors > 0) {
        settings.notes.accept(
            "Cells with an error are read as null: "
                + rows.errors
                + ", such as "
                + rows.firstError
                + ".");
      }
      return new SheetLines.Layout(
          skipped,
          inTable ? ofTable : ofAll,
          rows.merges.stream().collect(Collectors.groupingBy(SheetCells.Merge::firstRow)));
    }
  }
}
