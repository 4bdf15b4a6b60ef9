package dev.kindling.internal.write;

import dev.kindling.QueryException;
import dev.kindling.frame.Schema;
import dev.kindling.internal.driver.WriteMode;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.wire.SqlRelation;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A write through a data source that keeps its rows in a way of its own. */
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
    if (format.equals("jdbc")) {
      return DatabaseWrite.run(run, source);
    }
    Existing existing =
        mode != WriteMode.CREATE && format.equals("iceberg") ? existing(run, source, path) : null;
    Shape shape = Shape.of(run.request, run.schema(), existing, false);
    Function<Action.Rows, OptionalLong> write =
        rows ->
            run.write(
                new Action.Write(
                    rows,
                    method(mode),
                    source,
                    null,
                    path,
                    run.request.options(),
                    shape.partitioning(),
                    format.equals("noop")));
    if (mode == WriteMode.OVERWRITE && !List.of("iceberg", "noop", "console").contains(format)) {
      return CopiedWrite.replacing(
          run,
          shape.columns(),
          new CopiedWrite.Replacement(format, null, false, shape.partitioning(), null),
          copy -> {
            OptionalLong unused = write.apply(copy);
          });
    }
    run.targetMayChange("");
    return write.apply(run.rows(shape.columns()));
  }

  static Action.Method method(WriteMode mode) {
    return switch (mode) {
      case APPEND -> Action.Method.SAVE_APPEND;
      case OVERWRITE -> Action.Method.SAVE_OVERWRITE;
      default -> Action.Method.SAVE_NEW;
    };
  }

  /** Null if there is nothing to read. Any other cause of that will stop the write too. */
  static @Nullable Existing existing(WriteRun run, String source, @Nullable String path) {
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
