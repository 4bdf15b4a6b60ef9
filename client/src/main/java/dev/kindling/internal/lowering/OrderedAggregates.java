package dev.kindling.internal.lowering;

import static dev.kindling.internal.plan.Expressions.call;
import static dev.kindling.internal.plan.Expressions.cast;
import static dev.kindling.internal.plan.Expressions.field;
import static dev.kindling.internal.plan.Expressions.literal;
import static dev.kindling.internal.plan.Expressions.onlyIf;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import dev.kindling.QueryException;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expression.Call;
import dev.kindling.internal.plan.Expression.Lambda;
import dev.kindling.internal.plan.Expression.SortKey;
import dev.kindling.internal.plan.Expression.Variable;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.FunctionKind;
import dev.kindling.internal.plan.WindowSpec;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the aggregates whose result depends on the order of their rows as ones that are given
 * each row's place. Spark promises no order to an aggregate, even after a sort.
 */
final class OrderedAggregates {
  private final Stage stage;
  private final WindowSpec window;
  private final UnaryOperator<Expression> aggregate;

  /**
   * @param window the partition, and any order that comes before the table's
   * @param aggregate gives the value of one of Spark's aggregates, for a group or over a window
   */
  OrderedAggregates(Stage stage, WindowSpec window, UnaryOperator<Expression> aggregate) {
    this.stage = stage;
    this.window = window;
    this.aggregate = aggregate;
  }

  /** The value of any aggregate. Rows that fail the filter, if there is one, do not count. */
  Expression lower(Call function, @Nullable Expression filter) {
    String name = Ascii.toLowerCase(function.function());
    if (function.arguments().isEmpty()) {
      return aggregate.apply(function);
    }
    Expression value = function.argument(0);
    return switch (name) {
      case "first", "first_value", "any_value" -> end("min_by", function, filter);
      case "last", "last_value" -> end("max_by", function, filter);
      case "collect_list", "array_agg" -> list(function, filter);
      case "listagg", "string_agg" -> joined(function, filter);
      case "max_by", "min_by" -> extreme(function, name.equals("max_by"), filter);
      case "mode" -> mode(function, filter);
      case "collect_set" -> call("sort_array", call("array_distinct", aggregate.apply(function)));
      case FunctionKind.ONLY_VALUE -> aggregate.apply(call("first", value, literal(true)));
      default -> aggregate.apply(function);
    };
  }

  private List<SortKey> order() {
    return Ordering.concat(window.order(), stage.ordering().keys());
  }

  /** A number that grows with the row's place in its partition. */
  private Expression place() {
    List<SortKey> order = order();
    SortKey only = order.get(0);
    boolean isPlace =
        order.size() == 1
            && stage.ordering().declared() == 0
            && stage.ordering().ties() == Ordering.Ties.NONE
            && !only.descending();
    return isPlace ? only.value() : Orders.number(stage, window.partition(), order);
  }

  private static Expression where(@Nullable Expression filter, Expression value) {
    return filter == null ? value : onlyIf(filter, value);
  }

  private Expression end(String chooser, Call function, @Nullable Expression filter) {
    requireAtMost(2, function);
    Expression value = function.argument(0);
    Expression place = where(filter, place());
    if (function.arguments().size() > 1) {
      Expression skipped = call("and", function.argument(1), call("isnull", value));
      place = onlyIf(call("not", skipped), place);
    }
    return aggregate.apply(call(chooser, value, place));
  }

  private Expression list(Call function, @Nullable Expression filter) {
    requireAtMost(1, function);
    Expression value = stage.projection().define(where(filter, function.argument(0)), null);
    Expression kept = onlyIf(call("isnotnull", value), keyed(place(), value));
    Expression values = valuesByKey(aggregate.apply(call("collect_list", kept)));
    return function.distinct() ? call("array_distinct", values) : values;
  }

  private Expression joined(Call function, @Nullable Expression filter) {
    requireAtMost(2, function);
    Expression separator =
        function.arguments().size() > 1
            ? call("coalesce", function.argument(1), literal(""))
            : literal("");
    Expression values = list(function.with(function.arguments().subList(0, 1)), filter);
    Expression count = aggregate.apply(call("count", where(filter, function.argument(0))));
    Expression texts = cast(values, new DataType.ArrayOf(Simple.STRING));
    return onlyIf(call(">", count, literal(0)), call("array_join", texts, separator));
  }

  /** Of the rows that tie for the greatest or least key, the first counts. */
  private Expression extreme(Call function, boolean greatest, @Nullable Expression filter) {
    if (function.arguments().size() < 2) {
      return aggregate.apply(function);
    }
    Expression key = stage.projection().define(where(filter, function.argument(1)), null);
    Expression place = greatest ? call("~", place()) : place();
    Expression both = onlyIf(call("isnotnull", key), keyed(key, place));
    List<Expression> rest = function.arguments().subList(2, function.arguments().size());
    return aggregate.apply(
        function.with(Ordering.concat(List.of(function.argument(0), both), rest)));
  }

  /** Of the values that tie for most frequent, the one that appears first counts. */
  private Expression mode(Call function, @Nullable Expression filter) {
    Expression value = stage.projection().define(where(filter, function.argument(0)), null);
    List<Expression> rest = function.arguments().subList(1, function.arguments().size());
    if (!rest.isEmpty()) {
      return aggregate.apply(function.with(Ordering.concat(List.of(value), rest)));
    }
    if (!window.isWhole()) {
      return modeOfList(stage.projection().define(list(call("collect_list", value), null), null));
    }
    WindowSpec equal = WindowSpec.of(Ordering.concat(window.partition(), List.of(value)));
    Expression count = stage.projection().share(new Expression.Window(call("count", value), equal));
    Expression key = onlyIf(call("isnotnull", value), keyed(count, call("~", place())));
    return aggregate.apply(call("max_by", value, key));
  }

  /** A moving frame has its own counts, so they are taken from the list of its values. */
  private static Expression modeOfList(Expression values) {
    Variable value = new Variable("_value");
    Variable other = new Variable("_other");
    Expression equal = call("filter", values, lambda(call("==", other, value), other));
    Expression counts = call("transform", values, lambda(call("size", equal), value));
    Expression position = call("array_position", counts, call("array_max", counts));
    return call("try_element_at", values, cast(position, Simple.INT));
  }

  private static void requireAtMost(int count, Call function) {
    if (function.arguments().size() > count) {
      throw new QueryException(
          function.function()
              + " takes at most "
              + count
              + (count == 1 ? " argument" : " arguments")
              + ", but is given "
              + function.arguments().size()
              + ".");
    }
  }

  static Expression keyed(Expression key, Expression value) {
    return Expressions.struct(ImmutableMap.of("key", key, "value", value));
  }

  /** The values of an array of {@link #keyed} pairs, in order. They need not be sortable. */
  static Expression valuesByKey(Expression pairs) {
    Variable left = new Variable("_left");
    Variable right = new Variable("_right");
    Expression a = field(left, "key");
    Expression b = field(right, "key");
    Expression comparison =
        call("when", call("<", a, b), literal(-1), call(">", a, b), literal(1), literal(0));
    return field(call("array_sort", pairs, lambda(comparison, left, right)), "value");
  }

  private static Expression lambda(Expression body, Variable... variables) {
    return new Lambda(List.of(variables).stream().map(Variable::name).toList(), body);
  }
}
