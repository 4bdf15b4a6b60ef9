package dev.kindling.files;

import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.csv.DateOrder;
import dev.kindling.internal.util.AtomicFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.zip.GZIPOutputStream;

/**
 * Reads and writes data files on this machine, in any {@link FileFormat}. Immutable.
 *
 * <pre>{@code
 * Frame cars = DataFiles.read(Path.of("cars.parquet"));
 * DataFiles.write(cars, Path.of("cars.csv.gz"));
 * Frame sales = DataFiles.options().sheet("2026").dateOrder("dmy").load(Path.of("sales.xlsx"));
 * }</pre>
 *
 * <p>A column gets a type that holds all its values. A file that is damaged, or could be read in
 * two ways, is an {@link IllegalArgumentException} that names the place, the cause and the setting
 * that decides it. A file that cannot be opened is an {@link UncheckedIOException}. What was
 * guessed is logged.
 */
public final class DataFiles {
  private final ReadSettings settings;

  private DataFiles(ReadSettings settings) {
    this.settings = settings;
  }

  /** Reads a file with no help. */
  public static Frame read(Path file) {
    return options().load(file);
  }

  /** Writes a frame in the format of the file's ending. It is replaced only once it is whole. */
  public static void write(Frame frame, Path file) {
    write(frame.schema(), List.of(frame), file);
  }

  /** Writes frames of one schema as they come, such as a query's {@code batches()}. */
  public static void write(Schema schema, Iterable<Frame> frames, Path file) {
    FileFormat format = FileFormat.of(file).orElse(null);
    boolean gzipped = FileNames.isGzipped(file);
    if (format == null || (gzipped && format.isCompressed())) {
      throw new IllegalArgumentException(
          file
              + ": the ending names no format that can be written. Use .parquet or .xlsx; or .csv, .tsv, .json, .jsonl, .arrow, .feather or .arrows, each also with .gz.");
    }
    try {
      AtomicFiles.write(
          file,
          out -> {
            try (OutputStream stream = gzipped ? new GZIPOutputStream(out, 1 << 16) : out) {
              format.write(schema, frames, stream);
            }
          });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts settings for a file that needs help; finish with {@link #load} or {@link #open}. */
  public static DataFiles options() {
    return new DataFiles(new ReadSettings());
  }

  /** With this format, for a text file whose ending names another or none. */
  public DataFiles format(FileFormat format) {
    return with(changed -> changed.format = format);
  }

  /** With the types of some or all columns, in Spark DDL. A value that does not fit is an error. */
  public DataFiles types(String columns) {
    return with(changed -> changed.cells.setTypes(columns));
  }

  /**
   * With the types of a table that the rows are for. They hold for the columns that a CSV, JSON or
   * xlsx file has, whatever the case of their names, unless {@link #types} names another.
   */
  public DataFiles typesLike(Schema table) {
    return with(changed -> changed.cells.tableTypes = table);
  }

  /** As {@link #typesLike}, but a column whose values do not all fit gets a type of its own. */
  public DataFiles preferTypes(Schema table) {
    return with(changed -> changed.cells.preferredTypes = table);
  }

  /** With this sheet of a workbook. It is needed if several sheets hold something. */
  public DataFiles sheet(String name) {
    return with(changed -> changed.sheet = name);
  }

  /** With this character between the cells of a CSV file. */
  public DataFiles delimiter(char delimiter) {
    return with(changed -> changed.cells.delimiter = delimiter);
  }

  /** With a point or a comma before the fraction. The other may then separate thousands. */
  public DataFiles decimalMark(char mark) {
    return with(changed -> changed.cells.setDecimalMark(mark));
  }

  /**
   * With dates whose parts stand in this order: {@code "dmy"}, {@code "mdy"} or {@code "ymd"}. A
   * year of two digits is then from 1969 to 2068.
   */
  public DataFiles dateOrder(String order) {
    return with(changed -> changed.cells.dateOrder = DateOrder.parse(order));
  }

  /** With the header after this many lines of a CSV file, or rows of a sheet. */
  public DataFiles skipLines(int lines) {
    return with(changed -> changed.cells.setSkipLines(lines));
  }

  /** With rows that have no value read as rows of nulls, or skipped as padding. */
  public DataFiles keepEmptyRows(boolean keep) {
    return with(changed -> changed.cells.keepsEmptyRows = keep);
  }

  /** With these texts, and no others, meaning null in every column. An empty cell always does. */
  public DataFiles nulls(String... texts) {
    return with(changed -> changed.cells.nulls = Set.copyOf(List.of(texts)));
  }

  /** With this encoding, in place of UTF-8. */
  public DataFiles charset(Charset charset) {
    return with(changed -> changed.cells.charset = charset);
  }

  /** With a listener that is told, many times, what share of the reading is done: 0 to 1. */
  public DataFiles onProgress(DoubleConsumer listener) {
    return with(changed -> changed.progress = listener);
  }

  /** Reads all of a file with these settings. */
  public Frame load(Path file) {
    try (FileBatches batches = open(file)) {
      return batches.collect();
    }
  }

  /**
   * Opens a file to be read a batch at a time. A text file or a sheet is first read once, to choose
   * its types.
   */
  public FileBatches open(Path file) {
    return new FileBatches(file.toString(), () -> FileOpener.open(file, settings));
  }

  /**
   * As {@link #open(Path)}, for bytes that can be read only once. They are copied to a temporary
   * file, and the stream is left open.
   *
   * @param name what messages call the bytes; its ending counts as a file's does
   */
  public FileBatches open(InputStream bytes, String name) {
    return new FileBatches(name, () -> FileOpener.open(bytes, name, settings));
  }

  private DataFiles with(Consumer<ReadSettings> change) {
    ReadSettings changed = settings.copy();
    change.accept(changed);
    return new DataFiles(changed);
  }
}
