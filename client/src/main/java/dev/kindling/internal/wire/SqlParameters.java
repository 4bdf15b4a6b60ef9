package dev.kindling.internal.wire;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.vector.FixedVector;
import dev.kindling.internal.vector.ListVector;
import dev.kindling.internal.vector.Vector;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Iterator;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Puts a statement's parameters into its text, for a server that drops them, as Spark 4.1 and 4.2
 * do beside Delta's parser (SPARK-59672). Text goes in as hexadecimal digits, so a value cannot
 * change the statement even if a marker is misjudged.
 */
public final class SqlParameters {
  /** A colon right after a value is a cast or a path into it, and not a marker. */
  private static final Pattern TOKEN =
      Pattern.compile(
          String.join(
              "|",
              "(?<!\\w)[rR](?:'[^']*+'|\"[^\"]*+\")",
              "'(?:[^'\\\\]++|\\\\.)*+'",
              "\"(?:[^\"\\\\]++|\\\\.)*+\"",
              "`[^`]*+`",
              "--(?:\\\\\\n|[^\\r\\n])*+",
              "/\\*",
              "\\?",
              "(?<![\\w:)\\]`]):(?<name>\\w+|`[^`]++`)"),
          Pattern.DOTALL);

  private static final Pattern COMMENT_EDGE = Pattern.compile("/\\*|\\*/");

  private SqlParameters() {}

  /** A marker with no value stays, for the server to report. */
  public static Action.Sql inline(Action.Sql statement) {
    String text = statement.text();
    Iterator<Vector> positional = statement.positional().iterator();
    StringBuilder out = new StringBuilder();
    Matcher token = TOKEN.matcher(text);
    int copied = 0;
    for (int at = 0; token.find(at); ) {
      at = token.group().equals("/*") ? endOfComment(text, token.end()) : token.end();
      Vector value = null;
      if (token.group("name") != null) {
        value = statement.named().get(token.group("name").replace("`", ""));
      } else if (token.group().equals("?") && positional.hasNext()) {
        value = positional.next();
      }
      if (value != null) {
        // Both ways of sending take the same values.
        var unused = Literals.of(value, 0);
        out.append(text, copied, token.start()).append(' ').append(sql(value, 0)).append(' ');
        copied = at;
      }
    }
    return new Action.Sql(out.append(text, copied, text.length()).toString());
  }

  private static int endOfComment(String text, int start) {
    Matcher edge = COMMENT_EDGE.matcher(text).region(start, text.length());
    for (int depth = 1; edge.find(); ) {
      depth += edge.group().equals("/*") ? 1 : -1;
      if (depth == 0) {
        return edge.end();
      }
    }
    return text.length();
  }

  private static String sql(Vector vector, int row) {
    Object value = vector.get(row);
    DataType type = vector.type();
    if (value == null) {
      return SqlFragments.cast("NULL", type);
    }
    if (vector instanceof ListVector list) {
      return IntStream.range(list.offsets()[row], list.offsets()[row + 1])
          .mapToObj(i -> sql(list.child(), i))
          .collect(Collectors.joining(", ", "array(", ")"));
    }
    if (value instanceof BigDecimal decimal) {
      return SqlFragments.cast("'" + decimal.toPlainString() + "'", type);
    }
    return switch ((Simple) type) {
      case STRING -> SqlFragments.string((String) value);
      case BINARY -> SqlFragments.binary((byte[]) value);
      case DATE -> "date_from_unix_date(" + count(vector, row) + ")";
      case TIMESTAMP -> "timestamp_micros(" + count(vector, row) + "L)";
      case TIMESTAMP_NTZ ->
          "TIMESTAMP_NTZ'"
              + DateTimeFormatter.ISO_LOCAL_DATE_TIME.format((LocalDateTime) value)
              + "'";
      case TIME -> "TIME'" + DateTimeFormatter.ISO_LOCAL_TIME.format((LocalTime) value) + "'";
      case YEAR_MONTH_INTERVAL -> "make_ym_interval(0, " + count(vector, row) + ")";
      case DAY_TIME_INTERVAL ->
          SqlFragments.cast(
              "INTERVAL '" + BigDecimal.valueOf(count(vector, row), 6).toPlainString() + "' SECOND",
              type);
      default -> SqlFragments.cast("'" + Objects.toString(value) + "'", type);
    };
  }

  private static long count(Vector vector, int row) {
    return ((FixedVector) vector).longAt(row);
  }
}
