package dev.kindling;

import dev.kindling.internal.plan.Node;
import dev.kindling.internal.plan.Term;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows over which {@link Expr#over} computes a value. Immutable; start with {@link
 * Functions#window}. What it leaves out comes from the table: its groups, and its order.
 */
public final class Window {
  /** The bound at the first row of the partition. */
  public static final long START = Long.MIN_VALUE;

  /** The bound at the last row of the partition. */
  public static final long END = Long.MAX_VALUE;

  private final List<Node> partition;
  private final List<Node> order;
  private final Term.@Nullable Bounds bounds;

  Window(List<Node> partition, List<Node> order, Term.@Nullable Bounds bounds) {
    this.partition = partition;
    this.order = order;
    this.bounds = bounds;
  }

  /** Only rows with the same values in these columns. */
  public Window partitionBy(String... names) {
    return new Window(Node.columns(List.of(names)), order, bounds);
  }

  /**
   * In this order. With no bounds, an aggregate then runs from the start to the row and its ties.
   */
  public Window orderBy(Expr... keys) {
    return new Window(partition, Expr.nodes(List.of(keys)), bounds);
  }

  /** The rows at these distances from the current one: {@code rows(-2, 0)} is it and two before. */
  public Window rows(long from, long to) {
    return new Window(partition, order, new Term.Bounds(true, from, to));
  }

  /** The rows whose one sort key lies at these distances from the current row's. */
  public Window range(long from, long to) {
    return new Window(partition, order, new Term.Bounds(false, from, to));
  }

  Node around(Node value) {
    return new Node(
        new Term.Over(partition.size(), bounds),
        Stream.of(List.of(value), partition, order).flatMap(List::stream).toList());
  }
}
