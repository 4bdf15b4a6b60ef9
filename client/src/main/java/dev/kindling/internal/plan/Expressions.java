package dev.kindling.internal.plan;

import dev.kindling.frame.DataType;
import dev.kindling.internal.plan.Expression.Alias;
import dev.kindling.internal.plan.Expression.Call;
import dev.kindling.internal.plan.Expression.Cast;
import dev.kindling.internal.plan.Expression.Column;
import dev.kindling.internal.plan.Expression.Extract;
import dev.kindling.internal.plan.Expression.Lambda;
import dev.kindling.internal.plan.Expression.Literal;
import dev.kindling.internal.plan.Expression.Variable;
import dev.kindling.internal.vector.Inference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Builds and walks expressions. */
public final class Expressions {
  private static final int MAX_TEXT_LEVELS = 24;

  private Expressions() {}

  public static Expression column(String name) {
    return new Column(name);
  }

  public static List<Expression> columns(Collection<String> names) {
    return names.stream().map(Expressions::column).toList();
  }

  /** Each name with the column of that name, in a map that the caller may change. */
  public static Map<String, Expression> byName(Collection<String> names) {
    Map<String, Expression> columns = new LinkedHashMap<>();
    names.forEach(name -> columns.put(name, column(name)));
    return columns;
  }

  public static Expression literal(@Nullable Object value) {
    return new Literal(Inference.single(value));
  }

  public static Call call(String function, Expression... arguments) {
    return call(function, List.of(arguments));
  }

  public static Call call(String function, List<? extends Expression> arguments) {
    return new Call(function, false, List.copyOf(arguments));
  }

  public static Expression cast(Expression value, DataType type) {
    return new Cast(value, type, false);
  }

  public static Expression field(Expression struct, String name) {
    return new Extract(struct, literal(name));
  }

  /** The value where the condition is true, and null elsewhere. */
  public static Expression onlyIf(Expression condition, Expression value) {
    return call("if", condition, value, literal(null));
  }

  public static Expression named(Expression value, String name) {
    return value instanceof Column column && column.name().equals(name)
        ? value
        : new Alias(withoutAlias(value), List.of(name));
  }

  public static Expression withoutAlias(Expression value) {
    return value instanceof Alias alias ? alias.value() : value;
  }

  /** Joins conditions with "and" or "or" in a balanced tree, so that many stay shallow. */
  public static Expression joined(String function, List<? extends Expression> conditions) {
    if (conditions.size() < 2) {
      return conditions.isEmpty() ? literal(function.equals("and")) : conditions.get(0);
    }
    int half = conditions.size() / 2;
    return call(
        function,
        joined(function, conditions.subList(0, half)),
        joined(function, conditions.subList(half, conditions.size())));
  }

  /** A function of one variable for Spark's higher-order functions. */
  public static Expression lambda(UnaryOperator<Expression> body) {
    // A name by the body's depth keeps an inner lambda's variable from hiding an outer one's.
    String name = "_v" + depth(body.apply(new Variable("")));
    return new Lambda(List.of(name), body.apply(new Variable(name)));
  }

  /** A struct of named values. */
  public static Expression struct(Map<String, ? extends Expression> fields) {
    List<Expression> arguments = new ArrayList<>();
    fields.forEach((name, value) -> arguments.addAll(List.of(literal(name), value)));
    return call("named_struct", arguments);
  }

  public static List<Expression> mapAll(
      List<? extends Expression> expressions, UnaryOperator<Expression> change) {
    List<Expression> changed = new ArrayList<>(expressions.size());
    for (Expression expression : expressions) {
      changed.add(change.apply(expression));
    }
    return List.copyOf(changed);
  }

  public static List<Expression> valuesOf(List<Map<String, Expression>> batches) {
    return batches.stream().flatMap(batch -> batch.values().stream()).toList();
  }

  /** Visits an expression and all below it, parents first. */
  public static void walk(Expression expression, Consumer<Expression> action) {
    action.accept(expression);
    for (Expression child : expression.children()) {
      walk(child, action);
    }
  }

  public static int depth(Expression expression) {
    int deepest = 0;
    for (Expression child : expression.children()) {
      deepest = Math.max(deepest, depth(child));
    }
    return deepest + ownLevels(expression);
  }

  /** How many levels an expression has above its children. For text, that is an estimate. */
  public static int ownLevels(Expression expression) {
    if (!(expression instanceof Expression.Sql sql)) {
      return 1;
    }
    long operators =
        SqlToken.of(String.join(" ", sql.pieces())).stream()
            .filter(token -> token.kind() == SqlToken.Kind.SYMBOL && !",)".contains(token.text()))
            .count();
    return (int) Math.max(1, Math.min(operators, MAX_TEXT_LEVELS));
  }
}
