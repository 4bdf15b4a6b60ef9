package dev.kindling.internal.verbs;

import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.plan.Node;
import dev.kindling.internal.plan.Term;
import dev.kindling.internal.session.Session;
import dev.kindling.internal.task.Job;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Ties expressions to a table: checks their columns, expands selectors and ships functions. */
public final class Binder {
  private static final Pattern SQL_ALIAS =
      Pattern.compile("(?is).*\\sas\\s+(?:(\\w+)|`((?:[^`]|``)+)`)\\s*");

  private final Rel rel;
  private final Collection<String> alsoKnown;

  Binder(Rel rel) {
    this(rel, List.of());
  }

  /** {@code alsoKnown} are columns that the verb itself is making. */
  Binder(Rel rel, Collection<String> alsoKnown) {
    this.rel = rel;
    this.alsoKnown = alsoKnown;
  }

  /** The columns that one argument of a verb makes, by name: several, if it is an across. */
  Map<String, Node> bindNamed(Node argument) {
    Node value = argument.withoutAlias();
    Map<String, Node> columns = new LinkedHashMap<>();
    if (!(value.term() instanceof Term.Across across && across.joinedBy() == null)) {
      columns.put(nameOf(argument), bind(value));
      return columns;
    }
    String pattern = argument.term() instanceof Term.Alias ? argument.toString() : "{col}";
    for (String column : chosen(across)) {
      if (columns.put(
              pattern.replace("{col}", column), bind(across.function().apply(Node.column(column))))
          != null) {
        throw new IllegalArgumentException(
            "across would name several columns `" + pattern + "`. Put {col} in the name.");
      }
    }
    return columns;
  }

  private static String nameOf(Node argument) {
    Matcher alias = SQL_ALIAS.matcher(argument.term() instanceof Term.Sql sql ? sql.text() : "");
    return !alias.matches()
        ? argument.toString()
        : alias.group(1) != null ? alias.group(1) : alias.group(2).replace("``", "`");
  }

  Node bind(Node node) {
    Term term = node.term();
    if (term instanceof Term.Column column && !alsoKnown.contains(column.name())) {
      rel.require(column.name());
    } else if (term instanceof Term.Side) {
      throw new IllegalArgumentException(
          "left(...) and right(...) belong in the condition of a join.");
    } else if (term instanceof Term.Across across) {
      if (across.joinedBy() == null) {
        throw new IllegalArgumentException(
            "across makes several columns, so it cannot be part of an expression. For a condition, use ifAny or ifAll.");
      }
      return Node.join(
          across.joinedBy(),
          chosen(across).stream()
              .map(column -> bind(across.function().apply(Node.column(column))))
              .toList());
    } else if (term instanceof Term.JavaCall call) {
      return new Node(
          new Term.Shipped(ship(call, rel.session())), node.mapChildren(this::bind).children());
    }
    return node.mapChildren(this::bind);
  }

  public static Job.Call ship(Term.JavaCall call, Session session) {
    Code code = session.shipping().ship("udf", call.function());
    return new Job.Call(
        "kindling.udf " + code.id(),
        code,
        call.arguments(),
        Schema.of(new Field("result", call.result())));
  }

  private List<String> chosen(Term.Across across) {
    return rel.choose(across.selection()).stream()
        .filter(name -> !rel.groups().contains(name))
        .toList();
  }

  /** Whether an expression may read one of these columns. SQL text may read any. */
  static boolean mayRead(Node node, Collection<String> columns) {
    return !columns.isEmpty()
        && node.contains(
            part ->
                part.term() instanceof Term.Column column
                    ? columns.contains(column.name())
                    : part.term() instanceof Term.Sql || part.term() instanceof Term.Across);
  }
}
