package dev.kindling.files;

import dev.kindling.files.internal.json.JsonPrinter;
import dev.kindling.files.internal.parquet.ParquetWriter;
import dev.kindling.files.internal.xlsx.XlsxWriter;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.arrow.ArrowWriter;
import dev.kindling.internal.csv.CsvPrinter;
import dev.kindling.internal.util.Lookahead;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** The formats of data files, each with the endings that name it. */
public enum FileFormat {
  /** {@code .csv}: text with a header, and commas between cells. */
  CSV("csv"),
  /** {@code .tsv} and {@code .tab}: the same with tabs. */
  TSV("tsv tab"),
  /** {@code .json}: an array with an object for each row. */
  JSON("json"),
  /** {@code .jsonl} and {@code .ndjson}: an object on each line. */
  JSONL("jsonl ndjson"),
  /** {@code .parquet} and {@code .pq}. */
  PARQUET("parquet pq"),
  /** {@code .arrow}, {@code .feather} and {@code .ipc}: Arrow's file format, which is Feather 2. */
  ARROW("arrow feather ipc"),
  /** {@code .arrows}: Arrow's stream format. */
  ARROW_STREAM("arrows"),
  /** {@code .xlsx}: a sheet of an Excel workbook. */
  XLSX("xlsx"),
  /** {@code .rds}: a data frame that R saved. It can only be read. */
  RDS("rds");

  private final String endings;

  FileFormat(String endings) {
    this.endings = endings;
  }

  /** The format that a file's ending names, in any case, and with or without {@code .gz}. */
  public static Optional<FileFormat> of(Path file) {
    return named(file.toString());
  }

  static Optional<FileFormat> named(String name) {
    String ending = FileNames.ending(name);
    return Arrays.stream(values())
        .filter(format -> List.of(format.endings.split(" ")).contains(ending))
        .findFirst();
  }

  /** Whether the format compresses its own contents, so that its files take no {@code .gz}. */
  public boolean isCompressed() {
    return this == PARQUET || this == XLSX || this == RDS;
  }

  /**
   * Writes frames of one schema, each as it comes, and leaves the stream open.
   *
   * @throws IllegalArgumentException if the format cannot hold a column or a value
   */
  public void write(Schema schema, Iterable<Frame> frames, OutputStream out) throws IOException {
    Iterable<Frame> checked =
        () -> {
          Iterator<Frame> each = frames.iterator();
          return Lookahead.of(() -> each.hasNext() ? requireSchema(each.next(), schema) : null);
        };
    switch (this) {
      case CSV -> CsvPrinter.print(schema, checked, ',', out);
      case TSV -> CsvPrinter.print(schema, checked, '\t', out);
      case JSON, JSONL -> JsonPrinter.print(schema, checked, this == JSONL, out);
      case PARQUET -> ParquetWriter.write(schema, checked, out);
      case ARROW, ARROW_STREAM -> ArrowWriter.writeAll(schema, checked, out, this == ARROW);
      case XLSX -> XlsxWriter.write(schema, checked, out);
      case RDS ->
          throw new IllegalArgumentException(
              "rds files can only be read. R reads .parquet and .feather with its arrow package.");
    }
  }

  private static Frame requireSchema(Frame frame, Schema schema) {
    if (!frame.schema().equals(schema)) {
      throw new IllegalArgumentException(
          "a frame has the columns (" + frame.schema() + "), and not (" + schema + ").");
    }
    return frame;
  }
}
