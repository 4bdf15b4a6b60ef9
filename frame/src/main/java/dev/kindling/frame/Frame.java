package dev.kindling.frame;

import dev.kindling.internal.util.Names;
import dev.kindling.internal.util.TablePrinter;
import dev.kindling.internal.util.ValueText;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.vector.Profile;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.Vector;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table in this JVM's memory: named columns of equal length. Immutable and thread-safe. Methods
 * that seem to change a frame return a new one, which shares the columns that did not change.
 */
public final class Frame implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int PRINTED_ROWS = 20;

  static {
    Frames.install(Frame::new, frame -> frame.data);
  }

  private final StructVector data;

  Frame(StructVector data) {
    this.data = data;
  }

  /** A frame of columns with equal lengths and different names. */
  public static Frame of(Column... columns) {
    return of(Arrays.asList(columns));
  }

  /** A frame of columns with equal lengths and different names. */
  public static Frame of(List<Column> columns) {
    return of(columns, columns.isEmpty() ? 0 : columns.get(0).size());
  }

  private static Frame of(List<Column> columns, int rows) {
    Field[] fields = new Field[columns.size()];
    Vector[] vectors = new Vector[columns.size()];
    Set<String> names = new HashSet<>();
    for (int i = 0; i < fields.length; i++) {
      Column column = columns.get(i);
      if (column.size() != rows) {
        throw new IllegalArgumentException(
            "column `"
                + column.name()
                + "` has "
                + column.size()
                + " values, but the frame has "
                + rows
                + " rows");
      }
      if (fields.length > 1 && !names.add(column.name())) {
        throw new IllegalArgumentException("two columns are named `" + column.name() + "`");
      }
      fields[i] = new Field(column.name(), column.type());
      vectors[i] = column.vector();
    }
    return new Frame(StructVector.of(Schema.of(fields), rows, vectors));
  }

  /**
   * A frame of one row, from names and values in turn: {@code Frame.row("n", 3, "mean", 2.5)}. Each
   * type follows from the value's class.
   */
  public static Frame row(String name, @Nullable Object value, @Nullable Object... more) {
    if (more.length % 2 != 0) {
      throw new IllegalArgumentException(
          "Frame.row takes names and values in turn, but the last name has no value");
    }
    List<Column> columns = new ArrayList<>(1 + more.length / 2);
    columns.add(Column.of(name, Collections.singletonList(value)));
    for (int i = 0; i < more.length; i += 2) {
      if (!(more[i] instanceof String next)) {
        throw new IllegalArgumentException(
            "Frame.row takes names and values in turn, but argument " + (i + 3) + " is no name");
      }
      columns.add(Column.of(next, Collections.singletonList(more[i + 1])));
    }
    return of(columns);
  }

  /** Builds a frame a row at a time. {@code columns} is Spark DDL, such as "id long, x double". */
  public static FrameBuilder builder(String columns) {
    return builder(Schema.parse(columns));
  }

  /** Builds a frame a row at a time. */
  public static FrameBuilder builder(Schema schema) {
    return new FrameBuilder(schema);
  }

  /** A frame with a row for each record, and a column for each component. */
  public static <R extends Record> Frame fromRecords(
      Class<R> type, Collection<? extends R> records) {
    return Records.write(type, records);
  }

  /** The rows of all frames in turn. There must be at least one, and all must have one schema. */
  public static Frame concat(List<Frame> frames) {
    if (frames.isEmpty()) {
      throw new IllegalArgumentException("Frame.concat needs at least one frame");
    }
    Schema schema = frames.get(0).schema();
    List<StructVector> parts = new ArrayList<>();
    for (Frame frame : frames) {
      if (!frame.schema().equals(schema)) {
        throw new IllegalArgumentException(
            "Frame.concat needs frames of one schema.\n  first: "
                + schema
                + "\n  other: "
                + frame.schema());
      }
      parts.add(frame.data);
    }
    return new Frame(StructVector.drain(schema, parts));
  }

  /** The number of rows. */
  public int rowCount() {
    return data.size();
  }

  /** The number of columns. */
  public int columnCount() {
    return schema().size();
  }

  /** The names of the columns, in order. */
  public List<String> columnNames() {
    return schema().names();
  }

  /** The names and types of the columns. */
  public Schema schema() {
    return data.schema();
  }

  /** The column of this name. The error for an unknown name lists those that exist. */
  public Column column(String name) {
    return column(schema().indexOf(name));
  }

  /** The column at a position, from 0. */
  public Column column(int position) {
    return new Column(schema().field(position).name(), data.child(position));
  }

  /** All columns, in order. */
  public List<Column> columns() {
    return IntStream.range(0, columnCount()).mapToObj(this::column).toList();
  }

  /** A copy of a numeric column that has no nulls; see {@link Column#doubles}. */
  public double[] doubles(String name) {
    return column(name).doubles();
  }

  /** A copy of a numeric column, with a value of your choice, such as NaN, for each null. */
  public double[] doubles(String name, double ifNull) {
    return column(name).doubles(ifNull);
  }

  /** Numeric columns that have no nulls, as a row of values for each row: {@code [row][column]}. */
  public double[][] matrix(String... names) {
    return matrix(Arrays.asList(names));
  }

  /** Numeric columns that have no nulls, as a row of values for each row: {@code [row][column]}. */
  public double[][] matrix(List<String> names) {
    if (names.isEmpty()) {
      throw new IllegalArgumentException(
          "matrix: name at least one column.\n  columns: " + Names.list(columnNames()));
    }
    double[][] matrix = new double[rowCount()][names.size()];
    for (int column = 0; column < names.size(); column++) {
      double[] values = doubles(names.get(column));
      for (int row = 0; row < values.length; row++) {
        matrix[row][column] = values[row];
      }
    }
    return matrix;
  }

  /** A copy of a column of strings, nulls included. */
  public @Nullable String[] strings(String name) {
    return column(name).strings();
  }

  /** A copy of a column of whole numbers that has no nulls; see {@link Column#longs}. */
  public long[] longs(String name) {
    return column(name).longs();
  }

  /** A read-only view of the rows. */
  public List<Row> rows() {
    return data.rows();
  }

  /**
   * A record for each row. A component takes the column of its name or, if there is none, the one
   * that differs only in case and separators: {@code depDelay} takes {@code dep_delay}. Other
   * columns are ignored.
   */
  public <R extends Record> List<R> toRecords(Class<R> type) {
    return Records.read(rows(), schema(), type);
  }

  /** These columns, in this order. */
  public Frame select(String... names) {
    return select(Arrays.asList(names));
  }

  /** These columns, in this order. */
  public Frame select(List<String> names) {
    return of(names.stream().map(this::column).toList(), rowCount());
  }

  /** All columns but these. */
  public Frame drop(String... names) {
    List<String> kept = new ArrayList<>(columnNames());
    Arrays.stream(names).forEach(name -> kept.remove(schema().field(name).name()));
    return select(kept);
  }

  /** Gives the column {@code from} the name {@code to}. */
  public Frame rename(String from, String to) {
    String old = schema().field(from).name();
    return rename(name -> name.equals(old) ? to : name);
  }

  /** Gives every column the name that a function makes of its old one. */
  public Frame rename(UnaryOperator<String> newName) {
    return of(
        columns().stream().map(column -> column.as(newName.apply(column.name()))).toList(),
        rowCount());
  }

  /** This frame with a column added at the end, or put in the place of the one of its name. */
  public Frame with(Column column) {
    List<Column> columns = new ArrayList<>(columns());
    if (schema().has(column.name())) {
      columns.set(schema().indexOf(column.name()), column);
    } else {
      columns.add(column);
    }
    return of(columns, columnCount() == 0 ? column.size() : rowCount());
  }

  /** The rows that pass the test, in order. */
  public Frame filter(Predicate<? super Row> test) {
    List<Row> rows = rows();
    int[] kept = IntStream.range(0, rowCount()).filter(i -> test.test(rows.get(i))).toArray();
    return kept.length == rowCount() ? this : new Frame(data.take(kept));
  }

  /** The rows in the given order. Equal rows keep theirs. */
  public Frame sort(Comparator<? super Row> order) {
    List<Row> rows = rows();
    return new Frame(
        data.take(RowOrders.sorted(rowCount(), Comparator.comparing(rows::get, order))));
  }

  /**
   * Orders the rows by columns, ascending, as a table's {@code arrange} does: nulls and NaN come
   * last, text goes by code points, and ties keep their order.
   */
  public Frame arrange(String... names) {
    return new Frame(RowOrders.arrange(data, columns(names), false));
  }

  /**
   * As {@link #arrange}, but descending. Nulls and NaN still come last. To mix directions, sort by
   * the least significant column first.
   */
  public Frame arrangeDescending(String... names) {
    return new Frame(RowOrders.arrange(data, columns(names), true));
  }

  /**
   * The frames that a function gets after a table's {@code groupBy}, in the order of their keys.
   * Each has all columns, and its rows in this frame's order. Null keys form one group, and so do
   * NaN keys, and 0.0 with -0.0.
   */
  public List<Frame> groups(String... keys) {
    return RowOrders.groups(data, columns(keys)).stream().map(Frame::new).toList();
  }

  private List<Column> columns(String[] names) {
    return Arrays.stream(names).map(this::column).toList();
  }

  /**
   * A row for each column: its type, values, nulls, mean, standard deviation, least and greatest.
   * It is what a table's {@code summary} gives for the same rows.
   */
  public Frame summary() {
    return Profile.summary(
        IntStream.range(0, columnCount())
            .mapToObj(i -> Profile.of(schema().field(i), data.child(i)))
            .toList());
  }

  /** The first {@code n} rows, or all if there are fewer. */
  public Frame head(int n) {
    return slice(0, Math.min(n, rowCount()));
  }

  /** The rows from {@code from} up to, but not including, {@code to}. */
  public Frame slice(int from, int to) {
    Objects.checkFromToIndex(from, to, rowCount());
    return new Frame(data.slice(from, to));
  }

  /**
   * Whether the other is a frame of the same schema and values. NaN equals NaN; 0.0 is not -0.0.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Frame that
        && schema().equals(that.schema())
        && rows().equals(that.rows());
  }

  @Override
  public int hashCode() {
    return 31 * schema().hashCode() + rowCount();
  }

  /** The first 20 rows as a table. */
  @Override
  public String toString() {
    return toString(PRINTED_ROWS);
  }

  /** The first rows as a table, with long text cut short and fractions rounded to 7 digits. */
  public String toString(int maxRows) {
    String table = TablePrinter.print(head(maxRows), ValueText::brief);
    int more = rowCount() - maxRows;
    return more <= 0 ? table : table + "\n... " + more + (more == 1 ? " more row" : " more rows");
  }
}
