package dev.kindling.internal.plan;

import com.google.common.base.Ascii;
import dev.kindling.internal.util.ValueText;
import java.util.List;
import java.util.stream.Collectors;

/** Short text for an expression, which is also the name of a column that was given none. */
public final class ExpressionText {
  private ExpressionText() {}

  public static String of(Expression expression) {
    if (expression instanceof Expression.Column column) {
      return column.name();
    }
    if (expression instanceof Expression.Literal literal) {
      return ValueText.brief(literal.value().get(0));
    }
    if (expression instanceof Expression.Sql sql) {
      return sql.text();
    }
    if (expression instanceof Expression.Alias alias) {
      return String.join(", ", alias.names());
    }
    if (expression instanceof Expression.Call call) {
      return ofCall(call);
    }
    if (expression instanceof Symbolic.Ranking ranking) {
      return applied(ranking.function(), ranking.children());
    }
    if (expression instanceof Symbolic.Running running) {
      return "over(" + applied(running.function(), running.children()) + ")";
    }
    if (expression instanceof Expression.SortKey key) {
      return applied("order", key.children());
    }
    return applied(Ascii.toLowerCase(expression.getClass().getSimpleName()), expression.children());
  }

  private static String ofCall(Expression.Call call) {
    if (call.arguments().size() == 2 && !call.function().matches("\\w+")) {
      return "(" + of(call.argument(0)) + " " + call.function() + " " + of(call.argument(1)) + ")";
    }
    return call.function() + (call.distinct() ? "(DISTINCT " : "(") + list(call.arguments()) + ")";
  }

  private static String applied(String function, List<Expression> arguments) {
    return function + "(" + list(arguments) + ")";
  }

  private static String list(List<Expression> expressions) {
    return expressions.stream().map(ExpressionText::of).collect(Collectors.joining(", "));
  }
}
