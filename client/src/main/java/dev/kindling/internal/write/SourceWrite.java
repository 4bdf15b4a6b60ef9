package dev.kindling.internal.write;

import dev.kindling.QueryException;
import dev.kindling.frame.Schema;
import dev.kindling.internal.driver.WriteMode;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.read.FormatOptions;
import dev.kindling.internal.wire.SqlRelation;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A write through a data source that keeps its rows in a way of its own, such as {@code jdbc}. */
final class SourceWrite {
  private SourceWrite() {}

  static OptionalLong run(WriteRun run, @Nullable String path) {
    String source =
        run.request.format() != null ? run.request.format() : Writes.defaultFormat(run.session);
    String format = Formats.name(source);
    WriteMode mode = run.request.mode();
    if (path == null && (Formats.isPlainFiles(format) || format.equals("delta"))) {
      throw new IllegalArgumentException(
          "the format " + format + " needs a path, as in save(path).");
    }
    Writes.requireSupported(run, format, true);
    if (mode == WriteMode.UPSERT || mode == WriteMode.OVERWRITE_PARTITIONS) {
      throw new IllegalArgumentException(
          "the format "
              + format
              + " can do this only for a table. Write to it by its name, with table(...).");
    }
    boolean database = format.equals("jdbc");
    Map<String, String> options = run.request.options();
    Existing existing =
        mode != WriteMode.CREATE && (database || format.equals("iceberg"))
            ? existing(run, source, path)
            : null;
    Shape shape = Shape.of(run.request, run.schema(), existing, false);
    if (database) {
      // Each partition is a transaction of its own. Truncating keeps the table's keys and grants.
      boolean truncate = existing != null && !shape.redefines();
      options =
          FormatOptions.merged(Map.of("numPartitions", "1", "truncate", "" + truncate), options);
    }
    Action.Method method =
        switch (mode) {
          case APPEND -> Action.Method.SAVE_APPEND;
          case OVERWRITE -> Action.Method.SAVE_OVERWRITE;
          default -> Action.Method.SAVE_NEW;
        };
    Map<String, String> all = options;
    Function<Action.Rows, OptionalLong> write =
        rows ->
            run.write(
                new Action.Write(
                    rows,
                    method,
                    source,
                    null,
                    path,
                    all,
                    shape.partitioning(),
                    format.equals("noop")));
    boolean destroys =
        mode == WriteMode.OVERWRITE && !List.of("iceberg", "noop", "console").contains(format);
    if (database || destroys) {
      return CopiedWrite.run(run, run.rows(shape.columns()), write);
    }
    run.targetMayChange("");
    return write.apply(run.rows(shape.columns()));
  }

  /** Null if there is nothing to read. Any other cause of that will stop the write too. */
  private static @Nullable Existing existing(WriteRun run, String source, @Nullable String path) {
    try {
      Schema schema =
          run.session
              .describe(
                  SqlRelation.read(
                          source, null, run.request.options(), Stream.ofNullable(path).toList())
                      .plan())
              .schema();
      List<String> asked = run.request.partitionBy();
      return new Existing(Formats.name(source), schema, asked == null ? List.of() : asked);
    } catch (QueryException e) {
      return null;
    }
  }
}
