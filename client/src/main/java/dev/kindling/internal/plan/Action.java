package dev.kindling.internal.plan;

import dev.kindling.internal.task.Job;
import dev.kindling.internal.vector.Vector;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Something that the server does once, when asked, rather than a table. */
public sealed interface Action {
  record Sql(String text, Map<String, Vector> named, List<Vector> positional) implements Action {
    private static final Pattern QUERY =
        Pattern.compile(
            "(?is)[\\s(]*(select|values|with(?!.*\\b(insert|merge|update|delete)\\b))\\b");

    public Sql(String text) {
      this(text, Map.of(), List.of());
    }

    /** Whether its first word shows that it changes nothing. If not, only the server can tell. */
    public boolean isPlainlyAQuery() {
      return QUERY.matcher(text).lookingAt();
    }
  }

  record CreateView(Plan plan, String identifier) implements Action {}

  /** A view of rows as they are to be stored. */
  record CreateRowsView(Rows rows, String identifier) implements Action {}

  record Register(String name, Job.Call job) implements Action {}

  /**
   * One of Spark's own writes: to a table, to a path or, with neither, to where the options say.
   *
   * @param counted whether to ask for the number of rows
   */
  record Write(
      Rows rows,
      Method method,
      @Nullable String format,
      @Nullable String table,
      @Nullable String path,
      Map<String, String> options,
      List<String> partitionBy,
      boolean counted)
      implements Action {}

  /** The methods of Spark's two writers. */
  enum Method {
    /** {@code save} or {@code saveAsTable}. */
    SAVE_NEW,
    SAVE_APPEND,
    SAVE_OVERWRITE,
    /** {@code insertInto}, which matches columns by position. */
    INSERT,
    INSERT_OVERWRITE,
    /** {@code writeTo}, for catalogs and formats of the second data source API. */
    V2_APPEND,
    V2_OVERWRITE,
    V2_OVERWRITE_PARTITIONS
  }

  /** Columns computed from a plan, whose own columns go by {@link #input}. */
  record Rows(Plan plan, int width, List<SqlColumn> columns) {
    public static String input(int position) {
      return "c" + position;
    }
  }

  record SqlColumn(String name, String sql, Map<String, String> metadata) {
    public SqlColumn(String name, String sql) {
      this(name, sql, Map.of());
    }
  }
}
