package dev.kindling.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.kindling.internal.util.ByteSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Splits a CSV file into records, with FastCSV, and remembers which cells were in quotes. */
final class CsvLines implements Line.Cursor {
  static final int MAX_COLUMNS = 16_384;

  private final CsvReader<Line> reader;
  private final Iterator<Line> records;
  private int toSkip;

  CsvLines(ByteSource bytes, char delimiter, CsvSettings settings) throws IOException {
    reader =
        CsvReader.builder()
            .fieldSeparator(delimiter)
            .detectBomHeader(true)
            .skipEmptyLines(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .trimWhitespacesAroundQuotes(true)
            .allowUnclosedQuote(false)
            .build(new Cells(), bytes.open(), Objects.requireNonNullElse(settings.charset, UTF_8));
    records = reader.iterator();
    toSkip = Objects.requireNonNullElse(settings.skipLines, 0);
  }

  @Override
  public @Nullable Line next() throws IOException {
    try {
      if (toSkip > 0) {
        reader.skipLines(toSkip);
        toSkip = 0;
      }
      return records.hasNext() ? records.next() : null;
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } catch (CsvParseException e) {
      throw new IllegalArgumentException(
          Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
                  .map(Throwable::getMessage)
                  .collect(Collectors.joining(": "))
              + ". A quote inside a quoted cell is written twice.",
          e);
    }
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }

  private static final class Cells extends AbstractBaseCsvCallbackHandler<Line> {
    private List<String> cells = new ArrayList<>();
    private BitSet quoted = new BitSet();

    @Override
    protected void handleBegin(long startingLineNumber) {
      cells = new ArrayList<>(cells.size());
      quoted = new BitSet();
    }

    @Override
    protected void handleField(
        int position, char[] buffer, int offset, int length, boolean inQuotes) {
      if (position == MAX_COLUMNS) {
        throw new CsvParseException("a row has more than " + MAX_COLUMNS + " cells");
      }
      cells.add(length == 0 ? "" : new String(buffer, offset, length));
      if (inQuotes) {
        quoted.set(position);
      }
    }

    @Override
    protected Line buildRecord() {
      return new Line(getStartingLineNumber(), cells.isEmpty() ? List.of("") : cells, quoted, null);
    }
  }
}
