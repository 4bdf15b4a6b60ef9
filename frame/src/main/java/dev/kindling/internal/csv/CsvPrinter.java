package dev.kindling.internal.csv;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Row;
import dev.kindling.frame.Schema;
import dev.kindling.internal.util.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes frames as CSV, with FastCSV. Null is an empty cell, and the empty string a pair of quotes.
 * A row of nothing but nulls is spelled NA, since many readers drop an empty one.
 */
public final class CsvPrinter {
  private enum Quotes {
    AS_NEEDED,
    ALWAYS,
    NEVER
  }

  private final CsvWriter out;
  private final int width;
  private Quotes quotes = Quotes.AS_NEEDED;

  /**
   * In a single column of text, NA could be a value. Quotes round the line before the first null
   * show that it is not, so until then each line is held back.
   */
  private boolean holdsBack;

  private @Nullable List<@Nullable String> held;

  private CsvPrinter(Schema schema, char delimiter, OutputStream stream) {
    this.width = schema.size();
    this.holdsBack = width == 1 && !schema.field(0).type().isNumeric();
    this.out =
        CsvWriter.builder()
            .fieldSeparator(delimiter)
            .lineDelimiter(LineDelimiter.LF)
            .commentCharacter('\0')
            .quoteStrategy(
                new QuoteStrategy() {
                  @Override
                  public boolean quoteEmpty(int line, int position) {
                    return true;
                  }

                  @Override
                  public boolean quoteValue(int line, int position, String text) {
                    return quotes == Quotes.AS_NEEDED ? misleads(text) : quotes == Quotes.ALWAYS;
                  }
                })
            .build(stream);
  }

  /** Writes each frame as it comes, and leaves the stream open. */
  public static void print(Schema schema, Iterable<Frame> frames, char delimiter, OutputStream out)
      throws IOException {
    try {
      CsvPrinter printer = new CsvPrinter(schema, delimiter, out);
      printer.add(new ArrayList<>(schema.names()));
      for (Frame frame : frames) {
        for (Row row : frame.rows()) {
          List<@Nullable String> cells = new ArrayList<>(schema.size());
          row.values().forEach(value -> cells.add(value == null ? null : Json.cell(value)));
          printer.add(cells);
        }
        printer.out.flush();
      }
      printer.release(Quotes.AS_NEEDED);
      printer.out.flush();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** Whether a reader could take this text for a null, or for several cells. */
  private boolean misleads(String text) {
    String bare = CsvValues.trim(text);
    return bare.isEmpty()
        || bare.equals(CsvSurvey.NA)
        || bare.equals(CsvSurvey.ESCAPED_NULL)
        || (width == 1 && text.chars().anyMatch(c -> "\t;,|".indexOf(c) >= 0));
  }

  private void add(List<@Nullable String> cells) {
    if (cells.stream().allMatch(Objects::isNull)) {
      release(Quotes.ALWAYS);
      holdsBack = false;
      write(Collections.nCopies(width, CsvSurvey.NA), Quotes.NEVER);
    } else if (holdsBack) {
      release(Quotes.AS_NEEDED);
      held = cells;
    } else {
      write(cells, Quotes.AS_NEEDED);
    }
  }

  private void release(Quotes how) {
    if (held != null) {
      write(held, how);
      held = null;
    }
  }

  private void write(List<@Nullable String> cells, Quotes how) {
    quotes = how;
    out.writeRecord(cells);
  }
}
