package dev.kindling.it.oracle;

import static dev.kindling.Functions.call;
import static dev.kindling.Functions.col;

import dev.kindling.Expr;
import dev.kindling.Functions;
import dev.kindling.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * An expression together with what it means.
 *
 * @param sql the same expression as SQL text, or null if it has none
 */
record Formula(Expr expr, String sql, String type, Function<Scope, List<Object>> meaning) {
  /** A formula as a sort key. */
  record Sorted(Formula value, boolean descending) {
    Expr expr() {
      return descending ? value.expr.desc() : value.expr;
    }

    Scope.Key in(Scope scope) {
      return new Scope.Key(value.in(scope), descending);
    }

    static Expr[] exprs(List<Sorted> keys) {
      return keys.stream().map(Sorted::expr).toArray(Expr[]::new);
    }

    static List<Scope.Key> in(List<Sorted> keys, Scope scope) {
      return keys.stream().map(key -> key.in(scope)).toList();
    }

    @Override
    public String toString() {
      return value + (descending ? " desc" : "");
    }
  }

  private static final Set<String> BY_PLACE = Set.of("first", "last", "collect_list");

  List<Object> in(Scope scope) {
    return meaning.apply(scope);
  }

  /** The same meaning, written as text where that is possible. */
  Formula asText() {
    return sql == null ? this : new Formula(Functions.expr(sql), sql, type, meaning);
  }

  private String text(String template) {
    return sql == null ? null : template.replace("$", sql);
  }

  static Formula column(String name, String type) {
    return new Formula(col(name), name, type, scope -> scope.table().column(name));
  }

  Formula plus(Formula other, int sign) {
    return new Formula(
        sign > 0 ? expr.plus(other.expr) : expr.minus(other.expr),
        other.sql == null ? null : text("($ " + (sign > 0 ? "+ " : "- ") + other.sql + ")"),
        type.equals(other.type) ? type : "double",
        scope -> {
          List<Object> a = in(scope);
          List<Object> b = other.in(scope);
          return scope.each(row -> Values.add(a.get(row), b.get(row), sign));
        });
  }

  /** For two formulas of one type. */
  Formula atMost(Formula other) {
    return new Formula(
        expr.le(other.expr),
        other.sql == null ? null : text("($ <= " + other.sql + ")"),
        "boolean",
        scope -> {
          List<Object> a = in(scope);
          List<Object> b = other.in(scope);
          return scope.each(row -> Values.atMost(a.get(row), b.get(row)));
        });
  }

  static void note(String aggregate, Scope scope) {
    scope.needs().otherRows = true;
    scope.needs().order |= aggregate.equals("mode");
    if (BY_PLACE.contains(aggregate) || scope.bounds() != null) {
      scope.needPlaces();
    }
  }

  Formula aggregate(String function) {
    Function<Scope, List<Object>> values =
        scope -> {
          note(function, scope);
          List<Object> all = in(scope);
          return scope.each(row -> Values.aggregate(function, Scope.pick(all, scope.frame(row))));
        };
    return switch (function) {
      case "countDistinct" ->
          new Formula(Functions.countDistinct(expr), text("count(distinct $)"), "long", values);
      case "collect_list" ->
          new Formula(
              Functions.arrayJoin(Functions.collectList(expr.cast("string")), " "),
              text("array_join(collect_list(cast($ as string)), ' ')"),
              "string",
              values);
      case "count" -> new Formula(call(function, expr), text("count($)"), "long", values);
      case "median" -> new Formula(call(function, expr), text("median($)"), "double", values);
      default -> new Formula(call(function, expr), text(function + "($)"), type, values);
    };
  }

  Formula cumulative(String function) {
    return new Formula(
        function.equals("sum") ? Functions.cumSum(expr) : Functions.cumMax(expr),
        null,
        type,
        scope -> {
          Scope running = scope.with(new Scope.Bounds(Window.START, 0));
          note(function, running);
          List<Object> all = in(scope);
          return scope.each(row -> Values.aggregate(function, Scope.pick(all, running.frame(row))));
        });
  }

  /** The value some rows later or, for a negative distance, earlier. */
  Formula shifted(int distance) {
    String function = distance < 0 ? "lag" : "lead";
    return new Formula(
        call(function, expr, Math.abs(distance)),
        text(function + "($, " + Math.abs(distance) + ")"),
        type,
        scope -> {
          note("first", scope);
          List<Object> all = in(scope);
          return scope.each(
              row -> {
                List<Integer> rows = scope.around(row);
                int other = rows.indexOf(row) + distance;
                return other >= 0 && other < rows.size() ? all.get(rows.get(other)) : null;
              });
        });
  }

  /** The row's place. */
  static Formula rowNumber() {
    return new Formula(
        Functions.rowNumber().cast("long"),
        "cast(row_number() as long)",
        "long",
        scope -> {
          note("first", scope);
          return scope.each(row -> scope.around(row).indexOf(row) + 1L);
        });
  }

  /** A rank by keys. Rows that lack a key get null, and do not count. */
  static Formula rank(String function, List<Sorted> by) {
    Expr[] keys = Sorted.exprs(by);
    Expr expr =
        switch (function) {
          case "row_number" -> Functions.rowNumber(keys);
          case "rank" -> Functions.rank(keys);
          case "dense_rank" -> Functions.denseRank(keys);
          default -> Functions.ntile(2, keys);
        };
    return new Formula(
        expr.cast("long"),
        null,
        "long",
        scope -> {
          scope.needs().otherRows = true;
          scope.needs().order |= function.equals("row_number") || function.equals("ntile");
          List<Scope.Key> values = Sorted.in(by, scope);
          return scope.each(row -> rankOf(function, row, scope.around(row), values));
        });
  }

  private static Long rankOf(String function, int row, List<Integer> around, List<Scope.Key> keys) {
    List<Integer> rows = new ArrayList<>(around);
    rows.removeIf(other -> keys.stream().anyMatch(key -> key.of(other) == null));
    rows.sort(Scope.by(keys));
    if (!rows.contains(row)) {
      return null;
    }
    List<Integer> before = rows.stream().filter(r -> Scope.by(keys).compare(r, row) < 0).toList();
    return switch (function) {
      case "row_number" -> rows.indexOf(row) + 1L;
      case "rank" -> before.size() + 1L;
      case "dense_rank" ->
          before.stream().map(r -> keys.stream().map(key -> key.of(r)).toList()).distinct().count()
              + 1;
      default -> rows.indexOf(row) < (rows.size() + 1) / 2 ? 1L : 2L;
    };
  }

  /** What the window leaves out comes from the one around it. */
  Formula over(List<String> partition, List<Sorted> order, Scope.Bounds bounds) {
    Window ordered = Functions.window().orderBy(Sorted.exprs(order));
    Window window =
        partition.isEmpty() ? ordered : ordered.partitionBy(partition.toArray(String[]::new));
    return new Formula(
        expr.over(bounds == null ? window : window.rows(bounds.from(), bounds.to())),
        null,
        type,
        scope ->
            in(
                new Scope(
                    scope.table(),
                    partition.isEmpty() ? scope.partition() : partition,
                    order.isEmpty() ? scope.order() : Sorted.in(order, scope),
                    bounds == null ? scope.bounds() : bounds,
                    scope.needs())));
  }

  @Override
  public String toString() {
    return expr.toString();
  }
}
