package dev.kindling.internal.write;

import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Action.SqlColumn;
import dev.kindling.internal.plan.Identifiers;
import dev.kindling.internal.util.Names;
import dev.kindling.internal.wire.SqlRelation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A write's rows in a table of their own, in the current schema. */
final class SafetyCopy {
  /**
   * The copy is read once and whole, so time is not spent on making it small or searchable. Small
   * row groups spare the server's garbage collector.
   */
  private static final Map<String, String> QUICK =
      Map.of(
          "compression", "uncompressed",
          "parquet.column.statistics.enabled", "false",
          "parquet.size.statistics.enabled", "false",
          "parquet.page.write-checksum.enabled", "false",
          "parquet.block.size", Integer.toString(16 << 20));

  private static final Pattern STORED = Pattern.compile("\\b(?!Local|OneRow)\\w*Relation");
  private static final String PLACE = "__kindling_place";

  private final WriteRun run;
  private final List<CopiedColumn> columns;
  private final Arrangement arrangement;
  private final boolean mayReadFiles;
  private final String table = Identifiers.hidden("copy");

  /**
   * Another default format than Parquet could change values. But where tables are Delta by default,
   * or the server does not tell, it may allow no other.
   */
  private final boolean isParquet;

  SafetyCopy(WriteRun run, StoredColumns given) {
    this.run = run;
    this.columns = CopiedColumn.of(run.session, given);
    String explanation = run.session.explainCost(run.plan());
    this.arrangement = Arrangement.of(explanation);
    this.mayReadFiles = STORED.matcher(explanation).find();
    String usual = run.session.confIfTold(Writes.DEFAULT_FORMAT).orElse("delta");
    this.isParquet = !Formats.name(usual).equals("delta");
  }

  String name() {
    return table;
  }

  boolean mayReadFiles() {
    return mayReadFiles;
  }

  /** Makes the table and gives the number of its rows, or fails and leaves nothing. */
  long fill() {
    List<SqlColumn> stored = new ArrayList<>();
    Map<String, String> options = new HashMap<>(QUICK);
    for (CopiedColumn column : columns) {
      stored.add(new SqlColumn(column.name(), column.stored()));
      // A dictionary saves little room on numbers, and costs a lookup for each.
      if (column.given().type().isNumeric()) {
        options.put("parquet.enable.dictionary#" + column.name(), "false");
      }
    }
    if (arrangement == Arrangement.ORDERED) {
      stored.add(new SqlColumn(PLACE, "monotonically_increasing_id()"));
    }
    Action.Rows rows = new Action.Rows(run.plan(), run.schema().size(), stored);
    return run.tidyOnFailure(() -> write(rows, options), this::claimFolder, this::drop);
  }

  /** The folder of a failed write has no table, and goes only with one. */
  private void claimFolder() {
    run.sql(
        "CREATE TABLE IF NOT EXISTS " + table + " (n INT)" + (isParquet ? " USING parquet" : ""));
  }

  /**
   * A warehouse on each machine's own disk loses what other machines wrote, so on a cluster the
   * rows are counted as they go and again as they lie.
   */
  private long write(Action.Rows rows, Map<String, String> options) {
    String format = isParquet ? "parquet" : null;
    OptionalLong written =
        run.write(
            new Action.Write(
                rows, Action.Method.SAVE_NEW, format, table, null, options, List.of(), true));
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

  private long count(String of) {
    return run.session.commands().ask("SELECT count(1) n FROM " + of).longs("n")[0];
  }

  /** Null for a Delta table, whose folder a server may keep to itself. */
  @Nullable String folder() {
    return isParquet
        ? Existing.detail(
            run.session.commands().ask("DESCRIBE TABLE EXTENDED " + table), "Location")
        : null;
  }

  /** Spark reads a table's files by size and cuts them anew, so their arrangement is put back. */
  Action.Rows rows() {
    String hint = arrangement == Arrangement.TOGETHER ? "/*+ COALESCE(1) */ " : "";
    String values =
        columns.stream()
            .map(column -> column.restored() + " " + Names.backticked(column.name()))
            .collect(Collectors.joining(", "));
    List<SqlColumn> named = new ArrayList<>();
    for (CopiedColumn column : columns) {
      StoredColumns.Column given = column.given();
      named.add(new SqlColumn(given.name(), Action.Rows.input(named.size()), given.metadata()));
    }
    return new Action.Rows(SqlRelation.query(select(hint + values)).plan(), named.size(), named);
  }

  /** The statement that gives a user the rows as they were. */
  String recovery() {
    boolean asTheyAre =
        arrangement != Arrangement.ORDERED
            && columns.stream().allMatch(column -> column.name().equals(column.given().name()));
    return select(
        asTheyAre
            ? "*"
            : columns.stream()
                .map(column -> column.restored() + " AS " + Names.backticked(column.given().name()))
                .collect(Collectors.joining(", ")));
  }

  private String select(String list) {
    return "SELECT %s FROM %s%s"
        .formatted(list, table, arrangement == Arrangement.ORDERED ? " ORDER BY " + PLACE : "");
  }

  void drop() {
    run.sql("DROP TABLE IF EXISTS " + table + " PURGE");
  }
}
