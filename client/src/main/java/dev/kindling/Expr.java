package dev.kindling;

import dev.kindling.frame.DataType;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expression.SortKey;
import dev.kindling.internal.plan.ExpressionText;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.Limits;
import dev.kindling.internal.plan.Symbolic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A value for each row, computed on the cluster. Immutable. Operators have Spark SQL's meanings,
 * and take another Expr or a Java value, which is always a literal: {@code col("a").eq("b")}
 * compares with the text "b".
 */
public final class Expr {
  private final Expression expression;

  Expr(Expression expression) {
    this.expression = Limits.checked(expression);
  }

  Expression expression() {
    return expression;
  }

  static Expression expression(@Nullable Object value) {
    return value instanceof Expr expr
        ? expr.expression
        : Calls.named("lit", () -> Expressions.literal(value));
  }

  static List<Expression> expressions(List<?> values) {
    return values.stream().map(value -> expression(value)).toList();
  }

  /** A user's function of expressions, for a verb to call later. */
  static UnaryOperator<Expression> deferred(UnaryOperator<Expr> function) {
    return argument -> Calls.users(() -> function.apply(new Expr(argument))).expression;
  }

  private Expr with(String function, @Nullable Object other) {
    return new Expr(Expressions.call(function, expression, expression(other)));
  }

  /** The sum. */
  public Expr plus(@Nullable Object other) {
    return with("+", other);
  }

  /** The difference. */
  public Expr minus(@Nullable Object other) {
    return with("-", other);
  }

  /** The product. */
  public Expr times(@Nullable Object other) {
    return with("*", other);
  }

  /** The quotient, which is a double even for integers. */
  public Expr div(@Nullable Object other) {
    return with("/", other);
  }

  /** The remainder, which has the sign of this value. */
  public Expr mod(@Nullable Object other) {
    return with("%", other);
  }

  /** The value with the other sign. */
  public Expr negate() {
    return Functions.call("negative", this);
  }

  /** Equal; null if either is null. */
  public Expr eq(@Nullable Object other) {
    return with("==", other);
  }

  /** Equal, where null equals null. Never null itself. */
  public Expr eqNullSafe(@Nullable Object other) {
    return with("<=>", other);
  }

  /** Not equal; null if either is null. */
  public Expr ne(@Nullable Object other) {
    return eq(other).not();
  }

  /** Less than. */
  public Expr lt(@Nullable Object other) {
    return with("<", other);
  }

  /** Less than or equal. */
  public Expr le(@Nullable Object other) {
    return with("<=", other);
  }

  /** Greater than. */
  public Expr gt(@Nullable Object other) {
    return with(">", other);
  }

  /** Greater than or equal. */
  public Expr ge(@Nullable Object other) {
    return with(">=", other);
  }

  /** Between two values, both included. */
  public Expr between(Object low, Object high) {
    return ge(low).and(le(high));
  }

  /** Equal to one of the values; null if this is null. */
  public Expr isIn(@Nullable Object... values) {
    return isIn(Arrays.asList(values));
  }

  /** Equal to one of the values; null if this is null. */
  public Expr isIn(Collection<?> values) {
    List<Expression> arguments = new ArrayList<>(List.of(expression));
    values.forEach(value -> arguments.add(expression(value)));
    return values.isEmpty() ? Functions.lit(false) : new Expr(Expressions.call("in", arguments));
  }

  /** Both are true. */
  public Expr and(@Nullable Object other) {
    return with("and", other);
  }

  /** Either is true. */
  public Expr or(@Nullable Object other) {
    return with("or", other);
  }

  /** The opposite; null if this is null. */
  public Expr not() {
    return Functions.call("not", this);
  }

  /** Whether this is null. NaN is not. */
  public Expr isNull() {
    return Functions.call("isnull", this);
  }

  /** Whether this is not null. */
  public Expr isNotNull() {
    return Functions.call("isnotnull", this);
  }

  /** Whether this is NaN. */
  public Expr isNaN() {
    return Functions.call("isnan", this);
  }

  /** Whether this text begins with another. */
  public Expr startsWith(Object prefix) {
    return with("startswith", prefix);
  }

  /** Whether this text ends with another. */
  public Expr endsWith(Object suffix) {
    return with("endswith", suffix);
  }

  /** Whether this text holds another. */
  public Expr contains(Object part) {
    return with("contains", part);
  }

  /** Whether this text matches a SQL pattern with {@code %} and {@code _}. */
  public Expr like(String pattern) {
    return with("like", pattern);
  }

  /** Whether a Java regular expression is found in this text. */
  public Expr rlike(String regex) {
    return with("rlike", regex);
  }

  /** A struct's field by name, a map's value by key, or an array's element by index from 0. */
  public Expr get(Object key) {
    return new Expr(new Expression.Extract(expression, expression(key)));
  }

  /**
   * This as a type in Spark DDL. What does not convert is an error, or null if ANSI mode is off.
   */
  public Expr cast(String type) {
    return convert("cast", type, false);
  }

  /** This as a type in Spark DDL. What does not convert is null. */
  public Expr tryCast(String type) {
    return convert("tryCast", type, true);
  }

  private Expr convert(String call, String type, boolean nullOnFailure) {
    DataType target = Calls.named(call, () -> DataType.parse(type));
    return new Expr(new Expression.Cast(expression, target, nullOnFailure));
  }

  /** This with a column name. After {@code across}, {@code {col}} stands for each column's name. */
  public Expr as(String name) {
    return new Expr(new Expression.Alias(Expressions.withoutAlias(expression), List.of(name)));
  }

  /** This as an ascending sort key, with nulls and NaN last. */
  public Expr asc() {
    return order(false);
  }

  /** This as a descending sort key, with nulls and NaN last. */
  public Expr desc() {
    return order(true);
  }

  private Expr order(boolean descending) {
    return new Expr(new SortKey(SortKey.of(expression).value(), descending, false));
  }

  /**
   * This with every aggregate, rank and offset in it computed over a window, however deep it is
   * nested. An inner {@code over} takes from this one what its own window leaves out.
   */
  public Expr over(Window window) {
    Expression inside = new Symbolic.Over(Expressions.withoutAlias(expression), window.spec());
    return new Expr(
        expression instanceof Expression.Alias alias ? alias.map(unused -> inside) : inside);
  }

  /** Short text, which is also the column's name if {@link #as} gives it none. */
  @Override
  public String toString() {
    return ExpressionText.of(expression);
  }
}
