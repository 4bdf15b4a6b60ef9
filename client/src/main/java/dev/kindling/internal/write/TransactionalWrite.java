package dev.kindling.internal.write;

import dev.kindling.ColumnInfo;
import dev.kindling.QueryException;
import dev.kindling.frame.Frame;
import dev.kindling.internal.driver.RequireColumns;
import dev.kindling.internal.driver.WriteMode;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Identifiers;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.read.FormatOptions;
import dev.kindling.internal.util.Names;
import dev.kindling.internal.wire.SqlFragments;
import dev.kindling.internal.wire.SqlRelation;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A write to Delta or Iceberg, which commit a whole write or none of it by themselves. */
final class TransactionalWrite {
  private static final String SNAPSHOT_MARK = "kindling-write";
  private static final String DISTRIBUTION = "write.distribution-mode";

  private final WriteRun run;
  private final String table;
  private final String format;
  private final Shape shape;
  private final Map<String, String> options;
  private final Action.Rows rows;

  /** The columns that stay NOT NULL, though the format forgets that when its columns change. */
  private final List<String> required;

  private TransactionalWrite(
      WriteRun run, String table, String format, @Nullable Existing existing) {
    this.run = run;
    this.table = table;
    this.format = format;
    if (format.equals("iceberg") && run.request.options().containsKey("branch")) {
      throw new IllegalArgumentException(
          "Iceberg would ignore the option branch, and write to main.\n  Name the branch in the table's name, as in table(\"db.orders.branch_dev\").");
    }
    this.shape = Writes.shape(run, existing);
    if (format.equals("iceberg")
        && existing != null
        && shape.mode() == WriteMode.OVERWRITE_PARTITIONS) {
      IcebergPartitions.requireOneLayout(run, table, existing.partitioning().size());
    }
    this.options = Writes.options(run.request.options(), format);
    this.required =
        shape.redefines()
            ? notNull().stream().filter(shape.columns().names()::contains).toList()
            : List.of();
    this.rows =
        run.rows(
            shape
                .within(FileTableWrite.limits(run, format, options, options))
                .columns()
                .requiring(required));
    run.targetMayChange("");
  }

  /** With the option {@code path}, files may be there although the table is not. */
  static OptionalLong create(WriteRun run, String table, String format) {
    TransactionalWrite write = new TransactionalWrite(run, table, format, null);
    boolean replaces =
        write.shape.mode() == WriteMode.OVERWRITE && write.options.containsKey("path");
    return write.save(
        replaces ? Action.Method.SAVE_OVERWRITE : Action.Method.SAVE_NEW, write.options);
  }

  static OptionalLong run(WriteRun run, String table, Existing existing) {
    TransactionalWrite write = new TransactionalWrite(run, table, existing.format(), existing);
    return switch (write.shape.mode()) {
      case CREATE, APPEND -> write.change(Action.Method.V2_APPEND);
      case OVERWRITE -> write.restoreNotNull(existing, write.overwrite(existing));
      case OVERWRITE_PARTITIONS -> write.change(Action.Method.V2_OVERWRITE_PARTITIONS);
      case UPSERT -> write.merge();
    };
  }

  private OptionalLong change(Action.Method method) {
    return write(
        method, null, method == Action.Method.V2_OVERWRITE ? wholly(options) : options, List.of());
  }

  private OptionalLong save(Action.Method method, Map<String, String> with) {
    return write(
        method,
        format.equals("iceberg") ? run.request.format() : format,
        with,
        shape.partitioning());
  }

  /** Delta would otherwise follow the session's setting, which the option may have overruled. */
  private Map<String, String> wholly(Map<String, String> given) {
    return format.equals("delta") && !shape.partitioning().isEmpty()
        ? FormatOptions.with(given, Writes.OVERWRITE_MODE, "static")
        : given;
  }

