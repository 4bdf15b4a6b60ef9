package dev.kindling.internal.verbs;

import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.plan.Node;
import dev.kindling.internal.plan.Term;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the aggregates and ranks in an expression into windows over the table's groups and order.
 * Spark nests no window in another, so inner ones move to helper columns of earlier steps.
 */
final class Windows {
  private static final Term.Bounds WHOLE = new Term.Bounds(true, Long.MIN_VALUE, Long.MAX_VALUE);

  private record Spec(List<Node> partition, List<Node> order, Term.@Nullable Bounds bounds) {}

  private final Rel rel;
  private final List<Map<String, Node>> layers = new ArrayList<>();
  private int helpers;

  /** Prepares a table for some bound expressions. */
  Windows(Rel table, Collection<Node> expressions) {
    this.rel =
        expressions.stream().anyMatch(node -> needsTableOrder(node, false))
            ? table.withSomeOrder()
            : table;
  }

  private static boolean needsTableOrder(Node node, boolean orderGiven) {
    if (node.term() instanceof Term.Over over) {
      boolean given = node.children().size() > 1 + over.partitions();
      return (!given && over.bounds() != null) || needsTableOrder(node.child(0), given);
    }
    boolean ownOrder =
        node.term() instanceof Term.Ranking ranking && node.children().size() > ranking.arguments();
    boolean spans = Aggregates.spansRows(node);
    return (Aggregates.isPositional(node) && !ownOrder && !orderGiven)
        || node.children().stream().anyMatch(child -> needsTableOrder(child, orderGiven && !spans));
  }

  /** The table with the helper columns that the lowered expressions read. */
  Rel table() {
    Rel table = rel;
    for (Map<String, Node> layer : layers) {
      Map<String, Node> columns = Rel.identity(table.names());
      columns.putAll(layer);
      table = table.project(columns);
    }
    return table;
  }

  /** The expression with every aggregate and rank as a window. */
  Node lower(Node node) {
    return lower(node, new Spec(Node.columns(rel.groups()), List.of(), null));
  }

  private Node lower(Node node, Spec spec) {
    if (node.term() instanceof Term.Over over) {
      List<Node> keys =
          node.children().subList(1, node.children().size()).stream().map(this::hoist).toList();
      List<Node> partition =
          over.partitions() == 0 ? Node.columns(rel.groups()) : keys.subList(0, over.partitions());
      Spec own = new Spec(partition, keys.subList(over.partitions(), keys.size()), over.bounds());
      // SQL text, or an aggregate that is not known here, is taken at the user's word.
      return node.child(0).contains(Aggregates::spansRows)
          ? lower(node.child(0), own)
          : window(node.child(0), own);
    }
    if (!Aggregates.spansRows(node)) {
      return node.mapChildren(child -> lower(child, spec));
    }
    Node flat = node.mapChildren(this::hoist);
    if (flat.term() instanceof Term.Ranking ranking) {
      List<Node> keys = flat.children().subList(ranking.arguments(), flat.children().size());
      boolean breaksTies =
          ranking.function().equals("row_number") || ranking.function().equals("ntile");
      List<Node> order =
          keys.isEmpty()
              ? spec.order()
              : Stream.concat(
                      keys.stream(), breaksTies ? rel.orderNodes().stream() : Stream.empty())
                  .toList();
      return window(
          Node.call(ranking.function(), flat.children().subList(0, ranking.arguments())),
          new Spec(spec.partition(), order, null));
    }
    if (flat.term() instanceof Term.Call call
        && call.distinct()
        && flat.children().size() == 1
        && flat.isCall("count")) {
      // Spark has no DISTINCT in a window.
      return Node.call("size", window(Node.call("collect_set", flat.children()), spec))
          .cast(Simple.LONG);
    }
    return window(flat, spec);
  }

  private Node window(Node function, Spec spec) {
    List<Node> order = spec.order();
    Term.Bounds bounds = spec.bounds();
    boolean spansWholeGroup = Aggregates.dependsOnOrder(function) || function.isCall("nth_value");
    if (order.isEmpty()
        && (bounds != null || spansWholeGroup || Aggregates.isPositional(function))) {
      order = rel.orderNodes();
      bounds = bounds == null && spansWholeGroup ? WHOLE : bounds;
    }
    if (Aggregates.isPositional(function) && !function.isCall("nth_value")) {
      bounds = null;
    }
    return new Node(
        new Term.Window(spec.partition().size(), bounds),
        Stream.of(List.of(function), spec.partition(), order).flatMap(List::stream).toList());
  }

  /** The expression, or if it spans rows a helper column that holds its value. */
  Node hoist(Node node) {
    if (!node.contains(Aggregates::spansRows)) {
      return node;
    }
    if (node.term() instanceof Term.Order) {
      return node.mapChildren(this::hoist);
    }
    Node lowered = lower(node);
    int layer = layers.size();
    while (layer > 0 && !Binder.mayRead(lowered, layers.get(layer - 1).keySet())) {
      layer--;
    }
    if (layer == layers.size()) {
      layers.add(new LinkedHashMap<>());
    }
    String name = rel.hiddenName(helpers++) + "w";
    layers.get(layer).put(name, lowered);
    return Node.column(name);
  }
}
