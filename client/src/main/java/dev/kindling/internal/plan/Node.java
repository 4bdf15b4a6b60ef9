package dev.kindling.internal.plan;

import dev.kindling.QueryException;
import dev.kindling.frame.DataType;
import dev.kindling.internal.util.ValueText;
import dev.kindling.internal.vector.Inference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An expression: a term and its arguments. */
public final class Node {
  public static final int MAX_DEPTH = 180;
  private static final int MAX_SIZE = 1_000_000;

  private final Term term;
  private final List<Node> children;
  private final int depth;
  private final int size;

  public Node(Term term, Node... children) {
    this(term, List.of(children));
  }

  public Node(Term term, List<Node> children) {
    this.term = term;
    this.children = List.copyOf(children);
    this.depth = 1 + children.stream().mapToInt(child -> child.depth).max().orElse(0);
    this.size = 1 + children.stream().mapToInt(child -> child.size).sum();
    if (depth > MAX_DEPTH || size > MAX_SIZE) {
      throw new QueryException(
          "The expression is too deep: it may nest "
              + MAX_DEPTH
              + " levels and have "
              + MAX_SIZE
              + " parts."
              + "\n  Use isIn for a long list of values, or compute a part of it in an earlier mutate.");
    }
  }

  public static Node column(String name) {
    return new Node(new Term.Column(name));
  }

  public static List<Node> columns(Collection<String> names) {
    return names.stream().map(Node::column).toList();
  }

  public static Node literal(@Nullable Object value) {
    return new Node(new Term.Literal(Inference.single(value)));
  }

  public static Node call(String function, Node... arguments) {
    return call(function, List.of(arguments));
  }

  public static Node call(String function, List<Node> arguments) {
    return new Node(new Term.Call(function, false), arguments);
  }

  /** Joins conditions with "and" or "or" in a balanced tree, so that many stay shallow. */
  public static Node join(String function, List<Node> conditions) {
    if (conditions.size() < 2) {
      return conditions.isEmpty() ? literal(function.equals("and")) : conditions.get(0);
    }
    int half = conditions.size() / 2;
    return call(
        function,
        join(function, conditions.subList(0, half)),
        join(function, conditions.subList(half, conditions.size())));
  }

  /** A function of one variable for Spark's higher-order functions. */
  public static Node lambda(UnaryOperator<Node> body) {
    // A name by the body's depth keeps an inner lambda's variable from hiding an outer one's.
    String name = "_v" + body.apply(new Node(new Term.Variable(""))).depth;
    return new Node(new Term.Lambda(name), body.apply(new Node(new Term.Variable(name))));
  }

  /** A struct of named values. */
  public static Node struct(Map<String, Node> fields) {
    return call(
        "named_struct",
        fields.entrySet().stream()
            .flatMap(field -> Stream.of(literal(field.getKey()), field.getValue()))
            .toList());
  }

  public Term term() {
    return term;
  }

  public List<Node> children() {
    return children;
  }

  public Node child(int position) {
    return children.get(position);
  }

  public Node as(String name) {
    return term instanceof Term.Column column && column.name().equals(name)
        ? this
        : new Node(new Term.Alias(List.of(name)), withoutAlias());
  }

  public Node withoutAlias() {
    return term instanceof Term.Alias ? child(0) : this;
  }

  public Node cast(DataType type) {
    return new Node(new Term.Cast(type, false), this);
  }

  public Node field(String name) {
    return new Node(new Term.Extract(), this, literal(name));
  }

  /** This as a sort key, ascending unless it is one already. */
  public Node asOrder() {
    return term instanceof Term.Order ? this : new Node(new Term.Order(false), this);
  }

  public boolean isCall(String function) {
    return term instanceof Term.Call call && call.function().equals(function);
  }

  public Node mapChildren(UnaryOperator<Node> change) {
    if (children.isEmpty()) {
      return this;
    }
    List<Node> changed = new ArrayList<>(children.size());
    for (Node child : children) {
      changed.add(change.apply(child));
    }
    return new Node(term, changed);
  }

  /** Whether this node, or any below it, passes the test. */
  public boolean contains(Predicate<Node> test) {
    for (Node child : children) {
      if (child.contains(test)) {
        return true;
      }
    }
    return test.test(this);
  }

  /** Short text, which is also the name of a column that was given none. */
  @Override
  public String toString() {
    List<String> parts = children.stream().map(Node::toString).toList();
    if (term instanceof Term.Column column) {
      return column.name();
    }
    if (term instanceof Term.Literal literal) {
      return ValueText.brief(literal.value().get(0));
    }
    if (term instanceof Term.Sql sql) {
      return sql.text();
    }
    if (term instanceof Term.Alias alias) {
      return String.join(", ", alias.names());
    }
    if (term instanceof Term.Call call && parts.size() == 2 && !call.function().matches("\\w+")) {
      return "(" + parts.get(0) + " " + call.function() + " " + parts.get(1) + ")";
    }
    String name =
        term instanceof Term.Call call
            ? call.function()
            : term instanceof Term.Ranking ranking
                ? ranking.function()
                : term.getClass().getSimpleName().toLowerCase(Locale.ROOT);
    return name + "(" + String.join(", ", parts) + ")";
  }
}
