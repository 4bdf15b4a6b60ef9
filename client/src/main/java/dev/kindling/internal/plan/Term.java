package dev.kindling.internal.plan;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Schema;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.vector.Vector;
import java.io.Serializable;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What one {@link Node} of an expression is. */
public sealed interface Term {
  record Column(String name) implements Term {}

  /** The one value of a vector. */
  record Literal(Vector value) implements Term {}

  record Sql(String text) implements Term {}

  record Call(String function, boolean distinct) implements Term {}

  /** Several names go with a function that gives several columns. */
  record Alias(List<String> names) implements Term {}

  record Cast(DataType type, boolean nullOnFailure) implements Term {}

  /** A sort key. Nulls come last. */
  record Order(boolean descending) implements Term {}

  /** The first child's field or element that the second names. */
  record Extract() implements Term {}

  record Lambda(String variable) implements Term {}

  record Variable(String name) implements Term {}

  /** Spark's window: the children are a function, {@code partitions} keys, then sort keys. */
  record Window(int partitions, @Nullable Bounds bounds) implements Term {}

  record Shipped(Job.Call job) implements Term {}

  /** The rows or values, relative to the current row, that a window spans. */
  record Bounds(boolean byRows, long from, long to) {}

  /** Terms that a verb replaces once it knows its table. */
  sealed interface Unbound extends Term {}

  /**
   * As {@link Window}, for all aggregates in the first child; what it leaves out, the table has.
   */
  record Over(int partitions, @Nullable Bounds bounds) implements Unbound {}

  /** A ranking function. Its children are its arguments, then any sort keys. */
  record Ranking(String function, int arguments) implements Unbound {}

  /** A function of each selected column: as many results, or one if it has a joining function. */
  record Across(Selection selection, UnaryOperator<Node> function, @Nullable String joinedBy)
      implements Unbound {}

  /** A column of one side of a join. */
  record Side(boolean left, String name) implements Unbound {}

  record JavaCall(Schema arguments, DataType result, Serializable function) implements Unbound {}
}
