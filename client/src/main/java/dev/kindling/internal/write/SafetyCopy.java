package dev.kindling.internal.write;

import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Action.SqlColumn;
import dev.kindling.internal.plan.Identifiers;
import dev.kindling.internal.wire.SqlRelation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A write's rows in a table of their own, in the current schema. */
final class SafetyCopy {
  /**
   * The copy is read once and whole, so time is not spent on making it small or searchable. Small
   * row groups spare the server's garbage collector.
   */
  private static final Map<String, String> QUICK =
      Map.of(
          "compression",
          "uncompressed",
          "parquet.column.statistics.enabled",
          "false",
          "parquet.size.statistics.enabled",
          "false",
          "parquet.page.write-checksum.enabled",
          "false",
          "parquet.block.size",
          Integer.toString(16 << 20));

  private final WriteRun run;
  private final Action.Rows given;
  private final Arrangement arrangement;
  private final String table = Identifiers.hidden("copy");

  SafetyCopy(WriteRun run, Action.Rows given) {
    this.run = run;
    this.given = given;
    this.arrangement = Arrangement.of(run.session.explainCost(given.plan()));
  }

  String name() {
    return table;
  }

  /** Makes the table, and gives the number of its rows. */
  long fill() {
    List<SqlColumn> stored = new ArrayList<>();
    Map<String, String> options = new HashMap<>(QUICK);
    for (SqlColumn column : given.columns()) {
      // A catalog may refuse a name that the target takes, so each is made plain.
      String name =
          Action.Rows.input(stored.size()) + "_" + column.name().replaceAll("[^A-Za-z0-9]+", "_");
      stored.add(new SqlColumn(name, column.sql()));
      // A dictionary saves little room on numbers, and costs a lookup for each.
      if (NestedValues.field(run.schema(), column.name())
          .filter(field -> field.type().isNumeric())
          .isPresent()) {
        options.put("parquet.enable.dictionary#" + name, "false");
      }
    }
    if (arrangement == Arrangement.ORDERED) {
      stored.add(new SqlColumn("place", "monotonically_increasing_id()"));
    }
    return write(new Action.Rows(given.plan(), given.width(), stored), options);
  }

  /**
   * A warehouse on each machine's own disk loses what other machines wrote, so on a cluster the
   * rows are counted as they go and again as they lie.
   */
  private long write(Action.Rows rows, Map<String, String> options) {
    OptionalLong written =
        run.write(
            new Action.Write(
                rows, Action.Method.SAVE_NEW, format(), table, null, options, List.of(), true));
    if (run.session.isOneMachine()) {
      return written.orElseGet(() -> count(table));
    }
    long found = count(table);
    long expected = written.orElseGet(() -> run.withView(rows, this::count));
    if (found != expected) {
      throw new IllegalArgumentException(
          "a safety copy of the %d rows reads back as %d. Nothing was written.\n  Choose a current schema whose folder every machine of the cluster shares, with USE."
              .formatted(expected, found));
    }
    return found;
  }

  /**
   * Parquet, since another default format could change values. Where tables are Delta by default,
   * or the server does not tell, it may allow no other.
   */
  private @Nullable String format() {
    String usual = run.session.confIfTold(Writes.DEFAULT_FORMAT).orElse("delta");
    return Formats.name(usual).equals("delta") ? null : "parquet";
  }

  private long count(String of) {
    return run.session.commands().ask("SELECT count(1) n FROM " + of).longs("n")[0];
  }

  /** Spark reads a table's files by size and cuts them anew, so their arrangement is put back. */
  Action.Rows rows() {
    String query =
        switch (arrangement) {
          case TOGETHER -> "SELECT /*+ COALESCE(1) */ * FROM " + table;
          case ORDERED -> "SELECT * FROM " + table + " ORDER BY place";
          case NONE -> "SELECT * FROM " + table;
        };
    List<SqlColumn> restored = new ArrayList<>();
    for (SqlColumn column : given.columns()) {
      restored.add(
          new SqlColumn(column.name(), Action.Rows.input(restored.size()), column.metadata()));
    }
    int width = restored.size() + (arrangement == Arrangement.ORDERED ? 1 : 0);
    return new Action.Rows(SqlRelation.query(query).plan(), width, restored);
  }

  void drop() {
    run.sql("DROP TABLE IF EXISTS " + table + " PURGE");
  }
}
