package dev.kindling.internal.verbs;

import dev.kindling.internal.plan.Node;
import dev.kindling.internal.plan.Op;
import dev.kindling.internal.plan.Selection;
import dev.kindling.internal.plan.Term;
import java.util.List;
import java.util.stream.Stream;

/** The verbs that choose and order rows. */
public final class RowVerbs {
  private RowVerbs() {}

  public static Rel filter(Rel rel, List<Node> conditions) {
    Node condition = new Binder(rel).bind(Node.join("and", conditions));
    if (!condition.contains(Aggregates::spansRows)) {
      return rel.keep(rel.plan().then(new Op.Filter(condition)));
    }
    Windows windows = new Windows(rel, List.of(condition));
    Node test = windows.hoist(condition);
    Rel tested = windows.table();
    return tested.keep(tested.plan().then(new Op.Filter(test))).project(Rel.identity(rel.names()));
  }

  public static Rel dropNulls(Rel rel, Selection selection) {
    return filter(
        rel,
        rel.choose(selection).stream()
            .map(name -> Node.call("isnotnull", Node.column(name)))
            .toList());
  }

  /** Like dplyr's, this ignores groups, and rows that tie stay in their earlier order. */
  public static Rel arrange(Rel rel, List<Node> arguments) {
    List<Node> keys =
        arguments.stream()
            .flatMap(argument -> new Binder(rel).bindNamed(argument).values().stream())
            .toList();
    Windows windows = new Windows(rel.grouped(List.of()), keys);
    List<Node> plain = keys.stream().map(windows::hoist).toList();
    return windows.table().ordered(rel.names(), plain, true).grouped(rel.groups());
  }

  public static Rel head(Rel rel, int rows) {
    return rel.keep(rel.sorted().then(new Op.Limit(atLeast(0, rows))));
  }

  public static Rel sliceHead(Rel rel, int rows) {
    return rel.groups().isEmpty()
        ? head(rel, rows)
        : firstOfEach(rel, "row_number", List.of(), rows);
  }

  /** The rows that rank first by a key, ties included, in order of group and key. */
  public static Rel sliceBy(Rel rel, Node key, int rows) {
    Rel kept = firstOfEach(rel, "rank", List.of(key), rows);
    return arrange(
        kept, Stream.concat(Node.columns(rel.groups()).stream(), Stream.of(key)).toList());
  }

  private static Rel firstOfEach(Rel rel, String ranking, List<Node> keys, int rows) {
    return filter(
        rel,
        List.of(
            Node.call(
                "<=",
                new Node(new Term.Ranking(ranking, 0), keys),
                Node.literal(atLeast(0, rows)))));
  }

  public static Rel sample(Rel rel, double fraction, long seed) {
    if (!(fraction >= 0 && fraction <= 1)) {
      throw new IllegalArgumentException(
          "the fraction "
              + fraction
              + " is not between 0 and 1. For a number of rows, use sampleRows.");
    }
    return rel.keep(rel.plan().then(new Op.Sample(fraction, seed)));
  }

  public static Rel sampleRows(Rel rel, int rows, long seed) {
    return sliceHead(
        rel.ordered(rel.names(), List.of(Node.call("rand", Node.literal(seed))), false), rows);
  }

  /**
   * One whole row for each value of some columns and the groups: the first, if there is an order.
   */
  public static Rel distinctBy(Rel rel, List<String> columns) {
    List<String> keys =
        Stream.concat(rel.groups().stream(), columns.stream().map(rel::require))
            .distinct()
            .toList();
    if (rel.order().isEmpty()) {
      return rel.keep(rel.plan().then(new Op.Distinct(keys)));
    }
    return firstOfEach(rel.grouped(keys), "row_number", List.of(), 1).grouped(rel.groups());
  }

  public static Rel repartition(Rel rel, int count, List<String> keys) {
    keys.forEach(rel::require);
    Rel unordered = rel.withoutOrder();
    return unordered.keep(
        unordered.plan().then(new Op.Repartition(atLeast(1, count), Node.columns(keys))));
  }

  private static int atLeast(int least, int count) {
    if (count < least) {
      throw new IllegalArgumentException(
          "the count must be " + least + " or more, but is " + count + ".");
    }
    return count;
  }
}
