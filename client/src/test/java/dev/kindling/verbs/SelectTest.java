package dev.kindling.verbs;

import static dev.kindling.Functions.col;
import static dev.kindling.Functions.expr;

import org.junit.jupiter.api.Test;

class SelectTest extends VerbTest {
  @Test
  void keepsColumnsInTheOrderGiven() {
    assertPlan(
        t.select("x", "g"),
        """
        Table t
        Project x, g
        """);
  }

  @Test
  void keepsTheGroups() {
    assertPlan(
        t.groupBy("g").select("x"),
        """
        Table t
        Project g, x
        """);
  }

  @Test
  void computesFromTheInputAlone() {
    assertPlan(
        t.select(col("k").as("x"), col("x").plus(1).as("k")),
        """
        Table t
        Project k as x, (x + 1) as k
        """);
  }

  @Test
  void spellsOutAStructsStar() {
    assertPlan(
        table("t", "s struct<a:int,b:int>").select(expr("s.*")),
        """
        Table t
        Project s['a'] as a, s['b'] as b
        """);
  }

  @Test
  void spellsOutAStarWithExceptions() {
    assertPlan(
        t.select(expr("* except (K)")),
        """
        Table t
        Project g, x
        """);
  }

  @Test
  void refusesAnUnknownColumn() {
    assertRefused(
        () -> t.select("kk"),
        """
        select: there is no column `kk`. Did you mean `k`?
          columns: g, k, x""");
  }

  @Test
  void refusesTwoResultsOfOneName() {
    assertRefused(
        () -> t.select(col("k").cast("long"), col("k").cast("string")),
        "select: two columns would be named `cast(k)`. Give one another name with as().");
  }

  @Test
  void refusesToNameAStar() {
    assertRefused(
        () -> t.select(expr("*").as("all")),
        "select: * makes several columns, so it cannot be named `all`.");
  }
}
