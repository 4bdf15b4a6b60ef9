package dev.kindling.internal.verbs;

import static dev.kindling.internal.plan.Expressions.literal;

import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expression.Call;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.FunctionKind;
import dev.kindling.internal.plan.Symbolic;
import dev.kindling.internal.verbs.SqlScanner.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds, in SQL text, the calls that Kindling computes itself. */
final class SqlCalls {
  record Found(Expression value, int end) {}

  /** What follows a call's arguments. */
  private static final class Clauses {
    boolean withinGroup;
    boolean ignoresNulls;
    @Nullable Range filter;
    int end;
  }

  private static final Set<String> ENDS =
      Set.of("any_value", "first", "first_value", "last", "last_value");
  private static final Set<String> QUANTIFIED =
      Set.of("like", "ilike", "=", "==", "!=", "<>", "<", "<=", ">", ">=");
  private static final String WHOLE_FRAME =
      " ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING";

  private final SqlScanner sql;
  private final SqlText text;

  SqlCalls(SqlScanner sql, SqlText text) {
    this.sql = sql;
    this.text = text;
  }

  /** The call that begins at a position, or null if there is none or it can stay text. */
  @Nullable Found at(int at, int limit, boolean inLambda) {
    String name = sql.keyword(at);
    boolean isCall = sql.token(at).isName() && sql.is(at + 1, "(") && !sql.is(at - 1, ".");
    boolean isClause = sql.is(at, "filter", "(", "where") || sql.is(at - 1, "within", "group");
    if (!isCall || isClause || at + 1 >= limit || isQuantifier(at) || sql.isSubquery(at + 1)) {
      return null;
    }
    Clauses clauses = clauses(sql.after(at + 1));
    if (sql.is(clauses.end, "over", "(")) {
      return window(at, clauses.end + 1);
    }
    FunctionKind kind = FunctionKind.of(name);
    if (kind == FunctionKind.SCALAR || (kind == FunctionKind.RANDOM && inLambda)) {
      return null;
    }
    Range arguments = sql.inside(at + 1);
    if (sql.is(arguments.to() - 2, "ignore", "nulls")) {
      clauses.ignoresNulls = true;
      arguments = new Range(arguments.from(), arguments.to() - 2);
    }
    boolean ordered =
        kind == FunctionKind.ORDERED_AGGREGATE || kind == FunctionKind.CHOOSING_AGGREGATE;
    boolean staysText =
        clauses.withinGroup
            || (clauses.filter != null && !ordered)
            || (clauses.ignoresNulls && !ENDS.contains(name))
            || sql.find(arguments, "=>") < arguments.to();
    if (staysText) {
      Expression.Sql whole = text.template(new Range(at, clauses.end), at + 1);
      return kind.isAggregate() || kind == FunctionKind.OFFSET
          ? new Found(new Symbolic.SqlCall(name, whole), clauses.end)
          : null;
    }
    Call call = call(name, arguments, clauses.ignoresNulls);
    Range filter = clauses.filter;
    return new Found(
        filter == null ? call : new Symbolic.Filtered(call, text.read(filter)), clauses.end);
  }

  /** As in {@code x LIKE ANY ('a%', 'b%')}. */
  private boolean isQuantifier(int at) {
    return (sql.is(at, "any") || sql.is(at, "some")) && QUANTIFIED.contains(sql.keyword(at - 1));
  }

  private Clauses clauses(int from) {
    Clauses clauses = new Clauses();
    int at = from;
    while (true) {
      if (sql.is(at, "within", "group", "(")) {
        clauses.withinGroup = true;
        at = sql.after(at + 2);
      } else if (sql.is(at, "filter", "(", "where")) {
        clauses.filter = new Range(at + 3, sql.inside(at + 1).to());
        at = sql.after(at + 1);
      } else if (sql.is(at, "ignore", "nulls") || sql.is(at, "respect", "nulls")) {
        clauses.ignoresNulls = sql.is(at, "ignore");
        at += 2;
      } else {
        clauses.end = at;
        return clauses;
      }
    }
  }

  private Call call(String name, Range inside, boolean ignoresNulls) {
    if (name.equals("count") && inside.size() == 1 && sql.is(inside.from(), "*")) {
      return Expressions.call("count", literal(1));
    }
    boolean quantified =
        inside.size() > 1 && Set.of("distinct", "all").contains(sql.keyword(inside.from()));
    boolean distinct = quantified && sql.is(inside.from(), "distinct");
    List<Expression> arguments =
        new ArrayList<>(
            text.arguments(new Range(inside.from() + (quantified ? 1 : 0), inside.to())));
    if (ignoresNulls) {
      arguments.add(literal(true));
    }
    return new Call(name, distinct, arguments);
  }

  /** The clause keeps Spark's meaning. The table's order only settles what that leaves open. */
  private Found window(int at, int opener) {
    Range spec = sql.inside(opener);
    int frame = Math.min(frameAt(spec, "rows"), frameAt(spec, "range"));
    boolean sorted =
        Math.min(sql.find(spec, "order", "by"), sql.find(spec, "sort", "by")) < spec.to();
    boolean framed = frame < spec.to();
    String name = sql.keyword(at);
    FunctionKind kind = FunctionKind.of(name);
    boolean byPlace = Set.of("row_number", "ntile", "lag", "lead").contains(name);
    boolean takesFirst = Set.of("first", "first_value", "any_value").contains(name);
    boolean wholeInOrder =
        !sorted && !framed && (kind == FunctionKind.ORDERED_AGGREGATE || name.equals("nth_value"));
    boolean withinGroup = sql.is(sql.after(at + 1), "within");
    boolean needsOrder =
        !withinGroup
            && (byPlace || wholeInOrder || (takesFirst && !framed) || sql.is(frame, "rows"));
    String tail =
        " "
            + sql.text(new Range(frame, spec.to()))
            + (needsOrder && wholeInOrder ? WHOLE_FRAME : "")
            + ")";
    String joiner = sorted ? ", " : " ORDER BY ";
    Expression.Sql head = text.template(new Range(at, frame), at + 1);
    return new Found(new Symbolic.SqlWindow(head, needsOrder ? joiner : null, tail), spec.to() + 1);
  }

  /** Where a frame of this type begins, or the end. A column may have the type's name. */
  private int frameAt(Range spec, String type) {
    int at = sql.find(spec, type);
    while (at < spec.to() && !beginsBound(at + 1)) {
      at = sql.find(new Range(at + 1, spec.to()), type);
    }
    return at;
  }

  private boolean beginsBound(int at) {
    return Set.of("between", "unbounded", "current", "interval").contains(sql.keyword(at))
        || sql.is(at + 1, "preceding")
        || sql.is(at + 1, "following");
  }
}
