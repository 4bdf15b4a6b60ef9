package dev.kindling;

import dev.kindling.frame.DataType;
import dev.kindling.internal.plan.Node;
import dev.kindling.internal.plan.Term;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value for each row, computed on the cluster. Immutable. Operators have Spark SQL's meanings,
 * and take another Expr or a Java value, which is always a literal: {@code col("a").eq("b")}
 * compares with the text "b".
 */
public final class Expr {
  private final Node node;

  Expr(Node node) {
    this.node = node;
  }

  Node node() {
    return node;
  }

  static Node node(@Nullable Object value) {
    return value instanceof Expr expr ? expr.node : Calls.named("lit", () -> Node.literal(value));
  }

  static List<Node> nodes(List<?> values) {
    return values.stream().map(value -> node(value)).toList();
  }

  static UnaryOperator<Node> onNodes(UnaryOperator<Expr> function) {
    return node -> function.apply(new Expr(node)).node;
  }

  private Expr with(String function, @Nullable Object other) {
    return new Expr(Node.call(function, node, node(other)));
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
    return values.isEmpty()
        ? Functions.lit(false)
        : new Expr(
            Node.call(
                "in",
                Stream.concat(Stream.of(node), values.stream().map(value -> node(value)))
                    .toList()));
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
    return new Expr(new Node(new Term.Extract(), node, node(key)));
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
    return new Expr(
        new Node(
            new Term.Cast(Calls.named(call, () -> DataType.parse(type)), nullOnFailure), node));
  }

  /** This with a column name. After {@code across}, {@code {col}} stands for each column's name. */
  public Expr as(String name) {
    return new Expr(node.as(name));
  }

  /** This as an ascending sort key, with nulls last. */
  public Expr asc() {
    return order(false);
  }

  /** This as a descending sort key, with nulls last. */
  public Expr desc() {
    return order(true);
  }

  private Expr order(boolean descending) {
    return new Expr(new Node(new Term.Order(descending), node.asOrder().child(0)));
  }

  /** This with its aggregates and ranks computed over a window. */
  public Expr over(Window window) {
    return new Expr(window.around(node));
  }

  /** Short text, which is also the column's name if {@link #as} gives it none. */
  @Override
  public String toString() {
    return node.toString();
  }
}
