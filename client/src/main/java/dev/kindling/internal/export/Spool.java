package dev.kindling.internal.export;

import dev.kindling.QueryException;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.arrow.ArrowReader;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Action.SqlColumn;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.session.Commands;
import dev.kindling.internal.session.Result;
import dev.kindling.internal.session.Session;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.wire.SqlFragments;
import dev.kindling.internal.wire.SqlRelation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A result that waits in a table of its own. Spark's driver takes in a query's whole result,
 * however slowly the client reads. So the query runs once, into Parquet files that note each row's
 * place, and the rows come from there a {@link Page} at a time.
 */
public final class Spool extends Lookahead<StructVector> implements AutoCloseable {
  /** Spark's statistics count compressed files, and 20 bytes for any text, so they run low. */
  private static final long LARGE_BYTES = 32 << 20;

  /** A page reads only the row groups that hold its places. */
  private static final Map<String, String> SMALL_GROUPS =
      Map.of("parquet.block.size", Integer.toString(8 << 20));

  private final Session session;
  private final Schema schema;
  private final SpoolTable table;
  private final List<SqlColumn> stored = new ArrayList<>();
  private final List<SqlColumn> restored = new ArrayList<>();

  private Commands.@Nullable Outcome written;
  private Iterator<Page> pages = Collections.emptyIterator();
  private @Nullable Result page;
  private long rows;
  private long due;
  private long given;

  private Spool(Session session, Schema schema) {
    this.session = session;
    this.schema = schema;
    List<String> sizes = new ArrayList<>();
    for (int i = 0; i < schema.size(); i++) {
      String name = Action.Rows.input(i);
      SpoolColumn column = SpoolColumn.of(name, schema.field(i).type());
      stored.add(new SqlColumn(name, column.stored()));
      restored.add(new SqlColumn(schema.field(i).name(), column.restored()));
      sizes.add(column.bytes());
    }
    stored.add(new SqlColumn("place", "monotonically_increasing_id()"));
    stored.add(new SqlColumn("bytes", sum(sizes)));
    this.table = new SpoolTable(session);
  }

  /** Balanced, since a wide table's sum would be too deep for the server. */
  private static String sum(List<String> terms) {
    int half = terms.size() / 2;
    return half == 0
        ? terms.get(0)
        : "(%s + %s)"
            .formatted(sum(terms.subList(0, half)), sum(terms.subList(half, terms.size())));
  }

  /** Whether Spark expects many rows of a plan. Runs no job. */
  public static boolean looksLarge(Session session, Plan plan) {
    return SizeEstimate.bytes(session.explainCost(plan)) >= LARGE_BYTES;
  }

  /**
   * Runs a plan into a spool. Unless one is {@code required}, this gives nothing where the server
   * cannot keep it, and the plan has then not run.
   */
  public static Optional<Spool> fill(Session session, Plan plan, boolean required) {
    Schema schema = session.describe(plan).schema();
    if (schema.size() == 0) {
      return Optional.empty();
    }
    ArrowReader.requireSupported(schema);
    Spool spool = new Spool(session, schema);
    boolean filled = false;
    try {
      if (spool.create(plan, required)) {
        spool.write(plan);
        filled = true;
      }
      return filled ? Optional.of(spool) : Optional.empty();
    } finally {
      if (!filled) {
        spool.close();
      }
    }
  }

  /** The table is made empty, so whatever the server refuses shows before any function runs. */
  private boolean create(Plan plan, boolean required) {
    String obstacle;
    try {
      Commands.Outcome unused = run(new Plan.Limit(plan, 0), Action.Method.SAVE_NEW);
      // Only a server that reports the rows written can show that none was left on another machine.
      if (!table.mayBeScattered() || (required && session.features().sendsErrorDetails())) {
        table.dropAbandoned();
        return true;
      }
      obstacle = "its folder is on the disk of each machine, which the others may not see.";
    } catch (QueryException e) {
      obstacle = Objects.toString(e.getMessage(), "").lines().findFirst().orElse("");
    }
    if (required) {
      throw new QueryException(
          "export: the result cannot wait in a Parquet table of the current schema: %s\n  Choose a schema on shared storage that you may write to, with USE, and cast any column that Parquet cannot hold."
              .formatted(obstacle));
    }
    LoggerFactory.getLogger("dev.kindling").debug("The result is not spooled: {}", obstacle);
    return false;
  }

  private Commands.Outcome run(Plan plan, Action.Method method) {
    boolean creates = method == Action.Method.SAVE_NEW;
    return session
        .commands()
        .run(
            new Action.Write(
                new Action.Rows(plan, schema.size(), stored),
                method,
                creates ? "parquet" : null,
                table.name(),
                null,
                creates ? SMALL_GROUPS : Map.of(),
                List.of(),
                !creates));
  }

  private void write(Plan plan) {
    Commands.Outcome outcome = run(plan, Action.Method.INSERT);
    Frame all =
        session
            .commands()
            .ask("SELECT count(1) n, coalesce(sum(bytes), 0) bytes FROM " + table.name());
    rows = all.longs("n")[0];
    requireAll(outcome.rows().orElse(rows), rows);
    // Sixteen runs to a page keep it near its size where some rows are much longer than others.
    long run =
        Math.max(1, Page.BYTES / 16 / Math.max(1, all.longs("bytes")[0] / Math.max(1, rows)));
    Frame runs =
        session
            .commands()
            .ask(
                "SELECT min(place) head, max(place) tail, count(1) n, sum(bytes) bytes, file FROM (SELECT place, bytes, _metadata.file_name file FROM %s) GROUP BY file, place DIV %d"
                    .formatted(table.name(), run));
    pages = Page.of(runs.arrange("head").rows()).iterator();
    written = outcome;
  }

  private void requireAll(long expected, long found) {
    if (found != expected) {
      throw new QueryException(
          "export: %d rows were put in the table %s, and %d came back.\n  Choose a schema whose folder every machine of the cluster shares, with USE."
              .formatted(expected, table.name(), found));
    }
  }

  public Schema schema() {
    return schema;
  }

  public long rows() {
    return rows;
  }

  public Map<String, Long> counters() {
    return Objects.requireNonNull(written).counters().get();
  }

  @Override
  protected @Nullable StructVector advance() {
    while (page == null || !page.hasNext()) {
      requireAll(due, given);
      if (!pages.hasNext()) {
        requireAll(rows, given);
        return null;
      }
      Page next = pages.next();
      due += next.rows();
      page = session.queries().streamSilently(plan(next));
    }
    StructVector batch = page.next();
    given += batch.size();
    return batch;
  }

  private Plan plan(Page next) {
    String files =
        next.files().stream().map(SqlFragments::literal).collect(Collectors.joining(", "));
    return SqlRelation.query(
            "SELECT /*+ COALESCE(1) */ * FROM %s WHERE _metadata.file_name IN (%s) AND place BETWEEN %dL AND %dL ORDER BY place"
                .formatted(table.name(), files, next.first(), next.last()))
        .select(restored)
        .plan();
  }

  @Override
  public void close() {
    if (page != null) {
      page.close();
    }
    table.close();
  }
}
