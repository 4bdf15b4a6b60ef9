package dev.kindling.internal.verbs;

import com.google.common.base.Ascii;
import dev.kindling.frame.DataType;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expression.Call;
import dev.kindling.internal.plan.Expressions;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Turns a column that Spark's {@code explode}, {@code explode_outer} or {@code stack} computes into
 * an array and the explode verb, so that the new rows get their places in the table's order.
 */
final class Generators {
  private Generators() {}

  private static String generator(Expression value) {
    if (!(value instanceof Call call)) {
      return "";
    }
    String name = Ascii.toLowerCase(call.function());
    int count = call.arguments().size();
    boolean generates =
        name.equals("stack")
            ? count > 1 && call.argument(0).equals(Expressions.literal(count - 1))
            : count == 1 && (name.equals("explode") || name.equals("explode_outer"));
    return generates ? name : "";
  }

  static boolean isIn(Map<String, Expression> columns) {
    return columns.values().stream().anyMatch(value -> !generator(value).isEmpty());
  }

  /** The columns, with the array of its rows in place of each generator. */
  static Map<String, Expression> asArrays(Map<String, Expression> columns) {
    Map<String, Expression> arrays = new LinkedHashMap<>(columns);
    arrays.replaceAll(
        (name, value) ->
            switch (generator(value)) {
              case "" -> value;
              case "stack" ->
                  Expressions.call("array", value.children().subList(1, value.children().size()));
              default -> value.children().get(0);
            });
    return arrays;
  }

  /** Explodes those columns of the table that were written as generators. */
  static TableState explode(TableState start, Map<String, Expression> written) {
    TableState table = start;
    for (Map.Entry<String, Expression> column : written.entrySet()) {
      String generator = generator(column.getValue());
      if (generator.isEmpty()) {
        continue;
      }
      if (table.typeOf(column.getKey()) instanceof DataType.MapOf) {
        throw new IllegalArgumentException(
            "a map explodes into two columns, but `"
                + column.getKey()
                + "` is one. Use the verb explode.");
      }
      table = Pivots.explode(table, column.getKey(), generator.equals("explode_outer"));
    }
    return table;
  }
}
