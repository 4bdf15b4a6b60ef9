package dev.kindling;

import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.Identifiers;
import dev.kindling.internal.read.FileReads;
import dev.kindling.internal.read.FormatOptions;
import dev.kindling.internal.session.Session;
import dev.kindling.internal.verbs.Sources;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads files, tables and other sources, as the cluster sees them. Immutable. Options are those of
 * Spark's data sources. A path that exists as written is never taken as a pattern. For a file on
 * this machine, see {@link Csv}.
 */
public final class TableReader {
  private final Session session;
  private final @Nullable Schema schema;
  private final Map<String, String> options;

  TableReader(Session session, @Nullable Schema schema, Map<String, String> options) {
    this.session = session;
    this.schema = schema;
    this.options = options;
  }

  /** With an option of the source. */
  public TableReader option(String name, Object value) {
    return new TableReader(session, schema, FormatOptions.with(options, name, value));
  }

  /** With these columns, in Spark DDL, in place of those that the source has or guesses. */
  public TableReader schema(String columns) {
    return new TableReader(
        session, Calls.named("read", () -> Calls.schema("columns", columns)), options);
  }

  /** Parquet files or folders. */
  public Table parquet(String... paths) {
    return load("parquet", paths);
  }

  /** ORC files or folders. */
  public Table orc(String... paths) {
    return load("orc", paths);
  }

  /**
   * CSV with a header. Columns are strings unless a schema says more; a bad row is an error. The
   * files' lines are looked over once, now, unless the option {@code multiLine} is false.
   */
  public Table csv(String... paths) {
    return load("csv", paths);
  }

  /** A JSON object on each line. A bad line is an error. */
  public Table json(String... paths) {
    return load("json", paths);
  }

  /** Any format that the server has, such as {@code delta} or, with no path, {@code jdbc}. */
  public Table load(String format, String... paths) {
    return new Table(
        Sources.plan(
            session,
            Calls.named(
                "read", () -> FileReads.plan(session, format, schema, options, List.of(paths)))));
  }

  /** A table or view; see {@link Spark#table}. */
  public Table table(String name) {
    if (schema != null) {
      throw new QueryException("read: a table has its own schema. Leave schema(...) out.");
    }
    return new Table(Sources.table(session, Identifiers.quote(name), options));
  }
}
