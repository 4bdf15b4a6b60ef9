package dev.kindling.frame;

import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.vector.FixedVector;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.Types;
import dev.kindling.internal.vector.ValueOrder;
import dev.kindling.internal.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Sorts and groups a frame's rows by the rules of a table's verbs. */
final class RowOrders {
  private RowOrders() {}

  /** A stable sort, in which nulls and NaN are equal and come last in both directions. */
  static StructVector arrange(StructVector rows, List<Column> keys, boolean descending) {
    Comparator<Integer> order = ValueOrder.ALL_EQUAL;
    for (Column key : keys) {
      if (Types.contains(key.type(), type -> type instanceof DataType.MapOf)) {
        throw new IllegalArgumentException(
            "arrange: `" + key.name() + "` is of type " + key.type() + ", and maps have no order.");
      }
      Vector values = comparable("arrange", key);
      Comparator<Integer> present = ValueOrder.of(values);
      IntPredicate missing = row -> values.isNull(row) || isNaN(values, row);
      order = order.thenComparing(lastIf(missing, descending ? present.reversed() : present));
    }
    return rows.take(sorted(rows.size(), order));
  }

  /** The groups in the order of their keys, where NaN is a key of its own just before null. */
  static List<StructVector> groups(StructVector rows, List<Column> keys) {
    Comparator<Integer> order = ValueOrder.ALL_EQUAL;
    for (Column key : keys) {
      Vector values = comparable("groups", key);
      order = order.thenComparing(lastIf(values::isNull, ValueOrder.of(values)));
    }
    int[] sorted = sorted(rows.size(), order);
    List<StructVector> groups = new ArrayList<>();
    int start = 0;
    for (int end = 1; end <= sorted.length; end++) {
      if (end == sorted.length || order.compare(sorted[start], sorted[end]) != 0) {
        groups.add(rows.take(Arrays.copyOfRange(sorted, start, end)));
        start = end;
      }
    }
    return groups;
  }

  static int[] sorted(int size, Comparator<Integer> order) {
    return IntStream.range(0, size).boxed().sorted(order).mapToInt(Integer::intValue).toArray();
  }

  private static Vector comparable(String call, Column key) {
    if (Types.contains(key.type(), type -> type == Simple.VARIANT)) {
      throw new IllegalArgumentException(
          call + ": `" + key.name() + "` is of type " + key.type() + ", which cannot be compared.");
    }
    return key.vector().flat();
  }

  private static boolean isNaN(Vector values, int row) {
    return (values.type() == Simple.DOUBLE || values.type() == Simple.FLOAT)
        && Double.isNaN(((FixedVector) values).doubleAt(row));
  }

  private static Comparator<Integer> lastIf(IntPredicate last, Comparator<Integer> others) {
    return (a, b) ->
        last.test(a) || last.test(b)
            ? Boolean.compare(last.test(a), last.test(b))
            : others.compare(a, b);
  }
}
