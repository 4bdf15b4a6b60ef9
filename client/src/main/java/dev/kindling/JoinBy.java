package dev.kindling;

import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.JoinKind;
import dev.kindling.internal.verbs.Joins;
import dev.kindling.internal.verbs.TableState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a join pairs rows, and how it names the columns that both tables have. Immutable; start with
 * {@link Functions#joinBy}.
 *
 * <pre>{@code
 * today.leftJoin(yesterday, joinBy("id").suffixes("", "_before"));
 * }</pre>
 */
public final class JoinBy {
  private final List<String> keys;
  private final @Nullable Expression condition;
  private final Joins.Suffixes suffixes;

  JoinBy(List<String> keys, @Nullable Expression condition, Joins.Suffixes suffixes) {
    this.keys = keys;
    this.condition = condition;
    this.suffixes = suffixes;
  }

  /** With these in place of {@code _x} and {@code _y}. One of them may be empty. */
  public JoinBy suffixes(String left, String right) {
    return new JoinBy(
        keys, condition, Calls.named("suffixes", () -> new Joins.Suffixes(left, right)));
  }

  TableState join(TableState left, TableState right, JoinKind kind) {
    Joins join = new Joins(left, right, kind, suffixes);
    return condition == null ? join.byNames(keys) : join.on(condition);
  }
}
