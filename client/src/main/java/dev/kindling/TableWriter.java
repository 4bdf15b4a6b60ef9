package dev.kindling;

import dev.kindling.internal.driver.WriteMode;
import dev.kindling.internal.read.FormatOptions;
import dev.kindling.internal.write.WriteRequest;
import dev.kindling.internal.write.Writes;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes a table's rows, on the cluster. Immutable.
 *
 * <p>A write stores exactly the values given, or fails and leaves what was there. It happens at
 * most once, whatever the network does. It fails if its target exists, unless {@link #append},
 * {@link #overwrite}, {@link #overwritePartitions} or {@link #upsert} was called; each of those
 * creates a target that does not exist. An existing table keeps its format, partitioning,
 * properties and history, and columns are matched by name.
 */
public final class TableWriter {
  private final Table rows;
  private final WriteRequest request;

  TableWriter(Table rows) {
    this(rows, new WriteRequest(WriteMode.CREATE, List.of(), null, null, Map.of()));
  }

  private TableWriter(Table rows, WriteRequest request) {
    this.rows = rows;
    this.request = request;
  }

  /**
   * Adds to what the target holds. A value is converted to its column's type only if that loses
   * nothing; otherwise no row is added.
   */
  public TableWriter append() {
    return inMode(WriteMode.APPEND, List.of());
  }

  /** Replaces all that the target holds. The rows may come from it, and may have other columns. */
  public TableWriter overwrite() {
    return inMode(WriteMode.OVERWRITE, List.of());
  }

  /** Replaces the partitions that these rows belong to, and keeps the others. */
  public TableWriter overwritePartitions() {
    return inMode(WriteMode.OVERWRITE_PARTITIONS, List.of());
  }

  /**
   * Updates the rows of a Delta or Iceberg table that have the same keys, and inserts the others. A
   * null key matches a null. Two of the given rows with the same keys are an error.
   */
  public TableWriter upsert(String... keys) {
    if (keys.length == 0) {
      throw new QueryException(
          "upsert: name the columns that identify a row, as in upsert(\"id\").");
    }
    return inMode(WriteMode.UPSERT, columns("upsert", keys));
  }

  private TableWriter inMode(WriteMode mode, List<String> keys) {
    return new TableWriter(rows, request.withMode(mode, keys));
  }

  /** With an option of Spark's data source. */
  public TableWriter option(String name, Object value) {
    return new TableWriter(
        rows, request.withOptions(FormatOptions.with(request.options(), name, value)));
  }

  /** With a partition for each value of these columns or, given none, with no partitions. */
  public TableWriter partitionBy(String... names) {
    return new TableWriter(rows, request.withPartitionBy(columns("partitionBy", names)));
  }

  private List<String> columns(String call, String[] names) {
    return Calls.named(
        call,
        () ->
            List.of(names).stream()
                .map(name -> rows.schema().field(name).name())
                .distinct()
                .toList());
  }

  /**
   * In any format that the server has, such as {@code delta}. The default is that of the target or,
   * for a new one, the server's.
   */
  public TableWriter format(String name) {
    return new TableWriter(rows, request.withFormat(name));
  }

  /** Writes a folder of Parquet files. */
  public WriteResult parquet(String path) {
    return format("parquet").save(path);
  }

  /** Writes a folder of ORC files. */
  public WriteResult orc(String path) {
    return format("orc").save(path);
  }

  /** Writes a folder of CSV files, each with a header. */
  public WriteResult csv(String path) {
    return format("csv").save(path);
  }

  /** Writes a folder of files with a JSON object on each line. */
  public WriteResult json(String path) {
    return format("json").save(path);
  }

  /** Writes to a path, which is never a pattern. */
  public WriteResult save(String path) {
    return write(null, path);
  }

  /** Writes to where the options say, as for {@code jdbc}. */
  public WriteResult save() {
    return write(null, null);
  }

  /** Writes a table in the catalog. */
  public WriteResult table(String name) {
    return write(name, null);
  }

  private WriteResult write(@Nullable String table, @Nullable String path) {
    return new WriteResult(Writes.run(rows.session(), rows.output(), request, table, path));
  }
}