  private OptionalLong write(
      Action.Method method,
      @Nullable String source,
      Map<String, String> with,
      List<String> partitionBy) {
    if (format.equals("delta")) {
      return run.write(
          new Action.Write(rows, method, source, table, null, with, partitionBy, true));
    }
    // Iceberg may sample the rows before it writes them, and an observed count would be doubled.
    String mark = UUID.randomUUID().toString();
    Map<String, String> marked =
        FormatOptions.with(with, "snapshot-property." + SNAPSHOT_MARK, mark);
    OptionalLong unused =
        run.write(new Action.Write(rows, method, source, table, null, marked, partitionBy, false));
    return count(
        () ->
            run.session
                .commands()
                .ask(
                    "SELECT sum(coalesce(CAST(summary['added-records'] AS BIGINT), 0)) FROM %s.snapshots WHERE summary['%s'] = '%s'"
                        .formatted(table, SNAPSHOT_MARK, mark)));
  }

  /** The first value of an answer. The write is done, so a failure to get it is no error. */
  private OptionalLong count(Supplier<Frame> answer) {
    AtomicReference<OptionalLong> count = new AtomicReference<>(OptionalLong.empty());
    run.tidy(
        () -> {
          Frame frame = answer.get();
          if (frame.rowCount() == 1
              && frame.columnCount() > 0
              && frame.column(0).get(0) instanceof Long rowCount) {
            count.set(OptionalLong.of(rowCount));
          }
        });
    return Objects.requireNonNull(count.get());
  }

  /** Both formats keep a table's properties and history when its columns are replaced. */
  private OptionalLong overwrite(Existing existing) {
    if (!format.equals("delta")) {
      return shape.redefines() ? replaceIceberg() : change(Action.Method.V2_OVERWRITE);
    }
    boolean keepsColumns =
        shape.partitioning().equals(existing.partitioning())
            && shape.columns().columns().stream().filter(StoredColumns.Column::kept).count()
                == existing.schema().size();
    // Merging new columns in keeps the constraints of the old ones.
    Map<String, String> merging =
        shape.redefines() ? FormatOptions.with(options, "mergeSchema", true) : options;
    OptionalLong count =
        keepsColumns || !shape.redefines()
            ? write(Action.Method.V2_OVERWRITE, null, wholly(merging), List.of())
            : replaceDelta(existing);
    List<String> clustering =
        existing.clustering().stream()
            .filter(path -> shape.columns().find(path.get(0)).isPresent())
            .map(path -> list(path, Identifiers::inSql, "."))
            .toList();
    if (!clustering.isEmpty() && shape.partitioning().isEmpty()) {
      restore(
          "clustering",
          () -> {
            if (TableWrite.describe(run.session, table).clustering().isEmpty()) {
              run.sql(
                  "ALTER TABLE %s CLUSTER BY (%s)".formatted(table, String.join(", ", clustering)));
            }
          });
    }
    return count;
  }

  private List<String> notNull() {
    return run.session.describe(SqlRelation.table(table).plan()).columns().stream()
        .filter(column -> !column.nullable())
        .map(ColumnInfo::name)
        .toList();
  }

  private OptionalLong restoreNotNull(Existing existing, OptionalLong count) {
    String location = existing.details().getOrDefault("Location", "");
    if (!required.isEmpty()) {
      restore(
          "NOT NULL on " + Names.list(required),
          () -> {
            if (!notNull().containsAll(required)
                && run.driver()
                    .attempt(new RequireColumns(format, table, location, required))
                    .isEmpty()) {
              throw new QueryException("only the driver can set that, and it did not.");
            }
          });
    }
    return count;
  }

  /**
   * Puts back what the format dropped in an overwrite. The rows are written, so this is no error.
   */
  private void restore(String what, Runnable step) {
    try {
      step.run();
    } catch (QueryException e) {
      LoggerFactory.getLogger("dev.kindling")
          .warn(
              "The rows were written, but {} has lost its {}: {}",
              run.target(),
              what,
              e.getMessage());
    }
  }

