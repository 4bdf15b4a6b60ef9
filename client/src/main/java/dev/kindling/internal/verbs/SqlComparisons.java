package dev.kindling.internal.verbs;

import dev.kindling.internal.verbs.SqlScanner.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds the pairs of values that a condition in SQL text compares. */
final class SqlComparisons {
  static final Set<String> OPERATORS = Set.of("=", "==", "<=>", "!=", "<>", "<", "<=", ">", ">=");

  /** What binds less tightly than a comparison, and so ends its operands. */
  private static final Set<String> BOUNDARIES =
      Set.of("and", "or", "not", "is", "case", "when", "then", "else", "end", "as", ",");

  record Pair(String first, String second) {}

  private final SqlScanner sql;
  private final List<Pair> pairs = new ArrayList<>();

  private SqlComparisons(SqlScanner sql) {
    this.sql = sql;
  }

  static List<Pair> in(String text) {
    SqlComparisons comparisons = new SqlComparisons(new SqlScanner(text));
    if (comparisons.sql.isBalanced()) {
      comparisons.scan(comparisons.sql.all());
    }
    return comparisons.pairs;
  }

  private void scan(Range range) {
    // A lambda's operands mean nothing outside it, and a type's angle brackets compare nothing.
    if (sql.find(range, "->") < range.to() || sql.find(range, "as") < range.to()) {
      return;
    }
    int start = range.from();
    for (int at = start; at < range.to(); at = sql.after(at)) {
      String word = sql.keyword(at);
      Range before = new Range(start, sql.is(at - 1, "not") ? at - 1 : at);
      boolean negates = sql.is(at, "not", "in") || sql.is(at, "not", "between");
      if (sql.is(at, "(") && !sql.isSubquery(at)) {
        scan(sql.inside(at));
      } else if (OPERATORS.contains(word)) {
        add(before, operand(at + 1, range));
      } else if (word.equals("between")) {
        Range low = operand(at + 1, range);
        add(before, low);
        add(before, operand(low.to() + 1, range));
      } else if (sql.is(at, "in", "(") && !sql.isSubquery(at + 1)) {
        sql.split(sql.inside(at + 1)).forEach(choice -> add(before, choice));
      } else if (BOUNDARIES.contains(word) && !negates) {
        start = at + 1;
      }
    }
  }

  private Range operand(int from, Range within) {
    int at = from;
    while (at < within.to() && !BOUNDARIES.contains(sql.keyword(at))) {
      at = sql.after(at);
    }
    return new Range(from, Math.max(from, at));
  }

  private void add(Range first, Range second) {
    if (isWhole(first) && isWhole(second)) {
      pairs.add(new Pair(sql.text(first), sql.text(second)));
    }
  }

  /** A CASE beside an operator cuts an operand short, and a shift looks like two comparisons. */
  private boolean isWhole(Range operand) {
    return operand.size() > 0
        && !sql.is(operand.from() - 1, "end")
        && !sql.is(operand.to(), "case")
        && !OPERATORS.contains(sql.keyword(operand.from()))
        && !OPERATORS.contains(sql.keyword(operand.to() - 1));
  }
}
