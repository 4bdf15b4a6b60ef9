package dev.kindling;

import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.csv.CsvColumns;
import dev.kindling.internal.csv.CsvGrid;
import dev.kindling.internal.csv.CsvSettings;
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
 * Reads a CSV file on this machine into a frame. Immutable.
 *
 * <p>It finds the delimiter and the decimal mark, takes names from the header, and gives each
 * column the type that changes none of its values: {@code 007} stays text. Empty cells and {@code
 * NA} are null. A file that could be read in two ways, or in none, is an {@link
 * IllegalArgumentException} that names the line, the cause and the setting that decides it.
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

  /** Starts settings for a file that needs help; finish with {@link #load}. */
  public static Csv options() {
    CsvSettings settings = new CsvSettings();
    settings.notes = note -> LoggerFactory.getLogger("dev.kindling").info(note);
    return new Csv(settings);
  }

  /** With the types of some or all columns, in Spark DDL. A value that does not fit is an error. */
  public Csv types(String columns) {
    return with(changed -> changed.types = parseTypes(columns));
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
    if (mark != '.' && mark != ',') {
      throw new IllegalArgumentException("the decimal mark is a point or a comma, not " + mark);
    }
    return with(changed -> changed.decimalMark = mark);
  }

  /** With the header after this many lines. */
  public Csv skipLines(int lines) {
    return with(changed -> changed.skipLines = lines);
  }

  /** With these texts, in place of {@code NA}, meaning null. An empty cell always does. */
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
    try {
      return CsvColumns.toFrame(CsvGrid.read(Files.readAllBytes(file), settings), settings);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Schema parseTypes(String columns) {
    try {
      return Schema.parse(columns);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "`types` is not Spark DDL such as \"id long, x double\": " + e.getMessage(), e);
    }
  }

  private Csv with(Consumer<CsvSettings> change) {
    CsvSettings changed = settings.copy();
    change.accept(changed);
    return new Csv(changed);
  }
}
