package dev.kindling;

import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.csv.CsvFile;
import dev.kindling.internal.csv.CsvPrinter;
import dev.kindling.internal.csv.CsvSettings;
import dev.kindling.internal.csv.DateOrder;
import dev.kindling.internal.util.AtomicFiles;
import dev.kindling.internal.util.ByteSource;
import dev.kindling.internal.vector.BatchSource;
import dev.kindling.internal.vector.Frames;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/**
 * Reads and writes CSV files on this machine. Immutable.
 *
 * <p>It finds the delimiter and the decimal mark, takes names from the header, and gives each
 * column the type that changes none of its values: {@code 007} stays text. Empty cells are null,
 * and so is {@code NA} where the file shows that it means that. A file that could be read in two
 * ways, or in none, is an {@link IllegalArgumentException} that names the line, the cause and the
 * setting that decides it.
 */
public final class Csv {
  private final CsvSettings settings;

  private Csv(CsvSettings settings) {
    this.settings = settings;
  }

  /** Reads a file with no help. */
  public static Frame read(Path file) {
    return options().load(file);
  }

  /**
   * Writes a frame as UTF-8, with commas and a header. Every value is exact, null is an empty cell,
   * and nested values are JSON. The file is replaced only once it is whole.
   *
   * @throws UncheckedIOException if the file cannot be written
   */
  public static void write(Frame frame, Path file) {
    try {
      AtomicFiles.write(file, out -> CsvPrinter.print(frame.schema(), List.of(frame), ',', out));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts settings for a file that needs help; finish with {@link #load}. */
  public static Csv options() {
    CsvSettings settings = new CsvSettings();
    settings.notes = note -> LoggerFactory.getLogger("dev.kindling").info(note);
    return new Csv(settings);
  }

  /** With the types of some or all columns, in Spark DDL. A value that does not fit is an error. */
  public Csv types(String columns) {
    return with(changed -> changed.setTypes(columns));
  }

  /**
   * With the types of a table that the rows are for. They hold for the columns that the file has,
   * whatever the case of their names, unless {@link #types} names another.
   */
  public Csv typesLike(Schema table) {
    return with(changed -> changed.tableTypes = table);
  }

  /** With this character between cells. */
  public Csv delimiter(char delimiter) {
    return with(changed -> changed.delimiter = delimiter);
  }

  /** With a point or a comma before the fraction. The other may then separate thousands. */
  public Csv decimalMark(char mark) {
    return with(changed -> changed.setDecimalMark(mark));
  }

  /**
   * With dates whose parts stand in this order: {@code "dmy"}, {@code "mdy"} or {@code "ymd"}. A
   * year of two digits is then from 1969 to 2068.
   */
  public Csv dateOrder(String order) {
    return with(changed -> changed.dateOrder = DateOrder.parse(order));
  }

  /** With rows of nothing but delimiters read as rows of nulls, or skipped as padding. */
  public Csv keepEmptyRows(boolean keep) {
    return with(changed -> changed.keepsEmptyRows = keep);
  }

  /** With the header after this many lines. */
  public Csv skipLines(int lines) {
    return with(changed -> changed.setSkipLines(lines));
  }

  /** With these texts, and no others, meaning null in every column. An empty cell always does. */
  public Csv nulls(String... texts) {
    return with(changed -> changed.nulls = Set.copyOf(List.of(texts)));
  }

  /** With this encoding, in place of UTF-8, unless the file begins with a byte order mark. */
  public Csv charset(Charset charset) {
    return with(changed -> changed.charset = charset);
  }

  /**
   * Reads a file with these settings.
   *
   * @throws UncheckedIOException if the file cannot be read
   */
  public Frame load(Path file) {
    try (BatchSource rows = CsvFile.open(bytesOf(file), settings)) {
      return Frames.wrap(rows.drain());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ByteSource bytesOf(Path file) throws IOException {
    if (Files.isRegularFile(file)) {
      return () -> Files.newInputStream(file);
    }
    // A pipe can be read only once.
    byte[] bytes = Files.readAllBytes(file);
    return () -> new ByteArrayInputStream(bytes);
  }

  private Csv with(Consumer<CsvSettings> change) {
    CsvSettings changed = settings.copy();
    change.accept(changed);
    return new Csv(changed);
  }
}
