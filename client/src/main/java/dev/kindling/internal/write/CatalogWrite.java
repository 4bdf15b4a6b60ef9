package dev.kindling.internal.write;

import dev.kindling.internal.driver.FolderFacts;
import dev.kindling.internal.driver.WriteMode;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.read.FormatOptions;
import dev.kindling.internal.wire.SqlFragments;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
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
    Map<String, String> reading =
        existing == null || shape.redefines() ? options : existing.options();
    String limited = existing == null ? format : existing.fileFormat();
    StoredColumns columns =
        shape.within(FileTableWrite.limits(run, limited, reading, reading)).columns();
    if (existing == null) {
      String path = options.get("path");
      if (files && path != null) {
        FolderFacts folder = new FolderProbe(run.session, path, run.request.options()).facts(false);
        FolderGuards.requireFreeForNewTable(run, shape.mode(), folder, format);
      }
      Action.Method method =
          shape.mode() == WriteMode.OVERWRITE
              ? Action.Method.SAVE_OVERWRITE
              : Action.Method.SAVE_NEW;
      Consumer<Action.Rows> create =
          copy -> run.write(save(copy, method, run.request.format(), table, options, shape));
      // A first write that fails in its rows would leave a folder that blocks the name.
      return method == Action.Method.SAVE_OVERWRITE && path != null
          ? CopiedWrite.replacing(
              run, columns, replacement(format, path, false, shape, options), create)
          : CopiedWrite.adding(run, columns, create);
    }
    String location = existing.details().get("Location");
    if (shape.mode() == WriteMode.OVERWRITE
        && files
        && !format.equals("hive")
        && existing.isExternal()
        && location != null) {
      FolderGuards.requireNoOtherFolder(
          location, new FolderProbe(run.session, location, run.request.options()).facts(true));
    }
    if (shape.redefines()) {
      return replace(run, table, existing, shape, columns, options);
    }
    if (shape.mode() == WriteMode.APPEND && files) {
      run.targetMayChange("");
      return run.write(insert(run.rows(columns), Action.Method.INSERT, table, options, true));
    }
    Action.Method method = method(run, shape, existing, files);
    Consumer<Action.Rows> fill = copy -> run.write(insert(copy, method, table, options, false));
    return method == Action.Method.INSERT
        ? CopiedWrite.adding(run, columns, fill)
        : CopiedWrite.replacing(run, columns, replacement(existing, shape, null), fill);
  }

  private static CopiedWrite.Replacement replacement(
      Existing table, Shape shape, @Nullable Map<String, String> options) {
    String folder = Formats.isPlainFiles(table.format()) ? table.details().get("Location") : null;
    return replacement(table.format(), folder, !table.isExternal(), shape, options);
  }

  private static CopiedWrite.Replacement replacement(
      String format,
      @Nullable String folder,
      boolean managed,
      Shape shape,
      @Nullable Map<String, String> options) {
    boolean canBeTried = Formats.isPlainFiles(format) && !format.equals("hive");
    return new CopiedWrite.Replacement(
        format, folder, managed, shape.partitioning(), canBeTried ? options : null);
  }

  private static Action.Method method(WriteRun run, Shape shape, Existing existing, boolean files) {
    if (shape.mode() == WriteMode.APPEND) {
      return Action.Method.INSERT;
    }
    boolean partitions = shape.mode() == WriteMode.OVERWRITE_PARTITIONS;
    // Here only the table's option or the session's setting tells Spark which is meant, and Hive's
    // tables ignore both.
    String own = existing.options().get(Writes.OVERWRITE_MODE);
    boolean keepsOthers =
        existing.format().equals("hive")
            || (own != null ? own.equalsIgnoreCase("dynamic") : Writes.isDynamic(run.session));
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
                    : (own != null ? "Set the table's option " : "Set spark.sql.sources.")
                        + "partitionOverwriteMode to "
                        + (partitions ? "dynamic" : "static")
                        + " first."));
  }

  /** Spark drops the table and makes it again, so what it had is put back. */
  private static OptionalLong replace(
      WriteRun run,
      String table,
      Existing existing,
      Shape shape,
      StoredColumns columns,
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
    String location = existing.isExternal() ? details.get("Location") : null;
    Map<String, String> all =
        location == null ? options : FormatOptions.with(options, "path", location);
    String format = existing.format().isEmpty() ? null : existing.format();
    return CopiedWrite.replacing(
        run,
        columns,
        replacement(existing, shape, all),
        copy -> {
          OptionalLong unused =
              run.write(save(copy, Action.Method.SAVE_OVERWRITE, format, table, all, shape));
          if (!properties.isEmpty()) {
            run.sql(
                "ALTER TABLE "
                    + table
                    + " SET TBLPROPERTIES ("
                    + String.join(", ", properties)
                    + ")");
          }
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
      Action.Rows rows,
      Action.Method method,
      String table,
      Map<String, String> options,
      boolean counted) {
    return new Action.Write(rows, method, null, table, null, options, List.of(), counted);
  }
}
