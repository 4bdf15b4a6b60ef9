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

    /** Whether its first word shows that it changes nothing. If not, only the server can tell. */
    public boolean isPlainlyAQuery() {
      return QUERY.matcher(text).lookingAt();
    }
  }

  record CreateView(Plan plan, String identifier) implements Action {}

  record Register(String name, Job.Call job) implements Action {}

  /** A write to a table, to a path or, with neither, to wherever the options say. */
  record Write(
      Plan plan,
      @Nullable String format,
      @Nullable String table,
      @Nullable String path,
      Mode mode,
      Map<String, String> options,
      List<String> partitionBy)
      implements Action {}

  enum Mode {
    CREATE,
    APPEND,
    OVERWRITE
  }
}
