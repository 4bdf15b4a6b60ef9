package dev.kindling.verbs;

import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Symbolic;
import dev.kindling.internal.plan.WindowSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Prints a plan from its source down, with a second input indented. Hidden columns are numbered #1,
 * #2 and so on as they appear.
 */
final class PlanText implements Plan.Visitor<String>, Expression.Visitor<String> {
  private static final Pattern HIDDEN = Pattern.compile("__kindling_(\\w+)");

  private PlanText() {}

  static String of(Plan plan) {
    Map<String, String> numbers = new HashMap<>();
    return HIDDEN
        .matcher(new PlanText().lines(plan))
        .replaceAll(
            name -> numbers.computeIfAbsent(name.group(1), n -> "#" + (numbers.size() + 1)));
  }

  private String lines(Plan plan) {
    List<Plan> inputs = plan.inputs();
    return (inputs.isEmpty() ? "" : lines(inputs.get(0)))
        + plan.accept(this).strip()
        + "\n"
        + (inputs.size() > 1 ? lines(inputs.get(1)).indent(2) : "");
  }

  private String list(List<? extends Expression> expressions) {
    return expressions.stream().map(this::text).collect(Collectors.joining(", "));
  }

  private String text(Expression expression) {
    return expression.accept(this);
  }

  @Override
  public String visit(Plan.NamedTable plan) {
    return "Table " + plan.identifier();
  }

  @Override
  public String visit(Plan.Remote plan) {
    return "Remote";
  }

  @Override
  public String visit(Plan.Range plan) {
    return "Range " + plan.end();
  }

  @Override
  public String visit(Plan.Inline plan) {
    return "Inline";
  }

  @Override
  public String visit(Plan.Uploaded plan) {
    return "Uploaded";
  }

  @Override
  public String visit(Plan.Project plan) {
    return "Project " + list(plan.columns());
  }

  @Override
  public String visit(Plan.Rename plan) {
    return "Rename " + plan.names();
  }

  @Override
  public String visit(Plan.Filter plan) {
    return "Filter " + text(plan.condition());
  }

  @Override
  public String visit(Plan.Sort plan) {
    return (plan.global() ? "Sort " : "Sort each partition ") + list(plan.keys());
  }

  @Override
  public String visit(Plan.Limit plan) {
    return "Limit " + plan.rows();
  }

  @Override
  public String visit(Plan.Repartition plan) {
    return "Repartition "
        + (plan.count() == null ? "" : plan.count() + " ")
        + "["
        + list(plan.keys())
        + "]";
  }

  @Override
  public String visit(Plan.Chain plan) {
    return "Chain";
  }

  @Override
  public String visit(Plan.Broadcast plan) {
    return "Broadcast";
  }

  @Override
  public String visit(Plan.Aggregate plan) {
    return "Aggregate [" + list(plan.keys()) + "] " + list(plan.results());
  }

  @Override
  public String visit(Plan.Distinct plan) {
    return "Distinct " + plan.columns();
  }

  @Override
  public String visit(Plan.Join plan) {
    return "Join " + plan.kind() + (plan.condition() == null ? "" : " " + text(plan.condition()));
  }

  @Override
  public String visit(Plan.Combine plan) {
    return plan.kind().toString();
  }

  @Override
  public String visit(Plan.Run plan) {
    return "Run " + plan.job().getClass().getSimpleName();
  }

  @Override
  public String visit(Expression.Column column) {
    return column.name();
  }

  @Override
  public String visit(Expression.Literal literal) {
    return literal.value().get(0) instanceof String text
        ? "'" + text + "'"
        : String.valueOf(literal.value().get(0));
  }

  @Override
  public String visit(Expression.Alias alias) {
    return text(alias.value()) + " as " + String.join(" and ", alias.names());
  }

  @Override
  public String visit(Expression.Cast cast) {
    return text(cast.value()) + "::" + cast.type();
  }

  @Override
  public String visit(Expression.SortKey key) {
    return text(key.value())
        + (key.descending() ? " desc" : "")
        + (key.nullsFirst() ? " nulls first" : "");
  }

  @Override
  public String visit(Expression.Extract extract) {
    return text(extract.value()) + "[" + text(extract.key()) + "]";
  }

  @Override
  public String visit(Expression.Lambda lambda) {
    return String.join(" ", lambda.variables()) + " -> " + text(lambda.body());
  }

  @Override
  public String visit(Expression.Variable variable) {
    return variable.name();
  }

  @Override
  public String visit(Expression.Shipped shipped) {
    return (shipped.repeatable() ? "repeatableUdf(" : "udf(") + list(shipped.arguments()) + ")";
  }

  @Override
  public String visit(Expression.Sql sql) {
    StringBuilder text = new StringBuilder("{" + sql.pieces().get(0));
    for (int i = 0; i < sql.holes().size(); i++) {
      text.append(text(sql.holes().get(i))).append(sql.pieces().get(i + 1));
    }
    return text + "}";
  }

  @Override
  public String visit(Expression.Call call) {
    return call.arguments().size() == 2 && call.function().matches("\\W+|and|or")
        ? "(" + text(call.argument(0)) + " " + call.function() + " " + text(call.argument(1)) + ")"
        : call.function() + (call.distinct() ? "(distinct " : "(") + list(call.arguments()) + ")";
  }

  @Override
  public String visit(Expression.Window window) {
    WindowSpec spec = window.spec();
    if (spec == null) {
      return text(window.function());
    }
    WindowSpec.Bounds bounds = spec.bounds();
    String order = spec.order().isEmpty() ? "" : " by " + list(spec.order());
    String frame =
        bounds == null
            ? ""
            : (bounds.byRows() ? " rows " : " range ")
                + bound(bounds.from())
                + ".."
                + bound(bounds.to());
    return text(window.function())
        + " over ["
        + (list(spec.partition()) + order + frame).strip()
        + "]";
  }

  private static String bound(long offset) {
    return offset == Long.MIN_VALUE || offset == Long.MAX_VALUE ? "" : String.valueOf(offset);
  }

  @Override
  public String visitSymbolic(Symbolic symbolic) {
    throw new AssertionError("The lowering left " + symbolic);
  }
}
