package dev.kindling.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Splits a CSV file into records, with FastCSV, and remembers which cells were in quotes. */
final class CsvLines extends AbstractBaseCsvCallbackHandler<CsvLines.Line> {
  static final int MAX_COLUMNS = 16_384;

  /** One record; {@code number} is the line on which it begins. */
  record Line(long number, List<String> cells, BitSet quoted) {
    /** The position after the last cell that holds something. */
    int filledWidth() {
      int width = cells.size();
      while (width > 0 && cells.get(width - 1).isBlank()) {
        width--;
      }
      return width;
    }

    boolean isAllText() {
      return cells.stream().allMatch(cell -> CsvValues.number(cell, '.') == null);
    }

    long filledCount() {
      return cells.stream().filter(cell -> !cell.isBlank()).count();
    }
  }

  private List<String> cells = new ArrayList<>();
  private BitSet quoted = new BitSet();

  private CsvLines() {}

  /** The first records, or none if their quotes make no sense with this delimiter. */
  static List<Line> sample(byte[] bytes, char delimiter, CsvSettings settings, int limit) {
    try {
      return read(bytes, delimiter, settings, limit);
    } catch (IllegalArgumentException e) {
      return List.of();
    }
  }

  static List<Line> read(byte[] bytes, char delimiter, CsvSettings settings, long limit) {
    var builder =
        CsvReader.builder()
            .fieldSeparator(delimiter)
            .detectBomHeader(true)
            .skipEmptyLines(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .trimWhitespacesAroundQuotes(true)
            .allowUnclosedQuote(false);
    try (CsvReader<Line> reader =
        builder.build(
            new CsvLines(),
            new ByteArrayInputStream(bytes),
            Objects.requireNonNullElse(settings.charset, UTF_8))) {
      reader.skipLines(Objects.requireNonNullElse(settings.skipLines, 0));
      return reader.stream().limit(limit).toList();
    } catch (CsvParseException e) {
      throw new IllegalArgumentException(
          Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
                  .map(Throwable::getMessage)
                  .collect(Collectors.joining(": "))
              + ". A quote inside a quoted cell is written twice.",
          e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  protected void handleBegin(long startingLineNumber) {
    cells = new ArrayList<>();
    quoted = new BitSet();
  }

  @Override
  protected void handleField(
      int position, char[] buffer, int offset, int length, boolean inQuotes) {
    if (position == MAX_COLUMNS) {
      throw new CsvParseException("a row has more than " + MAX_COLUMNS + " cells");
    }
    cells.add(new String(buffer, offset, length));
    quoted.set(position, inQuotes);
  }

  @Override
  protected Line buildRecord() {
    return new Line(getStartingLineNumber(), cells.isEmpty() ? List.of("") : cells, quoted);
  }
}
