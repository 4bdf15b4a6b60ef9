package dev.kindling.internal.write;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.internal.driver.WriteMode;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.read.FormatOptions;
import dev.kindling.internal.wire.NestedValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** A write over JDBC. It comes from a copy, so no transaction waits for a function. */
final class DatabaseWrite {
  private final WriteRun run;
  private final String source;
  private final Map<String, String> options;

  private DatabaseWrite(WriteRun run, String source, boolean keepsTable) {
    this.run = run;
    this.source = source;
    // Each partition is a transaction of its own. Truncating keeps the table's keys and grants.
    this.options =
        FormatOptions.merged(
            Map.of("numPartitions", "1", "truncate", "" + keepsTable), run.request.options());
  }

  static OptionalLong run(WriteRun run, String source) {
    WriteMode mode = run.request.mode();
    Existing existing = SourceWrite.existing(run, source, null);
    if (existing != null && mode == WriteMode.CREATE) {
      throw Writes.alreadyExists(run, "TABLE_OR_VIEW_ALREADY_EXISTS", "42P07");
    }
    // A table that is only emptied keeps its types, so the rows must fit as for an append.
    WriteRequest request =
        run.request.isOn("truncate")
            ? run.request.withMode(WriteMode.APPEND, List.of())
            : run.request;
    Shape shape = Shape.of(request, run.schema(), existing, false);
    boolean keepsTable = existing != null && !shape.redefines();
    DatabaseWrite write = new DatabaseWrite(run, source, keepsTable);
    boolean creates =
        !keepsTable
            || (mode == WriteMode.OVERWRITE
                && !Boolean.parseBoolean(write.options.get("truncate")));
    Consumer<Action.Rows> fill =
        creates ? copy -> write.create(copy, shape.columns(), mode) : copy -> write.add(copy, mode);
    return mode == WriteMode.OVERWRITE
        ? CopiedWrite.replacing(
            run,
            shape.columns(),
            new CopiedWrite.Replacement("jdbc", null, false, List.of(), null),
            fill)
        : CopiedWrite.adding(run, shape.columns(), fill);
  }

  private void add(Action.Rows copy, WriteMode mode) {
    if (mode != WriteMode.OVERWRITE) {
      run.targetMayChange(partlyAdded().strip());
    }
    save(copy, mode);
  }

  /** What a failure may leave, if the rows do not go in one transaction. */
  private String partlyAdded() {
    return "1".equals(options.get("numPartitions"))
            && !"NONE".equalsIgnoreCase(options.get("isolationLevel"))
        ? ""
        : " Some of the rows may have been added, since these options allow several transactions.";
  }

  /** Which type a number gets is up to the dialect, so the table is made before the rows go in. */
  private void create(Action.Rows copy, StoredColumns columns, WriteMode mode) {
    save(new Action.Rows(new Plan.Limit(copy.plan(), 0), copy.width(), copy.columns()), mode);
    if (mode != WriteMode.OVERWRITE) {
      run.targetMayChange(
          "The table has been created, so write to it again with append() or overwrite()."
              + partlyAdded());
    }
    Existing made = SourceWrite.existing(run, source, null);
    List<Action.SqlColumn> checked = new ArrayList<>();
    for (Action.SqlColumn column : copy.columns()) {
      DataType given = columns.columns().get(checked.size()).type();
      DataType stored =
          made == null
              ? given
              : NestedValues.field(made.schema(), column.name()).map(Field::type).orElse(given);
      checked.add(
          given.isNumeric() && stored.isNumeric()
              ? new Action.SqlColumn(
                  column.name(), Conversions.convert(column.sql(), given, stored, column.name()))
              : column);
    }
    save(new Action.Rows(copy.plan(), copy.width(), checked), WriteMode.APPEND);
  }

  private void save(Action.Rows rows, WriteMode mode) {
    OptionalLong unused =
        run.write(
            new Action.Write(
                rows, SourceWrite.method(mode), source, null, null, options, List.of(), false));
  }
}
