package dev.kindling;

import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expression.SortKey;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.WindowSpec;
import java.util.List;
import java.util.stream.Stream;

/**
 * The rows over which {@link Expr#over} computes a value. Immutable; start with {@link
 * Functions#window}. What it leaves out comes from the table: its groups, and its order.
 */
public final class Window {
  /** The bound at the first row of the partition. */
  public static final long START = Long.MIN_VALUE;

  /** The bound at the last row of the partition. */
  public static final long END = Long.MAX_VALUE;

  private final WindowSpec spec;

  Window(WindowSpec spec) {
    this.spec = spec;
  }

  /** Only rows with the same values in these columns. With none, all rows, whatever the groups. */
  public Window partitionBy(String... names) {
    List<Expression> keys =
        names.length == 0 ? List.of(Expressions.literal(0)) : Expressions.columns(List.of(names));
    return new Window(new WindowSpec(keys, spec.order(), spec.bounds()));
  }

  /**
   * In this order, with nulls and NaN last and ties in the table's order. With no bounds, an
   * aggregate then runs from the start to the row and its ties.
   */
  public Window orderBy(Expr... keys) {
    return new Window(
        spec.withOrder(Stream.of(keys).map(key -> SortKey.of(key.expression())).toList()));
  }

  /** The rows at these distances from the current one: {@code rows(-2, 0)} is it and two before. */
  public Window rows(long from, long to) {
    return new Window(spec.withBounds(new WindowSpec.Bounds(true, from, to)));
  }

  /** The rows whose one sort key lies at these distances from the current row's. */
  public Window range(long from, long to) {
    return new Window(spec.withBounds(new WindowSpec.Bounds(false, from, to)));
  }

  WindowSpec spec() {
    return spec;
  }
}
