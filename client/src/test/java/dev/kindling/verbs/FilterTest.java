package dev.kindling.verbs;

import static dev.kindling.Functions.col;
import static dev.kindling.Functions.max;
import static dev.kindling.Functions.mean;
import static dev.kindling.Functions.rand;

import org.junit.jupiter.api.Test;

class FilterTest extends VerbTest {
  @Test
  void joinsAdjoiningFilters() {
    assertPlan(
        t.filter(col("k").gt(1)).filter(col("g").eq("a"), col("x").lt(2)),
        """
        Table t
        Filter ((k > 1) and ((g == 'a') and (x < 2)))
        """);
  }

  @Test
  void goesBelowColumnsThatItDoesNotRead() {
    assertPlan(
        t.mutate("y", col("x").plus(1)).filter(col("k").gt(1)),
        """
        Table t
        Filter (k > 1)
        Project g, k, x, (x + 1) as y
        """);
  }

  @Test
  void staysAboveAWindow() {
    assertPlan(
        t.mutate("m", mean(col("x"))).filter(col("k").gt(1)),
        """
        Table t
        Project g, k, x, mean(x) over [] as m
        Filter (k > 1)
        """);
  }

  @Test
  void computesAnAggregateInEachGroup() {
    assertPlan(
        t.groupBy("g").filter(col("x").eq(max(col("x")))),
        """
        Table t
        Project g, k, x, max(x) over [g] as #1
        Filter (x == #1)
        Project g, k, x
        """);
  }

  @Test
  void drawsOnceForBetween() {
    assertPlan(
        ids.filter(rand(1).between(0.4, 0.6)),
        """
        Range 10
        Project id, (shiftrightunsigned(xxhash64(1::long, 0, 0, id), 11) * 1.1102230246251565E-16) as #1
        Filter ((#1 >= 0.4) and (#1 <= 0.6))
        Project id
        """);
  }

  @Test
  void refusesAnUnknownColumn() {
    assertRefused(
        () -> t.filter(col("X").gt(0)),
        """
        filter: there is no column `X`. Did you mean `x`?
          columns: g, k, x""");
  }
}
