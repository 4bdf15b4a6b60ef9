package dev.kindling.internal.write;

import dev.kindling.internal.driver.WriteMode;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.read.FormatOptions;
import dev.kindling.internal.wire.SqlFragments;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A write to a table that has no transactions, and whose files the driver cannot move. It takes
 * Spark's own writes, and runs any that could lose data from a {@link CopiedWrite copy}.
 */
final class CatalogWrite {
  private CatalogWrite() {}

  static OptionalLong run(WriteRun run, String table, String format, @Nullable Existing existing) {
    Shape planned = Writes.shape(run, existing);
    boolean files = Formats.isPlainFiles(format);
    Shape shape =
        files ? planned.withColumns(planned.columns().withLast(planned.partitioning())) : planned;
    Map<String, String> options = FileTableWrite.newTableOptions(run, format, shape);
    Map<String, String> reading = existing == null || shape.redefines() ? options : Map.of();
    String limited = existing == null ? format : existing.fileFormat();
    Action.Rows rows =
        run.rows(shape.within(FileTableWrite.limits(run, limited, reading, reading)).columns());
    if (existing == null) {
      Action.Method method =
          shape.mode() == WriteMode.OVERWRITE
              ? Action.Method.SAVE_OVERWRITE
              : Action.Method.SAVE_NEW;
      // A first write that fails in its rows would leave a folder that blocks the name.
      return CopiedWrite.run(
          run,
          rows,
          copy -> run.write(save(copy, method, run.request.format(), table, options, shape)));
    }
    if (shape.redefines()) {
      return replace(run, table, existing, shape, rows, options);
    }
    if (shape.mode() == WriteMode.APPEND && files) {
      run.targetMayChange("");
      return run.write(insert(rows, Action.Method.INSERT, table, options));
    }
    Action.Method method = method(run, shape, existing, files);
    return CopiedWrite.run(run, rows, copy -> run.write(insert(copy, method, table, options)));
  }

  private static Action.Method method(WriteRun run, Shape shape, Existing existing, boolean files) {
    if (shape.mode() == WriteMode.APPEND) {
      return Action.Method.INSERT;
    }
    boolean partitions = shape.mode() == WriteMode.OVERWRITE_PARTITIONS;
    // Here only the session's setting tells Spark which is meant, and Hive's tables ignore it.
    boolean keepsOthers = existing.format().equals("hive") || Writes.isDynamic(run.session);
    if (shape.partitioning().isEmpty() || partitions == keepsOthers) {
      return Action.Method.INSERT_OVERWRITE;
    }
    if (!files) {
      return partitions ? Action.Method.V2_OVERWRITE_PARTITIONS : Action.Method.V2_OVERWRITE;
    }
    throw new IllegalArgumentException(
        "Kindling cannot move the files of %s on this server, and Spark would %s its other partitions.\n  %s"
            .formatted(
                run.target(),
                partitions ? "drop" : "keep",
                existing.format().equals("hive")
                    ? "Use overwritePartitions(), and drop the others with ALTER TABLE."
                    : "Set spark.sql.sources.partitionOverwriteMode to "
                        + (partitions ? "dynamic" : "static")
                        + " first."));
  }

  /** Spark drops the table and makes it again, so what it had is put back. */
  private static OptionalLong replace(
      WriteRun run,
      String table,
      Existing existing,
      Shape shape,
      Action.Rows rows,
      Map<String, String> options) {
    Map<String, String> details = existing.details();
    if (existing.format().equals("hive")
        || details.containsKey("Num Buckets")
        || details.containsKey("Storage Properties")) {
      throw new IllegalArgumentException(
          "the columns of %s cannot be changed on this server without losing its buckets or options.\n  Write a new table."
              .formatted(run.target()));
    }
    List<String> properties = new ArrayList<>();
    TableWrite.properties(run.session, table)
        .forEach(
            (key, value) ->
                properties.add(SqlFragments.literal(key) + " = " + SqlFragments.literal(value)));
    if (details.containsKey("Comment")) {
      properties.add("'comment' = " + SqlFragments.literal(details.get("Comment")));
    }
    String location = details.get("Location");
    Map<String, String> all =
        location != null && "EXTERNAL".equals(details.get("Type"))
            ? FormatOptions.with(options, "path", location)
            : options;
    String format = existing.format().isEmpty() ? null : existing.format();
    return CopiedWrite.run(
        run,
        rows,
        copy -> {
          OptionalLong count =
              run.write(save(copy, Action.Method.SAVE_OVERWRITE, format, table, all, shape));
          if (!properties.isEmpty()) {
            run.sql(
                "ALTER TABLE "
                    + table
                    + " SET TBLPROPERTIES ("
                    + String.join(", ", properties)
                    + ")");
          }
          return count;
        });
  }

  private static Action.Write save(
      Action.Rows rows,
      Action.Method method,
      @Nullable String format,
      String table,
      Map<String, String> options,
      Shape shape) {
    return new Action.Write(
        rows, method, format, table, null, options, shape.partitioning(), false);
  }

  private static Action.Write insert(
      Action.Rows rows, Action.Method method, String table, Map<String, String> options) {
    return new Action.Write(rows, method, null, table, null, options, List.of(), true);
  }
}
