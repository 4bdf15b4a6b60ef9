package dev.kindling.internal.plan;

import dev.kindling.internal.plan.Expression.SortKey;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The rows over which a window function works. An empty list or null says nothing. */
public record WindowSpec(List<Expression> partition, List<SortKey> order, @Nullable Bounds bounds) {
  public static final WindowSpec EMPTY = new WindowSpec(List.of(), List.of(), null);

  /** The rows or values, relative to the current row, that a window spans. */
  public record Bounds(boolean byRows, long from, long to) {
    public static final Bounds RUNNING = new Bounds(true, Long.MIN_VALUE, 0);

    public boolean isWhole() {
      return from == Long.MIN_VALUE && to == Long.MAX_VALUE;
    }
  }

  public static WindowSpec of(List<? extends Expression> partition) {
    return new WindowSpec(List.copyOf(partition), List.of(), null);
  }

  public WindowSpec withOrder(List<SortKey> newOrder) {
    return new WindowSpec(partition, newOrder, bounds);
  }

  public WindowSpec withBounds(@Nullable Bounds newBounds) {
    return new WindowSpec(partition, order, newBounds);
  }

  /** This window, with what it leaves out taken from the one around it. */
  public WindowSpec inside(WindowSpec outer) {
    return new WindowSpec(
        partition.isEmpty() ? outer.partition : partition,
        order.isEmpty() ? outer.order : order,
        bounds == null ? outer.bounds : bounds);
  }

  /** Whether every row of a partition sees all of it. */
  public boolean isWhole() {
    return bounds == null ? order.isEmpty() : bounds.isWhole();
  }

  public WindowSpec map(UnaryOperator<Expression> change) {
    return new WindowSpec(
        Expressions.mapAll(partition, change),
        order.stream().map(key -> key.map(change)).toList(),
        bounds);
  }
}