  /** By name, Delta 3.3 cannot do this on Spark 3.5.6 or later, and 4.4 fails after its commit. */
  private OptionalLong replaceDelta(Existing existing) {
    Map<String, String> all = FormatOptions.with(wholly(options), "overwriteSchema", true);
    String location = existing.details().get("Location");
    if (location == null || !table.matches("(?is)(`spark_catalog`|delta)\\..*")) {
      return save(Action.Method.SAVE_OVERWRITE, all);
    }
    OptionalLong count =
        run.write(
            new Action.Write(
                rows,
                Action.Method.SAVE_OVERWRITE,
                format,
                null,
                location,
                FormatOptions.without(all, "path"),
                shape.partitioning(),
                true));
    run.tidy(() -> run.sql("REFRESH TABLE " + table));
    return count;
  }

  private OptionalLong replaceIceberg() {
    Map<String, String> before = TableWrite.properties(run.session, table);
    // Only SQL can name every one of Iceberg's transforms.
    String partitioning =
        shape.partitioning().isEmpty()
            ? ""
            : list(
                shape.partitioning(),
                part -> shape.partitionColumns().contains(part) ? Identifiers.inSql(part) : part,
                ", ");
    statement(
        view ->
            "REPLACE TABLE %s USING iceberg %s AS SELECT * FROM %s"
                .formatted(
                    table,
                    partitioning.isEmpty() ? "" : "PARTITIONED BY (" + partitioning + ")",
                    view));
    String order = before.get("sort-order");
    if (order != null) {
      restore("sort order", () -> setOrder(order, before.get(DISTRIBUTION)));
    }
    return OptionalLong.empty();
  }

  /** Replacing an Iceberg table drops its sort order, and setting one changes its distribution. */
  private void setOrder(String order, @Nullable String distribution) {
    run.sql("ALTER TABLE " + table + " WRITE ORDERED BY " + order);
    run.sql(
        distribution == null
            ? "ALTER TABLE %s UNSET TBLPROPERTIES ('%s')".formatted(table, DISTRIBUTION)
            : "ALTER TABLE %s SET TBLPROPERTIES ('%s' = %s)"
                .formatted(table, DISTRIBUTION, SqlFragments.literal(distribution)));
  }

  private OptionalLong merge() {
    List<String> keys =
        run.request.keys().stream()
            .map(key -> shape.columns().find(key).orElseThrow().name())
            .toList();
    List<String> all = shape.columns().names();
    List<String> others = all.stream().filter(name -> !keys.contains(name)).toList();
    Function<String, String> given = name -> "given." + Identifiers.inSql(name);
    Function<String, String> stored = name -> "stored." + Identifiers.inSql(name);
    String update =
        others.isEmpty()
            ? ""
            : "WHEN MATCHED THEN UPDATE SET "
                + list(others, name -> stored.apply(name) + " = " + given.apply(name), ", ");
    Optional<Plan> result =
        statement(
            view ->
                "MERGE INTO %s stored USING %s given ON %s %s WHEN NOT MATCHED THEN INSERT (%s) VALUES (%s)"
                    .formatted(
                        table,
                        view,
                        list(
                            keys,
                            name -> stored.apply(name) + " <=> " + given.apply(name),
                            " AND "),
                        update,
                        list(all, Identifiers::inSql, ", "),
                        list(all, given, ", ")));
    return count(() -> run.session.collect(result.orElseThrow(IllegalArgumentException::new)));
  }

  /** Runs a statement on a view of the rows. */
  private Optional<Plan> statement(Function<String, String> ofView) {
    return run.withView(rows, view -> run.sql(ofView.apply(view), rows));
  }

  private static String list(List<String> items, Function<String, String> text, String separator) {
    return items.stream().map(text).collect(Collectors.joining(separator));
  }
}
