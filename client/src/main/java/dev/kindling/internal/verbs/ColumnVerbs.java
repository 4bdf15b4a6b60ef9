package dev.kindling.internal.verbs;

import dev.kindling.frame.Column;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Frame;
import dev.kindling.internal.plan.Node;
import dev.kindling.internal.plan.Op;
import dev.kindling.internal.plan.Selection;
import dev.kindling.internal.plan.Term;
import dev.kindling.internal.vector.Frames;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The verbs that choose, name, move and compute columns. */
public final class ColumnVerbs {
  private ColumnVerbs() {}

  public static Rel select(Rel rel, Selection selection) {
    return rel.project(withGroups(rel, Rel.identity(rel.choose(selection))));
  }

  public static Rel select(Rel rel, List<Node> arguments) {
    Map<String, Node> columns = new LinkedHashMap<>();
    for (Node argument : arguments) {
      new Binder(rel)
          .bindNamed(argument)
          .forEach(
              (name, value) -> {
                if (columns.put(name, value) != null) {
                  throw new IllegalArgumentException(
                      "two columns would be named `"
                          + name
                          + "`. Give one another name with as().");
                }
              });
    }
    return compute(rel, withGroups(rel, columns));
  }

  private static Map<String, Node> withGroups(Rel rel, Map<String, Node> columns) {
    Map<String, Node> all =
        Rel.identity(rel.groups().stream().filter(key -> !columns.containsKey(key)).toList());
    all.putAll(columns);
    return all;
  }

  public static Rel drop(Rel rel, Selection selection) {
    List<String> dropped = rel.choose(selection);
    rel.groups().stream()
        .filter(dropped::contains)
        .findAny()
        .ifPresent(
            key -> {
              throw new IllegalArgumentException(
                  "the table is grouped by `" + key + "`. Call ungroup() first.");
            });
    return rel.project(
        Rel.identity(rel.names().stream().filter(name -> !dropped.contains(name)).toList()));
  }

  public static Rel rename(Rel rel, UnaryOperator<String> newName) {
    List<String> names = rel.names().stream().map(newName).toList();
    // By position, so that it also mends a table that has one name twice.
    Op rename =
        new Op.Rename(
            Stream.concat(names.stream(), rel.order().stream().map(Rel.Key::column)).toList());
    return rel.next(
        rel.plan().then(rename), names, rel.groups().stream().map(newName).toList(), rel.order());
  }

  /** Moves columns next to an anchor or, with none, to the front. */
  public static Rel relocate(Rel rel, Selection selection, @Nullable String anchor, boolean after) {
    List<String> moved = rel.choose(selection);
    List<String> before =
        anchor == null
            ? List.of()
            : rel.names().subList(0, rel.names().indexOf(rel.require(anchor)) + (after ? 1 : 0));
    List<String> names = new ArrayList<>(rel.names());
    names.removeAll(moved);
    names.addAll((int) before.stream().filter(names::contains).count(), moved);
    return rel.project(Rel.identity(names));
  }

  /** Arguments that do not read one another's results share one step of the plan. */
  public static Rel mutate(Rel start, List<Node> arguments) {
    Rel rel = start;
    Map<String, Node> pending = new LinkedHashMap<>();
    for (Node argument : arguments) {
      if (Binder.mayRead(argument, pending.keySet())) {
        rel = add(rel, pending);
        pending.clear();
      }
      pending.putAll(new Binder(rel).bindNamed(argument));
    }
    return add(rel, pending);
  }

  private static Rel add(Rel rel, Map<String, Node> added) {
    Map<String, Node> columns = Rel.identity(rel.names());
    columns.putAll(added);
    return added.isEmpty() ? rel : compute(rel, columns);
  }

  private static Rel compute(Rel rel, Map<String, Node> columns) {
    Windows windows = new Windows(rel, columns.values());
    columns.replaceAll((name, value) -> windows.lower(value));
    return windows.table().project(columns);
  }

  public static Rel replaceNulls(Rel rel, Selection selection, Object value) {
    Map<String, Node> filled = new LinkedHashMap<>();
    for (String name : rel.choose(selection)) {
      // The value takes the column's type, so that Spark does not change the column's to suit it.
      DataType type = rel.schema().field(name).type();
      Node literal =
          type == Simple.NULL
              ? Node.literal(value)
              : new Node(
                  new Term.Literal(
                      Frames.unwrap(Frame.of(Column.of(name, type, List.of(value)))).child(0)));
      filled.put(name, Node.call("coalesce", Node.column(name), literal));
    }
    return add(rel, filled);
  }
}
