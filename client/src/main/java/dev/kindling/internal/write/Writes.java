package dev.kindling.internal.write;

import dev.kindling.QueryException;
import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.driver.WriteMode;
import dev.kindling.internal.plan.Identifiers;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.read.FormatOptions;
import dev.kindling.internal.read.PartitionNote;
import dev.kindling.internal.session.Session;
import dev.kindling.internal.vector.Types;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The way in to a write, and the rules that hold for every kind of target. */
public final class Writes {
  static final String OVERWRITE_MODE = "partitionOverwriteMode";
  static final String DEFAULT_FORMAT = "spark.sql.sources.default";

  private Writes() {}

  /** How many rows a write stored, if the server told, and what its functions counted. */
  public record Written(OptionalLong rows, Supplier<Map<String, Long>> counters) {}

  /** Writes to a table, a path or, with neither, where the options say. */
  public static Written run(
      Session session,
      Plan rows,
      WriteRequest asked,
      @Nullable String table,
      @Nullable String path) {
    String location = table == null && path == null ? asked.options().get("path") : path;
    WriteRequest request =
        table == null && path == null
            ? asked.withOptions(FormatOptions.without(asked.options(), "path"))
            : asked;
    String target = table != null ? "table " + table : location != null ? location : "the target";
    WriteRun run = new WriteRun(session, rows, request, target);
    try {
      OptionalLong count = write(run, table, location);
      return new Written(count, run.counters());
    } catch (RuntimeException e) {
      throw run.explain(e);
    }
  }

  private static OptionalLong write(
      WriteRun run, @Nullable String table, @Nullable String location) {
    // Hadoop replaces variables in the folder of a job.
    Stream.of(location, run.request.options().get("path"))
        .filter(Objects::nonNull)
        .forEach(Identifiers::withoutVariable);
    if (table != null) {
      List<String> parts = Identifiers.parts(table);
      boolean isDeltaPath =
          parts.size() == 2 && parts.get(0).equalsIgnoreCase("delta") && parts.get(1).contains("/");
      return isDeltaPath ? PathWrite.run(run, parts.get(1), "delta") : TableWrite.run(run, parts);
    }
    return location == null
        ? SourceWrite.run(run, null)
        : PathWrite.run(run, location, run.request.format());
  }

  static Shape shape(WriteRun run, @Nullable Existing existing) {
    return Shape.of(
        run.request,
        run.schema(),
        existing,
        run.request.mode() == WriteMode.OVERWRITE && isDynamic(run));
  }

  /** Whether Spark's own option or setting asks an overwrite to keep the other partitions. */
  static boolean isDynamic(WriteRun run) {
    String option = run.request.options().get(OVERWRITE_MODE);
    return option != null ? option.equalsIgnoreCase("dynamic") : isDynamic(run.session);
  }

  static boolean isDynamic(Session session) {
    return session
        .confIfTold("spark.sql.sources." + OVERWRITE_MODE)
        .orElse("")
        .equalsIgnoreCase("dynamic");
  }

  /** The user's options, with a format's safe defaults, and none that {@link Shape} has settled. */
  static Map<String, String> options(Map<String, String> given, String format) {
    return FormatOptions.forWriting(format, FormatOptions.without(given, OVERWRITE_MODE));
  }

  static String defaultFormat(Session session) {
    return Formats.name(session.confIfTold(DEFAULT_FORMAT).orElse("parquet"));
  }

  /** The zone in which a timestamp is spelled with these options. */
  static String zone(Session session, Map<String, String> options) {
    String given = options.get("timeZone");
    return given != null
        ? given
        : session
            .confIfTold("spark.sql.session.timeZone")
            .orElseGet(
                () ->
                    String.valueOf(
                        session.commands().ask("SELECT current_timezone()").column(0).get(0)));
  }

  /** The text of a folder's {@link PartitionNote}, or empty if it gets none. */
  static String partitionNote(WriteRun run, Shape shape, String format, String zone) {
    List<Field> fields =
        shape.columns().withLast(shape.partitioning()).columns().stream()
            .map(column -> new Field(column.name(), column.type()))
            .toList();
    // A read applies the note by naming every column's type, which Kindling cannot do for all.
    boolean noted =
        !shape.partitioning().isEmpty()
            && Formats.isPlainFiles(format)
            && !run.hasCollations()
            && fields.stream()
                .noneMatch(
                    field -> Types.contains(field.type(), DataType.Unsupported.class::isInstance));
    return noted
        ? new PartitionNote(format, zone, shape.partitioning().size(), Schema.of(fields)).text()
        : "";
  }

  /** Refuses a way of writing that the format lacks. */
  static void requireSupported(WriteRun run, String format, boolean exists) {
    Map<String, String> options = run.request.options();
    if (options.containsKey("replaceOn") || options.containsKey("replaceUsing")) {
      throw new IllegalArgumentException(
          "most servers ignore the options replaceOn and replaceUsing, and replace all rows.\n  Use upsert(keys), or on Delta the option replaceWhere.");
    }
    if (run.request.replacesWhere() && "dynamic".equalsIgnoreCase(options.get(OVERWRITE_MODE))) {
      throw new IllegalArgumentException(
          "replaceWhere and "
              + OVERWRITE_MODE
              + " both choose the rows to replace. Give only one.");
    }
    if (run.request.replacesWhere() && !format.equals("delta")) {
      throw new IllegalArgumentException(
          "only Delta knows the option replaceWhere, and %s %s %s, so all its rows would be replaced.\n  Leave the option out. To replace whole partitions, use overwritePartitions()."
              .formatted(
                  run.target(),
                  exists ? "is" : "would be",
                  format.isEmpty() ? "in another format" : format));
    }
    if (run.request.mode() == WriteMode.UPSERT && !Formats.isTransactional(format)) {
      throw new IllegalArgumentException(
          "%s %s %s, which cannot update rows. An upsert needs Delta or Iceberg.\n  %s format(\"delta\"), or in an Iceberg catalog; a local Spark gets Delta from delta() or --delta.\n  To reload whole partitions of plain files, use overwritePartitions()."
              .formatted(
                  run.target(),
                  exists ? "is" : "would be",
                  format.isEmpty() ? "in a format" : format,
                  exists ? "Copy it to a new table with" : "Create it with"));
    }
  }

  static QueryException alreadyExists(WriteRun run, String errorClass, String sqlState) {
    return new QueryException(
        "write: [%s] %s exists.\n  Say what becomes of its rows: append(), overwrite(), overwritePartitions() or upsert(keys)."
            .formatted(errorClass, run.target()),
        errorClass,
        sqlState,
        Map.of(),
        null,
        null);
  }

  static IllegalArgumentException otherFormat(WriteRun run, String has, String asked) {
    return new IllegalArgumentException(
        "%s is %s, and cannot take %s.\n  Leave the format out to keep it. To change it, write to another place."
            .formatted(run.target(), has, asked));
  }
}
