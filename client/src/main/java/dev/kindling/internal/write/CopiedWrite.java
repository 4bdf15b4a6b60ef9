package dev.kindling.internal.write;

import dev.kindling.ConnectionException;
import dev.kindling.frame.Frame;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Identifiers;
import dev.kindling.internal.wire.SqlRelation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;

/**
 * For a target that Spark empties before it fills it. The rows first go to a table of their own in
 * the current schema, which stays if the second step fails. So a whole copy exists at all times.
 */
final class CopiedWrite {
  /** The copy is read once and whole, so time is not spent on making it small or searchable. */
  private static final Map<String, String> QUICK =
      Map.of(
          "compression",
          "uncompressed",
          "parquet.column.statistics.enabled",
          "false",
          "parquet.size.statistics.enabled",
          "false",
          "parquet.page.write-checksum.enabled",
          "false");

  private CopiedWrite() {}

  /** {@code replace} writes the target from the copy. */
  static OptionalLong run(
      WriteRun run, Action.Rows rows, Function<Action.Rows, OptionalLong> replace) {
    String table = Identifiers.hidden("copy");
    List<Action.SqlColumn> stored = new ArrayList<>();
    List<Action.SqlColumn> restored = new ArrayList<>();
    Map<String, String> options = new HashMap<>(QUICK);
    for (Action.SqlColumn column : rows.columns()) {
      String input = Action.Rows.input(stored.size());
      // A catalog may refuse a name that the target takes, so each is made plain.
      String name = input + "_" + column.name().replaceAll("[^A-Za-z0-9]+", "_");
      stored.add(new Action.SqlColumn(name, column.sql()));
      // A dictionary saves little room on numbers, and costs a lookup for each.
      if (NestedValues.field(run.schema(), column.name())
          .filter(field -> field.type().isNumeric())
          .isPresent()) {
        options.put("parquet.enable.dictionary#" + name, "false");
      }
      restored.add(new Action.SqlColumn(column.name(), input, column.metadata()));
    }
    Runnable drop = () -> run.sql("DROP TABLE IF EXISTS " + table);
    long count;
    try {
      count = copy(run, new Action.Rows(rows.plan(), rows.width(), stored), table, options);
    } catch (ConnectionException e) {
      throw e;
    } catch (RuntimeException e) {
      run.tidy(drop);
      throw e;
    }
    run.targetMayChange(
        "%s may be incomplete. All the new rows are in the table %s of the current schema: write it again from there, then drop that."
            .formatted(run.target(), table));
    OptionalLong unused =
        replace.apply(new Action.Rows(SqlRelation.table(table).plan(), restored.size(), restored));
    run.tidy(drop);
    return OptionalLong.of(count);
  }

  /**
   * A warehouse on each machine's own disk loses what other machines wrote, so rows are counted.
   */
  private static long copy(
      WriteRun run, Action.Rows rows, String table, Map<String, String> options) {
    boolean oneMachine = run.session.isOneMachine();
    OptionalLong written =
        run.write(
            new Action.Write(
                rows, Action.Method.SAVE_NEW, null, table, null, options, List.of(), !oneMachine));
    long found = count(run, table);
    long expected =
        written.orElseGet(() -> oneMachine ? found : run.withView(rows, view -> count(run, view)));
    if (found != expected) {
      throw new IllegalArgumentException(
          "a safety copy of the %d rows reads back as %d. Nothing was written.\n  Choose a current schema whose folder every machine of the cluster shares, with USE."
              .formatted(expected, found));
    }
    return found;
  }

  private static long count(WriteRun run, String table) {
    Frame count = run.session.commands().ask("SELECT count(1) n FROM " + table);
    return count.longs("n")[0];
  }
}
