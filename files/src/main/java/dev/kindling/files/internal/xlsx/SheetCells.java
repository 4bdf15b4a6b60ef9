package dev.kindling.files.internal.xlsx;

import dev.kindling.internal.util.ValueText;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a sheet that hold something. A formula counts as its saved result. */
final class SheetCells implements Closeable {
  static final int MAX_ROWS = 1_048_576;
  static final int MAX_COLUMNS = 16_384;

  private static final Pattern ADDRESS = Pattern.compile("([A-Z]{1,3})(\\d{1,7})");

  /**
   * A cell with a value, or with an error such as #N/A, whose text is empty.
   *
   * @param isText whether it is held as text
   * @param isLiteral whether it is also formatted as text
   */
  record Cell(int column, String text, boolean isText, boolean isLiteral) {}

  /** A row; the first has the number 1. */
  record CellRow(int number, List<Cell> cells) {}

  /** Cells of one column that are merged into the first of them. */
  record Merge(int column, int firstRow, int lastRow) {}

  /** The merged cells, which are known once all rows have been read. */
  final List<Merge> merges = new ArrayList<>();

  long errors;
  @Nullable String firstError;

  private final WorkbookParts workbook;
  private final XmlPart xml;
  private int row;

  SheetCells(WorkbookParts workbook, WorkbookParts.Sheet sheet) throws IOException {
    this.workbook = workbook;
    this.xml = new XmlPart(workbook.zip, sheet.part());
  }

  @Nullable CellRow next() throws IOException {
    try {
      for (String tag = xml.next(); tag != null; tag = xml.next()) {
        if (tag.equals("mergeCell")) {
          addMerge(xml.attribute("ref"));
        } else if (tag.equals("row") && xml.depth() == 3) {
          List<Cell> cells = readRow();
          if (!cells.isEmpty()) {
            return new CellRow(row, cells);
          }
        }
      }
      return null;
    } catch (NumberFormatException | IndexOutOfBoundsException e) {
      throw (IOException)
          xml.damaged("has a number or an address in row " + row + " that cannot be right")
              .initCause(e);
    }
  }

  private List<Cell> readRow() throws IOException {
    int number = xml.attribute("r").isEmpty() ? row + 1 : Integer.parseInt(xml.attribute("r"));
    Objects.checkFromToIndex(row + 1, number, MAX_ROWS);
    row = number;
    List<Cell> cells = new ArrayList<>();
    int column = -1;
    int own = xml.depth();
    for (String tag = xml.nextWithin(own); tag != null; tag = xml.nextWithin(own)) {
      if (tag.equals("c")) {
        int position = xml.attribute("r").isEmpty() ? column + 1 : columnOf(xml.attribute("r"));
        Objects.checkFromToIndex(column + 1, position, MAX_COLUMNS - 1);
        column = position;
        Cell cell = readCell(column);
        if (cell != null) {
          cells.add(cell);
        }
      }
    }
    return cells;
  }

  private @Nullable Cell readCell(int column) throws IOException {
    String type = xml.attribute("t");
    String address = xml.attribute("r").isEmpty() ? "row " + row : "cell " + xml.attribute("r");
    int style = xml.attribute("s").isEmpty() ? 0 : Integer.parseInt(xml.attribute("s"));
    CellFormat format =
        style < workbook.formats.size() ? workbook.formats.get(style) : CellFormat.GENERAL;
    String stored = null;
    boolean isFormula = false;
    int own = xml.depth();
    for (String tag = xml.nextWithin(own); tag != null; tag = xml.nextWithin(own)) {
      switch (tag) {
        case "v" -> stored = xml.text();
        case "is" -> stored = xml.richText();
        case "f" -> isFormula = true;
        default -> {}
      }
    }
    if (stored == null || (stored.isEmpty() && !type.equals("str") && !type.equals("inlineStr"))) {
      if (isFormula) {
        throw new IllegalArgumentException(
            address
                + " has a formula, but not its result. Open the workbook in a spreadsheet program and save it.");
      }
      return null;
    }
    return switch (type) {
      case "s" -> text(column, workbook.strings.get(Integer.parseInt(stored.strip())), format);
      case "str" -> text(column, XmlText.unescape(stored), format);
      case "inlineStr" -> text(column, stored, format);
      case "b" -> new Cell(column, stored.matches("0|false") ? "FALSE" : "TRUE", false, false);
      case "d" -> new Cell(column, isoDate(stored, format), false, false);
      case "e" -> {
        firstError = errors++ == 0 ? ValueText.brief(stored) + " in " + address : firstError;
        yield new Cell(column, "", false, false);
      }
      default -> new Cell(column, format.text(stored.strip(), workbook.since1904), false, false);
    };
  }

  private static @Nullable Cell text(int column, String text, CellFormat format) {
    boolean isLiteral = format.kind() == CellFormat.Kind.TEXT;
    return text.isEmpty() && !isLiteral ? null : new Cell(column, text, true, isLiteral);
  }

  /** Strict workbooks spell dates out. A sheet has no time zones, though some writers add a Z. */
  private static String isoDate(String stored, CellFormat format) {
    String time = stored.replaceFirst("Z$", "");
    return format.kind() == CellFormat.Kind.DATE
        ? time.replaceFirst("T00:00:00(\\.0+)?$", "")
        : time;
  }

  private void addMerge(String range) {
    Matcher corners = ADDRESS.matcher(range);
    if (corners.find()) {
      int column = columnOf(corners.group(1));
      int firstRow = Integer.parseInt(corners.group(2));
      if (corners.find() && Integer.parseInt(corners.group(2)) > firstRow) {
        merges.add(new Merge(column, firstRow, Integer.parseInt(corners.group(2))));
      }
    }
  }

  /** A is 0, and AA is 26. */
  private static int columnOf(String address) {
    int column = 0;
    for (int i = 0; i < Math.min(4, address.length()) && address.charAt(i) >= 'A'; i++) {
      column = 26 * column + Character.toUpperCase(address.charAt(i)) - 'A' + 1;
    }
    return column - 1;
  }

  @Override
  public void close() throws IOException {
    xml.close();
  }
}
