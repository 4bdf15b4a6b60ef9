package dev.kindling.it.oracle;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The window in which a formula is evaluated, on the rows of a model in their order.
 *
 * @param needs where the formula notes what it wants of the table's order
 */
record Scope(Model table, List<String> partition, List<Key> order, Bounds bounds, Needs needs) {
  /** A sort key's value for each row. NaN counts as null, and nulls come last. */
  record Key(List<Object> values, boolean descending) {
    Object of(int row) {
      return Values.nanAsNull(values.get(row));
    }

    int compare(int a, int b) {
      int ascending = Values.ORDER.compare(of(a), of(b));
      return descending && of(a) != null && of(b) != null ? -ascending : ascending;
    }
  }

  record Bounds(long from, long to) {}

  static final class Needs {
    /** Whether any two rows must have an order. */
    boolean order;

    /** Whether the values show that order. */
    boolean shown;

    /** Whether any value depends on other rows. */
    boolean otherRows;
  }

  static Comparator<Integer> by(List<Key> keys) {
    Comparator<Integer> order = Comparator.comparingInt(unused -> 0);
    for (Key key : keys) {
      order = order.thenComparing(key::compare);
    }
    return order;
  }

  Scope with(Bounds newBounds) {
    return new Scope(table, partition, order, newBounds, needs);
  }

  /** Notes that a value depends on a row's place. */
  void needPlaces() {
    needs.order = true;
    needs.shown |= order.isEmpty();
  }

  /** The rows of one row's partition, in order. */
  List<Integer> around(int row) {
    needs.otherRows = true;
    List<Object> key = table.key(row, partition);
    return IntStream.range(0, table.size())
        .filter(other -> table.key(other, partition).equals(key))
        .boxed()
        .sorted(by(order))
        .toList();
  }

  /** The rows that an aggregate sees from one row, in order. */
  List<Integer> frame(int row) {
    List<Integer> rows = around(row);
    if (bounds == null) {
      return rows.stream().filter(other -> by(order).compare(other, row) <= 0).toList();
    }
    int place = rows.indexOf(row);
    return IntStream.range(0, rows.size())
        .filter(other -> other - place >= bounds.from() && other - place <= bounds.to())
        .mapToObj(rows::get)
        .toList();
  }

  interface PerRow {
    Object of(int row);
  }

  List<Object> each(PerRow value) {
    return new ArrayList<>(
        Arrays.asList(IntStream.range(0, table.size()).mapToObj(value::of).toArray()));
  }

  static List<Object> pick(List<Object> values, List<Integer> rows) {
    return rows.stream().map(values::get).toList();
  }
}
