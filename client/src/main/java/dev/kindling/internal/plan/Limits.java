package dev.kindling.internal.plan;

import dev.kindling.QueryException;

/** How large a query may be. */
public final class Limits {
  /** The most verbs in one query. A table that is used twice counts twice. */
  public static final int VERBS = 100_000;

  /** The most of Spark's operators that one query may stack on one another. */
  public static final int OPERATORS = 505;

  private static final int EXPRESSION_DEPTH = 180;
  private static final int EXPRESSION_PARTS = 1_000_000;

  private Limits() {}

  public static QueryException tooManyVerbs() {
    return new QueryException(
        "The query is too large: it may have "
            + VERBS
            + " verbs, where a table that is used twice counts twice."
            + "\n  Call cache() on a step, or write it to a table, and go on from that.");
  }

  public static QueryException tooDeep() {
    return new QueryException(
        "The query is too deep: Spark takes "
            + OPERATORS
            + " steps in a chain. Adjoining mutates, filters and unions share a step, unless one uses a result twice."
            + "\n  Call cache() on a step, or write it to a table, and go on from that.");
  }

  /** The expression, if it is small enough to walk and to send. */
  public static Expression checked(Expression expression) {
    int unused = parts(expression, 1, 0);
    return expression;
  }

  private static int parts(Expression expression, int depth, int before) {
    int parts = before + 1;
    if (depth > EXPRESSION_DEPTH || parts > EXPRESSION_PARTS) {
      throw new QueryException(
          "The expression is too deep: it may nest "
              + EXPRESSION_DEPTH
              + " levels and have "
              + EXPRESSION_PARTS
              + " parts."
              + "\n  Use isIn for a long list of values, or compute a part of it in an earlier mutate.");
    }
    for (Expression child : expression.children()) {
      parts = parts(child, depth + 1, parts);
    }
    return parts;
  }
}
