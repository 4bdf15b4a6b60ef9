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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Rewrites a statement for the servers that mishandle its parameters. Text goes in as hexadecimal
 * digits, so a value cannot change the statement even if a marker is misjudged.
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
              "/\\*(?!\\+)",
              "\\?",
              "(?<![\\w:)\\]`]):(?<name>\\w+|`[^`]++`)"),
          Pattern.DOTALL);

  private static final Pattern COMMENT_EDGE = Pattern.compile("/\\*(?!\\+)|\\*/");

  /**
   * {@code SparkSession.sql} takes a command's positional values out of a Scala map, which keeps
   * the order of only this many. So the markers of a statement with more are given names.
   */
  private static final int KEPT_IN_ORDER = 4;

  private SqlParameters() {}

  /**
   * Puts all values into the text, for a server that drops them, as Spark 4.1 and 4.2 do beside
   * Delta's parser (SPARK-59672). A marker with no value stays, for the server to report.
   */
  public static Action.Sql inline(Action.Sql statement) {
    return new Action.Sql(rewrite(statement, value -> true).text());
  }

  /**
   * Makes a statement safe for Spark's {@code ParameterHandler}, which pastes each value's text
   * over its marker. So {@code 1-?} with a negative number would begin a comment, and a timestamp
   * would become a time of day, which is ambiguous when clocks go back. A view's text is parsed
   * again, which would expand a {@code ${variable}} in a string.
   */
  public static Action.Sql forPasting(Action.Sql statement) {
    return rewrite(statement, value -> !survivesPasting(value, 0));
  }

  private static boolean survivesPasting(Vector vector, int row) {
    if (vector instanceof ListVector list && !vector.isNull(row)) {
      int[] offsets = list.offsets();
      // An empty array would lose the type of its elements.
      return offsets[row] < offsets[row + 1]
          && IntStream.range(offsets[row], offsets[row + 1])
              .allMatch(i -> survivesPasting(list.child(), i));
    }
    return vector.type() != Simple.TIMESTAMP
        && !(vector.get(row) instanceof String text && text.contains("${"));
  }

  /** Spells out the chosen values, and sets the other markers apart from their neighbours. */
  private static Action.Sql rewrite(Action.Sql statement, Predicate<Vector> spelled) {
    String text = statement.text();
    Iterator<Vector> positional = statement.positional().iterator();
    List<Vector> stillPositional = new ArrayList<>();
    Map<String, Vector> named = new HashMap<>(statement.named());
    boolean byName = statement.positional().size() > KEPT_IN_ORDER;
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
      if (value == null) {
        continue;
      }
      // Both ways of sending take the same values.
      var unused = Literals.of(value, 0);
      out.append(text, copied, token.start());
      if (spelled.test(value)) {
        out.append(' ').append(sql(value, 0)).append(' ');
      } else if (byName) {
        String name = "p" + named.size();
        named.put(name, value);
        out.append(" :").append(name).append(gap(text, at));
      } else {
        out.append(gap(text, token.start() - 1)).append(token.group()).append(gap(text, at));
        if (token.group("name") == null) {
          stillPositional.add(value);
        }
      }
      copied = at;
    }
    if (!byName) {
      positional.forEachRemaining(stillPositional::add);
    }
    out.append(text, copied, text.length());
    return new Action.Sql(out.toString(), named, stillPositional);
  }

  /** A space, unless the neighbour can join no token. Each space moves the position of an error. */
  private static String gap(String text, int neighbour) {
    boolean apart =
        neighbour < 0
            || neighbour >= text.length()
            || " \t\r\n(),;=".indexOf(text.charAt(neighbour)) >= 0;
    return apart ? "" : " ";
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
      if (list.offsets()[row] == list.offsets()[row + 1] && list.child().type() != Simple.NULL) {
        return SqlFragments.cast("array()", type);
      }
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
      case TIMESTAMP -> "TIMESTAMP_LTZ'" + value + "'";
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
