package dev.kindling.internal.verbs;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.frame.FrameBuilder;
import dev.kindling.frame.Row;
import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.Node;
import dev.kindling.internal.plan.Op;
import dev.kindling.internal.plan.Term;
import dev.kindling.internal.util.ValueText;
import dev.kindling.internal.vector.Types;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The verbs that make one row of each group. */
public final class Summaries {
  private Summaries() {}

  public static long count(Rel rel) {
    return rel.session()
        .collect(rel.plan().then(new Op.Aggregate(List.of(), List.of(countRows()))))
        .column(0)
        .getLong(0);
  }

  private static Node countRows() {
    return Node.call("count", Node.literal(1));
  }

  public static Rel countBy(Rel rel, List<String> columns) {
    Rel grouped = rel.grouped(Stream.concat(rel.groups().stream(), columns.stream()).toList());
    String name = "n";
    while (grouped.groups().stream().anyMatch(name::equalsIgnoreCase)) {
      name += "n";
    }
    return summarise(grouped, List.of(countRows().as(name))).grouped(rel.groups());
  }

  /** As in dplyr, the result is in order of the keys, and loses the last level of grouping. */
  public static Rel summarise(Rel rel, List<Node> arguments) {
    Map<String, Node> results = new LinkedHashMap<>();
    for (Node argument : arguments) {
      Map<String, Node> bound = new Binder(rel, results.keySet()).bindNamed(argument);
      bound.replaceAll((name, value) -> withEarlier(value, results, rel, false));
      results.putAll(bound);
    }
    Rel summary = aggregate(rel, results);
    List<String> keys = rel.groups();
    if (keys.isEmpty()) {
      return summary;
    }
    List<String> sortable =
        keys.stream()
            .filter(
                key ->
                    !Types.contains(
                        rel.schema().field(key).type(), DataType.MapOf.class::isInstance))
            .toList();
    return summary
        .ordered(summary.names(), Node.columns(sortable), false)
        .grouped(keys.subList(0, keys.size() - 1));
  }

  /** One row for each group, ungrouped and in no order. */
  static Rel aggregate(Rel rel, Map<String, Node> results) {
    Windows windows = new Windows(rel, results.values());
    List<Node> values =
        results.entrySet().stream()
            .map(
                result ->
                    flatten(result.getValue(), windows, !rel.order().isEmpty()).as(result.getKey()))
            .toList();
    Rel input = windows.table();
    List<String> names = Stream.concat(rel.groups().stream(), results.keySet().stream()).toList();
    return input.next(
        input.plan().then(new Op.Aggregate(Node.columns(rel.groups()), values)),
        names,
        List.of(),
        List.of());
  }

  /** Puts earlier results in place of their names, and refuses to summarise one again. */
  private static Node withEarlier(
      Node node, Map<String, Node> earlier, Rel rel, boolean inAggregate) {
    if (node.term() instanceof Term.Column column) {
      Node result = earlier.get(column.name());
      if (result != null && inAggregate && rel.names().contains(column.name())) {
        throw new IllegalArgumentException(
            "`"
                + column.name()
                + "` is already one value for each group, so it cannot be summarised again. Give the first result another name.");
      }
      return result != null ? result : node;
    }
    return node.mapChildren(
        child -> withEarlier(child, earlier, rel, inAggregate || Aggregates.isAggregate(node)));
  }

  private static Node flatten(Node node, Windows windows, boolean ordered) {
    if (!Aggregates.isAggregate(node)) {
      if (Aggregates.spansRows(node)) {
        throw new IllegalArgumentException(
            node + " gives a value for each row. Put it in an aggregate, or use mutate.");
      }
      return node.mapChildren(child -> flatten(child, windows, ordered));
    }
    Node flat = node.mapChildren(windows::hoist);
    if (!ordered || !Aggregates.dependsOnOrder(flat)) {
      return flat;
    }
    if (!Aggregates.name(flat).matches("collect_list|array_agg")) {
      return Node.call("first", windows.hoist(node));
    }
    Node numbered =
        Node.call(
            "struct",
            windows.hoist(new Node(new Term.Ranking("row_number", 0))),
            flat.child(0).as("value"));
    return Node.call(
        "array_compact",
        Node.call("sort_array", Node.call("collect_list", numbered)).field("value"));
  }

  /** A row for each column, from one pass over the table. */
  public static Frame describe(Rel rel) {
    List<Node> measures = new ArrayList<>(List.of(countRows()));
    Schema schema = rel.schema();
    for (Field field : schema.fields()) {
      Node column = Node.column(field.name());
      Node number = (field.type().isNumeric() ? column : Node.literal(null)).cast(Simple.DOUBLE);
      Node sortable =
          field.type().isNumeric()
                  || (field.type() instanceof Simple simple
                      && simple != Simple.VARIANT
                      && simple != Simple.BINARY)
              ? column
              : Node.literal(null);
      measures.addAll(
          List.of(
              Node.call("count_if", Node.call("isnull", column)),
              Node.call("avg", number),
              Node.call("stddev", number),
              Node.call("min", sortable),
              Node.call("max", sortable)));
    }
    List<Node> named =
        IntStream.range(0, measures.size()).mapToObj(i -> measures.get(i).as("m" + i)).toList();
    Row found =
        rel.session().collect(rel.plan().then(new Op.Aggregate(List.of(), named))).rows().get(0);
    FrameBuilder summary =
        Frame.builder(
            "column string, type string, count long, nulls long, mean double, sd double, min string, max string");
    for (int i = 0, at = 1; i < schema.size(); i++, at += 5) {
      long nulls = found.getLong("m" + at);
      summary.add(
          schema.field(i).name(),
          schema.field(i).type().toString(),
          found.getLong("m0") - nulls,
          nulls,
          found.get(at + 1),
          found.get(at + 2),
          text(found.get(at + 3)),
          text(found.get(at + 4)));
    }
    return summary.build();
  }

  private static @Nullable String text(@Nullable Object value) {
    return value == null ? null : ValueText.exact(value);
  }
}
