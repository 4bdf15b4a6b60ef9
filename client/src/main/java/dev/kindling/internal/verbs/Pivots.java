package dev.kindling.internal.verbs;

import com.google.common.collect.ImmutableMap;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.plan.Node;
import dev.kindling.internal.plan.Op;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Selection;
import dev.kindling.internal.plan.Term;
import dev.kindling.internal.util.ValueText;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.vector.Vector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The verbs that change a table's shape: longer, wider and exploded. */
public final class Pivots {
  private static final int MAX_NEW_COLUMNS = 2000;

  private Pivots() {}

  public static Rel longer(Rel rel, Selection selection, String namesTo, String valuesTo) {
    List<String> melted = rel.choose(selection);
    List<DataType> types =
        melted.stream()
            .map(name -> rel.schema().field(name).type())
            .filter(type -> type != Simple.NULL)
            .distinct()
            .toList();
    if (melted.isEmpty() || (types.size() > 1 && !types.stream().allMatch(DataType::isNumeric))) {
      throw new IllegalArgumentException(
          melted.isEmpty()
              ? "the selector matches no column."
              : "one column cannot hold the types " + types + ". Cast them to one type first.");
    }
    Node pairs =
        Node.call(
            "array",
            melted.stream()
                .map(
                    name ->
                        Node.struct(
                            ImmutableMap.of(
                                "name", Node.literal(name), "value", Node.column(name))))
                .toList());
    List<String> kept = rel.names().stream().filter(name -> !melted.contains(name)).toList();
    String pair = rel.hiddenName(1);
    Rel exploded = generate(rel, kept, Node.call("posexplode", pairs), List.of(pair));
    Map<String, Node> columns = Rel.identity(kept);
    addNew(columns, namesTo, Node.column(pair).field("name"));
    addNew(columns, valuesTo, Node.column(pair).field("value"));
    return exploded.project(columns);
  }

  /** A row for each element of an array, or for each entry of a map as name_key and name_value. */
  public static Rel explode(Rel rel, String name, boolean keepEmpty) {
    DataType type = rel.schema().field(name).type();
    if (!(type instanceof DataType.ArrayOf || type instanceof DataType.MapOf)) {
      throw new IllegalArgumentException(
          "`" + name + "` is of type " + type + ", but only an array or a map has elements.");
    }
    List<String> made =
        type instanceof DataType.MapOf ? List.of(name + "_key", name + "_value") : List.of(name);
    List<String> others = rel.names().stream().filter(other -> !other.equals(name)).toList();
    Rel exploded =
        generate(
            rel,
            others,
            Node.call(keepEmpty ? "posexplode_outer" : "posexplode", Node.column(name)),
            made);
    List<String> names = new ArrayList<>(others);
    names.addAll(rel.names().indexOf(name), made);
    return exploded.project(Rel.identity(names));
  }

  /** Runs a generator whose first column is a position, which then refines the table's order. */
  private static Rel generate(Rel rel, List<String> kept, Node generator, List<String> made) {
    Rel.Key position = new Rel.Key(rel.hiddenName(0), false);
    List<Node> columns = new ArrayList<>(Node.columns(kept));
    columns.add(
        new Node(
            new Term.Alias(Stream.concat(Stream.of(position.column()), made.stream()).toList()),
            generator));
    rel.order().forEach(key -> columns.add(Node.column(key.column())));
    List<String> names = Stream.concat(kept.stream(), made.stream()).toList();
    List<Rel.Key> order =
        rel.order().isEmpty()
            ? List.of()
            : Stream.concat(rel.order().stream(), Stream.of(position)).toList();
    Plan plan =
        rel.plan().then(new Op.Project(columns)).then(Rel.projection(Rel.identity(names), order));
    return rel.next(plan, names, rel.groups().stream().filter(kept::contains).toList(), order);
  }

  /** Without an aggregate, two values for one cell fail the query. */
  public static Rel wider(
      Rel rel, String namesFrom, String valuesFrom, @Nullable UnaryOperator<Node> aggregate) {
    Node name = Node.column(rel.require(namesFrom));
    Node value = Node.column(rel.require(valuesFrom));
    Plan query =
        rel.plan()
            .then(new Op.Aggregate(List.of(name), List.of()))
            .then(new Op.Sort(List.of(name), true))
            .then(new Op.Limit(MAX_NEW_COLUMNS + 1));
    Vector found = Frames.unwrap(rel.session().collect(query)).child(0);
    if (found.size() > MAX_NEW_COLUMNS) {
      throw new IllegalArgumentException(
          "`"
              + namesFrom
              + "` has more than "
              + MAX_NEW_COLUMNS
              + " different values, each of which would be a column.");
    }
    List<String> ids =
        rel.names().stream()
            .filter(other -> !other.equals(namesFrom) && !other.equals(valuesFrom))
            .toList();
    Node count = Node.call("count", Node.literal(1));
    Node duplicate =
        Node.call(
            "raise_error",
            Node.literal(
                "pivotWider: several rows belong in one cell. Pass an aggregate, such as Functions::sum."));
    Node cell =
        aggregate != null
            ? new Binder(rel).bind(aggregate.apply(value))
            : Node.call(
                "if", Node.call(">", count, Node.literal(1)), duplicate, Node.call("first", value));
    Rel cells =
        Summaries.aggregate(
            rel.grouped(Stream.concat(ids.stream(), Stream.of(namesFrom)).toList()),
            Map.of(valuesFrom, cell));
    Map<String, Node> columns = new LinkedHashMap<>();
    for (int i = 0; i < found.size(); i++) {
      Node matches = Node.call("<=>", name, new Node(new Term.Literal(found.slice(i, i + 1))));
      addNew(
          columns,
          found.isNull(i) ? "NA" : ValueText.exact(found.get(i)),
          Node.call(
              "first", Node.call("if", matches, value, Node.literal(null)), Node.literal(true)));
    }
    return Summaries.aggregate(cells.grouped(ids), columns)
        .grouped(rel.groups().stream().filter(ids::contains).toList());
  }

  private static void addNew(Map<String, Node> columns, String name, Node value) {
    if (columns.put(name, value) != null) {
      throw new IllegalArgumentException("two columns would be named `" + name + "`.");
    }
  }
}
