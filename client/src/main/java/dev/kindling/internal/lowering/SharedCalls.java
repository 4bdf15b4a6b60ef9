package dev.kindling.internal.lowering;

import static dev.kindling.internal.plan.Expressions.call;
import static dev.kindling.internal.plan.Expressions.literal;

import com.google.common.base.Ascii;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expression.Call;
import dev.kindling.internal.plan.Expression.Shipped;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.Symbolic.Slot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Gives a call of a Java function one value for each row, however often an expression uses it. The
 * function is still called only on the rows for which a condition lets some use be reached.
 */
final class SharedCalls {
  private final Projection projection;

  /** For each use of each call, the conditions under which it is reached. */
  private final Map<Shipped, List<List<Expression>>> uses = new LinkedHashMap<>();

  private final Map<Shipped, Slot> values = new HashMap<>();
  private final Set<Shipped> inProgress = new HashSet<>();

  private SharedCalls(Projection projection) {
    this.projection = projection;
  }

  /** With {@code forLater}, even a single call is kept for the verb's later expressions. */
  static Expression lower(Expression expression, Projection projection, boolean forLater) {
    SharedCalls calls = new SharedCalls(projection);
    calls.find(expression, List.of());
    boolean worthwhile =
        calls.uses.entrySet().stream()
            .anyMatch(
                use ->
                    use.getValue().size() > 1
                        || projection.findShared(use.getKey()) != null
                        || (forLater && use.getValue().get(0).isEmpty()));
    return worthwhile ? calls.replace(expression) : expression;
  }

  private void find(Expression expression, List<Expression> conditions) {
    if (expression instanceof Expression.Lambda) {
      return;
    }
    if (expression instanceof Shipped shipped) {
      uses.computeIfAbsent(shipped, first -> new ArrayList<>()).add(conditions);
    }
    List<Expression> children = expression.children();
    for (int i = 0; i < children.size(); i++) {
      if (children.get(i).contains(Shipped.class::isInstance)) {
        List<Expression> own = expression instanceof Call call ? reaches(call, i) : List.of();
        find(children.get(i), Ordering.concat(conditions, own));
      }
    }
  }

  /** The conditions under which a function evaluates one of its arguments. */
  private static List<Expression> reaches(Call function, int position) {
    List<Expression> conditions = new ArrayList<>();
    String name = Ascii.toLowerCase(function.function());
    for (int i = 0; i < position; i++) {
      Expression before = function.argument(i);
      switch (name) {
        case "and" -> conditions.add(call("not", call("<=>", before, literal(false))));
        case "or" -> conditions.add(call("not", isTrue(before)));
        case "coalesce", "nvl", "ifnull" -> conditions.add(call("isnull", before));
        case "if", "when" -> {
          if (i % 2 == 0) {
            conditions.add(i == position - 1 ? isTrue(before) : call("not", isTrue(before)));
          }
        }
        default -> {}
      }
    }
    return conditions;
  }

  private static Expression isTrue(Expression condition) {
    return call("<=>", condition, literal(true));
  }

  private Expression replace(Expression expression) {
    if (expression instanceof Expression.Lambda) {
      return expression;
    }
    return expression instanceof Shipped shipped ? valueOf(shipped) : expression.map(this::replace);
  }

  private Slot valueOf(Shipped shipped) {
    Slot known = values.getOrDefault(shipped, projection.findShared(shipped));
    if (known != null) {
      return known;
    }
    inProgress.add(shipped);
    List<List<Expression>> reached = new ArrayList<>();
    for (List<Expression> conditions : uses.getOrDefault(shipped, List.of())) {
      // A condition that needs the value cannot decide whether to compute it.
      reached.add(conditions.stream().filter(c -> !c.contains(inProgress::contains)).toList());
    }
    Expression value = shipped.map(this::replace);
    if (reached.stream().noneMatch(List::isEmpty)) {
      List<Expression> any =
          reached.stream().map(all -> replace(Expressions.joined("and", all))).toList();
      value = Expressions.onlyIf(Expressions.joined("or", any), value);
    }
    Slot slot = projection.share(value);
    inProgress.remove(shipped);
    values.put(shipped, slot);
    return slot;
  }
}
