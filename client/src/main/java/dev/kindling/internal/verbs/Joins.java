package dev.kindling.internal.verbs;

import com.google.common.collect.Iterables;
import dev.kindling.internal.plan.Node;
import dev.kindling.internal.plan.Op;
import dev.kindling.internal.plan.Op.JoinKind;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Term;
import dev.kindling.internal.util.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins and set operations. Both sides get new names first, so a table can be joined to itself. */
public final class Joins {
  private final Rel left;
  private final Rel right;
  private final JoinKind kind;

  private Joins(Rel left, Rel right, JoinKind kind) {
    left.requireSameSession(right);
    this.left = left;
    this.right = right;
    this.kind = kind;
  }

  /** With no keys, joins by all the names that both tables have. */
  public static Rel byNames(Rel left, Rel right, JoinKind kind, List<String> keys) {
    List<String> names =
        keys.isEmpty() ? left.names().stream().filter(right.names()::contains).toList() : keys;
    if (names.isEmpty()) {
      throw new IllegalArgumentException(
          "the tables have no column in common.\n  left: "
              + Names.list(left.names())
              + "\n  right: "
              + Names.list(right.names())
              + "\n  Give a condition such as left(\"a\").eq(right(\"b\")), or use crossJoin.");
    }
    return on(
        left,
        right,
        kind,
        Node.join(
            "and",
            names.stream()
                .map(
                    name ->
                        Node.call(
                            "==",
                            new Node(new Term.Side(true, name)),
                            new Node(new Term.Side(false, name))))
                .toList()));
  }

  public static Rel on(Rel left, Rel right, JoinKind kind, @Nullable Node condition) {
    return new Joins(left, right, kind).join(condition);
  }

  private Rel join(@Nullable Node written) {
    Rel leftSide = left.grouped(List.of()).project(renamed(true));
    Rel rightSide = right.withoutOrder().grouped(List.of()).project(renamed(false));
    Node sided = written == null ? null : withSides(written);
    Node condition =
        sided == null ? null : new Binder(leftSide, rightSide.names()).bind(withColumns(sided));
    Map<String, String> keys = new LinkedHashMap<>();
    if (sided != null) {
      findKeys(sided, keys);
    }
    boolean filters = kind == JoinKind.SEMI || kind == JoinKind.ANTI;
    List<String> rightKept =
        filters
            ? List.of()
            : right.names().stream().filter(name -> !keys.containsValue(name)).toList();
    Map<String, Node> columns = new LinkedHashMap<>();
    List<String> leftNames = new ArrayList<>();
    for (String name : left.names()) {
      String twin = keys.get(name);
      boolean merged = twin != null && (kind == JoinKind.RIGHT || kind == JoinKind.FULL);
      leftNames.add(twin != null ? name : unique(name, "_x", rightKept, columns));
      columns.put(
          Iterables.getLast(leftNames),
          merged
              ? Node.call(
                  "coalesce", column(true, name), column(false, Objects.requireNonNull(twin)))
              : column(true, name));
    }
    rightKept.forEach(
        name -> columns.put(unique(name, "_y", left.names(), columns), column(false, name)));
    Plan joined =
        new Plan(new Op.Join(kind, condition), leftSide.plan(), rightSide.plan())
            .then(Rel.projection(columns, left.order()));
    List<String> groups =
        left.groups().stream().map(key -> leftNames.get(left.names().indexOf(key))).toList();
    return left.next(joined, List.copyOf(columns.keySet()), groups, left.order());
  }

  private Rel side(boolean isLeft) {
    return isLeft ? left : right;
  }

  /** SQL text in a condition can only mean a name that one side alone has, so those are kept. */
  private String sideName(boolean isLeft, String name) {
    boolean clashes = side(!isLeft).names().stream().anyMatch(name::equalsIgnoreCase);
    return clashes ? "__kindling_" + (isLeft ? "left_" : "right_") + name : name;
  }

  private Map<String, Node> renamed(boolean isLeft) {
    Map<String, Node> columns = new LinkedHashMap<>();
    side(isLeft).names().forEach(name -> columns.put(sideName(isLeft, name), Node.column(name)));
    return columns;
  }

  private Node column(boolean isLeft, String name) {
    return Node.column(sideName(isLeft, side(isLeft).require(name)));
  }

  private Node withSides(Node node) {
    if (!(node.term() instanceof Term.Column column)) {
      return node.mapChildren(this::withSides);
    }
    boolean inLeft = left.names().contains(column.name());
    if (inLeft == right.names().contains(column.name())) {
      throw new IllegalArgumentException(
          inLeft
              ? "both tables have a column `"
                  + column.name()
                  + "`. Say left(...) or right(...) in place of col(...)."
              : Names.unknownColumn(
                  column.name(),
                  Stream.concat(left.names().stream(), right.names().stream())
                      .distinct()
                      .toList()));
    }
    return new Node(new Term.Side(inLeft, column.name()));
  }

  private Node withColumns(Node node) {
    return node.term() instanceof Term.Side side
        ? column(side.left(), side.name())
        : node.mapChildren(this::withColumns);
  }

  /** Finds the left and right columns that the condition requires to be equal. */
  private static void findKeys(Node condition, Map<String, String> keys) {
    if (condition.isCall("and")) {
      condition.children().forEach(part -> findKeys(part, keys));
    } else if ((condition.isCall("==") || condition.isCall("<=>"))
        && condition.child(0).term() instanceof Term.Side a
        && condition.child(1).term() instanceof Term.Side b
        && a.left() != b.left()) {
      keys.putIfAbsent((a.left() ? a : b).name(), (a.left() ? b : a).name());
    }
  }

  /** The name, with a suffix if the other side has it too, and more until it is free. */
  private String unique(
      String name, String suffix, List<String> otherSide, Map<String, Node> taken) {
    if (otherSide.stream().noneMatch(name::equalsIgnoreCase)) {
      return name;
    }
    String free = name + suffix;
    while (Stream.of(left.names(), right.names(), taken.keySet())
        .flatMap(Collection::stream)
        .anyMatch(free::equalsIgnoreCase)) {
      free += suffix;
    }
    return free;
  }

  /** A set operation, with columns matched by name. */
  public static Rel combine(Rel left, Rel right, Op.SetKind kind) {
    left.requireSameSession(right);
    if (!Set.copyOf(left.names()).equals(Set.copyOf(right.names()))) {
      throw new IllegalArgumentException(
          "the tables' columns differ.\n  left: "
              + Names.list(left.names())
              + "\n  right: "
              + Names.list(right.names()));
    }
    Plan aligned = right.plan().then(new Op.Project(Node.columns(left.names())));
    return left.next(
        new Plan(new Op.Combine(kind), left.unordered(), aligned),
        left.names(),
        left.groups(),
        List.of());
  }
}
