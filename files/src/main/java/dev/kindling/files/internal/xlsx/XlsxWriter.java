package dev.kindling.files.internal.xlsx;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Row;
import dev.kindling.frame.Schema;
import dev.kindling.internal.util.Json;
import dev.kindling.internal.util.ValueText;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/**
 * Writes frames as one sheet, with fastexcel. Text is formatted as text, so it is never a formula.
 * A value that Excel would round is written as its exact text.
 */
public final class XlsxWriter {
  private static final int MAX_TEXT = 32_767;
  private static final int EXCEL_DIGITS = 15;
  private static final int FLUSH_ROWS = 1000;

  private final Worksheet sheet;
  private final Schema schema;
  private int row;

  private XlsxWriter(Worksheet sheet, Schema schema) {
    this.sheet = sheet;
    this.schema = schema;
  }

  public static void write(Schema schema, Iterable<Frame> frames, OutputStream out)
      throws IOException {
    if (schema.size() > SheetCells.MAX_COLUMNS) {
      throw tooLarge(SheetCells.MAX_COLUMNS + " columns");
    }
    Workbook workbook = new Workbook(out, "Kindling", null);
    XlsxWriter writer = new XlsxWriter(workbook.newWorksheet("Sheet1"), schema);
    writer.sheet.freezePane(0, 1);
    for (int i = 0; i < schema.size(); i++) {
      DataType type = schema.field(i).type();
      int usual = type.isNumeric() || type == Simple.BOOLEAN || type == Simple.DATE ? 12 : 24;
      writer.sheet.width(i, Math.min(60, Math.max(usual, schema.field(i).name().length() + 2)));
    }
    writer.add(schema.names());
    for (Frame frame : frames) {
      for (Row values : frame.rows()) {
        writer.add(values.values());
      }
    }
    workbook.finish();
    out.flush();
  }

  private static IllegalArgumentException tooLarge(String limit) {
    return new IllegalArgumentException(
        "a sheet holds at most " + limit + ". Write .parquet or .csv instead.");
  }

  private void add(List<?> values) throws IOException {
    if (row == SheetCells.MAX_ROWS) {
      throw tooLarge((SheetCells.MAX_ROWS - 1) + " rows below its header");
    }
    // Readers drop a row without cells, so a row of nulls is spelled as in CSV.
    boolean allNull = values.stream().allMatch(Objects::isNull);
    for (int column = 0; column < values.size(); column++) {
      Object value = values.get(column);
      if (allNull) {
        sheet.inlineString(row, column, "NA");
      } else if (value != null) {
        put(column, value);
      }
    }
    if (++row % FLUSH_ROWS == 0) {
      sheet.flush();
    }
  }

  private void put(int column, Object value) {
    if (value instanceof Boolean flag) {
      sheet.value(row, column, flag);
    } else if (value instanceof Number number && isKept(number)) {
      sheet.value(row, column, new BigDecimal(number.toString()));
    } else if (value instanceof LocalDate date && SerialDates.holds(date.atStartOfDay())) {
      putSerial(column, date.atStartOfDay(), "yyyy-mm-dd");
    } else if (value instanceof LocalDateTime time && SerialDates.holds(time)) {
      boolean whole = time.truncatedTo(ChronoUnit.SECONDS).equals(time);
      putSerial(column, time, whole ? "yyyy-mm-dd hh:mm:ss" : "yyyy-mm-dd hh:mm:ss.000");
    } else if (value instanceof Number
        || value instanceof LocalDate
        || value instanceof LocalDateTime
        || value instanceof Instant) {
      sheet.inlineString(row, column, ValueText.exact(value));
    } else {
      putText(column, Json.cell(value));
    }
  }

  /** Excel keeps a double, but shows and edits only 15 digits of it. */
  private static boolean isKept(Number number) {
    if (number instanceof Double || number instanceof Float) {
      return Double.isFinite(number.doubleValue());
    }
    return new BigDecimal(number.toString()).stripTrailingZeros().precision() <= EXCEL_DIGITS
        && Math.abs(number.doubleValue()) < 1e15;
  }

  private void putSerial(int column, LocalDateTime time, String format) {
    sheet.value(row, column, SerialDates.toSerial(time));
    sheet.style(row, column).format(format).set();
  }

  private void putText(int column, String text) {
    if (text.length() > MAX_TEXT) {
      throw tooLarge(
          "%d characters in a cell, and column `%s` has %d in row %d"
              .formatted(MAX_TEXT, schema.field(column).name(), text.length(), row));
    }
    if (text.equals(text.strip())) {
      sheet.inlineString(row, column, XmlText.escape(text));
    } else {
      // fastexcel protects the spaces only of shared strings, all of which it keeps in memory.
      sheet.value(row, column, XmlText.escape(text));
    }
    sheet.style(row, column).format("@").set();
  }
}
