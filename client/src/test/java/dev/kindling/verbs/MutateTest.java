package dev.kindling.verbs;

import static dev.kindling.Functions.abs;
import static dev.kindling.Functions.across;
import static dev.kindling.Functions.call;
import static dev.kindling.Functions.col;
import static dev.kindling.Functions.everything;
import static dev.kindling.Functions.left;
import static dev.kindling.Functions.lit;
import static dev.kindling.Functions.mean;
import static dev.kindling.Functions.rand;
import static dev.kindling.Functions.struct;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.Expr;
import dev.kindling.Table;
import org.junit.jupiter.api.Test;

class MutateTest extends VerbTest {
  @Test
  void addsAndReplacesInOneStep() {
    assertPlan(
        t.mutate(col("x").plus(1).as("y"), col("k").times(2).as("k")),
        """
        Table t
        Project g, (k * 2) as k, x, (x + 1) as y
        """);
  }

  @Test
  void letsEachResultSeeThoseBefore() {
    assertPlan(
        t.mutate(col("x").plus(1).as("y"), col("y").times(2).as("z")),
        """
        Table t
        Project g, k, x, (x + 1) as y
        Project g, k, x, y, (y * 2) as z
        """);
  }

  @Test
  void keepsTheGroupsThatItBeganWith() {
    assertPlan(
        t.groupBy("k").mutate(lit(0).as("k"), mean(col("x").plus(col("k"))).as("m")),
        """
        Table t
        Project g, x, k, 0 as #1
        Project g, #1 as k, x, mean((x + #1)) over [k] as m
        """);
  }

  @Test
  void mayReplaceAResultThatItReads() {
    assertPlan(
        t.mutate(col("x").plus(1).as("y"), col("y").times(2).as("y")),
        """
        Table t
        Project g, k, x, ((x + 1) * 2) as y
        """);
  }

  @Test
  void keepsTheFieldNamesOfAStruct() {
    assertPlan(
        t.mutate("x", col("x").plus(1)).select(struct(col("x")).as("s")),
        """
        Table t
        Project struct((x + 1) as x) as s
        """);
  }

  @Test
  void seedsEachRandomFunctionOnce() {
    Expr r = rand();
    assertPlan(
        ids.mutate(r.as("a"), r.as("b"), rand().as("c")),
        """
        Range 10
        Project id, (shiftrightunsigned(xxhash64(101::long, 0, 0, id), 11) * 1.1102230246251565E-16) as #1
        Project id, #1 as a, #1 as b, (shiftrightunsigned(xxhash64(102::long, 0, 0, id), 11) * 1.1102230246251565E-16) as c
        """);
  }

  @Test
  void keepsItsSeedInEveryQuery() {
    Table random = ids.mutate("u", call("uuid"));
    assertThat(plan(random)).isEqualTo(plan(random)).contains("101::long");
  }

  @Test
  void explodesAGeneratorInOrder() {
    assertPlan(
        table("t", "xs array<int>").arrange("xs").mutate("x", call("explode", col("xs"))),
        """
        Table t
        Project xs, xs as x, monotonically_increasing_id() as #1
        Project xs, x, #1, posexplode(xs) as #2 and #3
        Project xs, #3 as x, #1, #2
        Sort xs, #1, #2
        Project xs, x
        """);
  }

  @Test
  void refusesTwoResultsOfOneName() {
    assertRefused(
        () -> t.mutate(lit(1).as("y"), lit(2).as("y")),
        "mutate: two columns would be named `y`. Give one another name with as().");
  }

  @Test
  void refusesToReplaceAColumnByAccident() {
    assertRefused(
        () -> t.mutate(col("k").cast("long")).mutate(col("k").cast("string")),
        "mutate: two columns would be named `cast(k)`. Give one another name with as().");
  }

  @Test
  void refusesASideOfAJoin() {
    assertRefused(
        () -> t.mutate("y", left("x")),
        "mutate: left(...) and right(...) belong in the condition of a join.");
  }

  @Test
  void refusesAnAcrossInsideAnExpression() {
    assertRefused(
        () -> t.mutate("y", abs(across(everything(), x -> x))),
        "mutate: across makes several columns, so it cannot be part of an expression. For a condition, use ifAny or ifAll.");
  }
}
