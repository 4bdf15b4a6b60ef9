package dev.kindling;

import dev.kindling.internal.io.FormatOptions;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Identifiers;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes a table's rows, on the cluster. Immutable. A write fails if its target exists, unless
 * {@link #append} or {@link #overwrite} was called. It happens at most once, whatever the network
 * does.
 */
public final class TableWriter {
  private final Table rel;
  private final Action.Mode mode;
  private final Map<String, String> options;
  private final List<String> partitionBy;
  private final @Nullable String format;

  TableWriter(Table rel) {
    this(rel, Action.Mode.CREATE, Map.of(), List.of(), null);
  }

  private TableWriter(
      Table rel,
      Action.Mode mode,
      Map<String, String> options,
      List<String> partitionBy,
      @Nullable String format) {
    this.rel = rel;
    this.mode = mode;
    this.options = options;
    this.partitionBy = partitionBy;
    this.format = format;
  }

  /** Adds to what the target holds. A table's columns are matched by name. */
  public TableWriter append() {
    return new TableWriter(rel, Action.Mode.APPEND, options, partitionBy, format);
  }

  /** Replaces all that the target holds. */
  public TableWriter overwrite() {
    return new TableWriter(rel, Action.Mode.OVERWRITE, options, partitionBy, format);
  }

  /** With an option of Spark's data source. */
  public TableWriter option(String name, Object value) {
    return new TableWriter(
        rel, mode, FormatOptions.with(options, name, value), partitionBy, format);
  }

  /** With a folder for each value of these columns. */
  public TableWriter partitionBy(String... names) {
    return new TableWriter(
        rel,
        mode,
        options,
        Calls.named(
            "partitionBy",
            () -> Arrays.stream(names).map(name -> rel.schema().field(name).name()).toList()),
        format);
  }

  /** In any format that the server has, such as {@code delta}. The default is the server's. */
  public TableWriter format(String name) {
    return new TableWriter(rel, mode, options, partitionBy, name);
  }

  /** Writes a folder of Parquet files. */
  public void parquet(String path) {
    format("parquet").save(path);
  }

  /** Writes a folder of ORC files. */
  public void orc(String path) {
    format("orc").save(path);
  }

  /** Writes a folder of CSV files, each with a header. */
  public void csv(String path) {
    format("csv").save(path);
  }

  /** Writes a folder of files with a JSON object on each line. */
  public void json(String path) {
    format("json").save(path);
  }

  /** Writes to a path. */
  public void save(String path) {
    write(null, path);
  }

  /** Writes to where the options say, as for {@code jdbc}. */
  public void save() {
    write(null, null);
  }

  /** Writes a table in the catalog. */
  public void table(String name) {
    write(Identifiers.quote(name), null);
  }

  private void write(@Nullable String table, @Nullable String path) {
    rel.session()
        .commands()
        .run(
            new Action.Write(
                rel.output(),
                format,
                table,
                path,
                mode,
                FormatOptions.forWriting(format, options),
                partitionBy));
  }
}
