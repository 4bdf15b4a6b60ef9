package dev.kindling.internal.csv;

import dev.kindling.internal.util.ByteSource;
import dev.kindling.internal.vector.BatchSource;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;

/** Finds how a CSV file is laid out, and opens it. */
public final class CsvFile {
  private static final String DELIMITERS = "\t;,|";
  private static final int HEAD_BYTES = 1 << 16;

  private CsvFile() {}

  /** Reads the whole file once, to choose its types. Its rows are then read as they are taken. */
  public static BatchSource open(ByteSource bytes, CsvSettings given) throws IOException {
    CsvSettings settings = given.copy();
    List<Line> first = sample(bytes, '\0', settings, 1);
    boolean hinted = !first.isEmpty() && first.get(0).cell(0).matches("sep=.");
    if (hinted) {
      // Excel's hint.
      settings.delimiter =
          Objects.requireNonNullElse(settings.delimiter, first.get(0).cell(0).charAt(4));
      settings.skipLines = Math.toIntExact(first.get(0).number());
    }
    char delimiter =
        settings.delimiter != null ? settings.delimiter : findDelimiter(bytes, settings);
    return CsvRows.open(
        () -> new CsvLines(bytes, delimiter, settings), dialect(bytes, delimiter, hinted), given);
  }

  private static Dialect dialect(ByteSource bytes, char delimiter, boolean hinted)
      throws IOException {
    byte[] head;
    try (InputStream in = bytes.open()) {
      head = in.readNBytes(HEAD_BYTES);
    }
    boolean hasMark = head.length > 0 && Byte.toUnsignedInt(head[0]) >= 0xEF;
    int end = 0;
    while (end < head.length && head[end] != '\r' && head[end] != '\n') {
      end++;
    }
    return new Dialect(
        delimiter, hinted || hasMark || delimiter == ';', end < head.length && head[end] == '\r');
  }

  /** The first filled records, or none if their quotes make no sense with this delimiter. */
  private static List<Line> sample(
      ByteSource bytes, char delimiter, CsvSettings settings, int limit) throws IOException {
    try {
      return CsvHeader.sample(() -> new CsvLines(bytes, delimiter, settings), limit);
    } catch (IllegalArgumentException e) {
      return List.of();
    }
  }

  /**
   * The delimiter that gives most records one width above 1. A comma loses a tie with a tab or a
   * semicolon, since it is the most likely to be part of a value.
   */
  private static char findDelimiter(ByteSource bytes, CsvSettings settings) throws IOException {
    char best = ',';
    long bestScore = 0;
    for (int i = 0; i < DELIMITERS.length(); i++) {
      List<Line> sample = sample(bytes, DELIMITERS.charAt(i), settings, CsvHeader.SAMPLE);
      int width = CsvHeader.usualWidth(sample);
      long agreeing = sample.stream().filter(line -> line.cells().size() == width).count();
      boolean inHeader = !sample.isEmpty() && sample.get(0).cells().size() == width;
      // Text in one column may hold any of these, so only a header or a real table speaks for one.
      long score =
          width > 1 && (inHeader || width > 2) ? agreeing * (CsvLines.MAX_COLUMNS + 1) + width : 0;
      if (score > bestScore) {
        best = DELIMITERS.charAt(i);
        bestScore = score;
      }
    }
    return best;
  }
}
