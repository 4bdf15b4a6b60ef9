package dev.kindling.verbs;

import static dev.kindling.Functions.col;
import static dev.kindling.Functions.desc;
import static dev.kindling.Functions.expr;
import static dev.kindling.Functions.joinBy;
import static dev.kindling.Functions.left;
import static dev.kindling.Functions.rand;
import static dev.kindling.Functions.right;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class JoinTest extends VerbTest {
  @Test
  void keepsAKeyOnceAndSuffixesTheRest() {
    assertPlan(
        t.leftJoin(table("u", "k long, x int"), "k"),
        """
        Table t
        Project g, k as #1, x as #2
        Join LEFT (#1 == #3)
          Table u
          Project k as #3, x as #4
        Project g, #1 as k, #2 as x_x, #4 as x_y
        """);
  }

  @Test
  void mergesTheKeysOfAFullJoin() {
    assertPlan(
        ids.fullJoin(ids, "id"),
        """
        Range 10
        Project id as #1
        Join FULL (#1 == #2)
          Range 10
          Project id as #2
        Project coalesce(#1, #2) as id
        """);
  }

  @Test
  void takesOtherSuffixes() {
    assertThat(t.leftJoin(t, joinBy("k").suffixes("", "_old")).columnNames())
        .containsExactly("g", "k", "x", "g_old", "x_old");
  }

  @Test
  void repeatsASuffixUntilTheNameIsFree() {
    assertThat(table("t", "a int, a_x int").crossJoin(table("u", "a int")).columnNames())
        .containsExactly("a_x_x", "a_x", "a_y");
  }

  @Test
  void broadcastsASide() {
    assertPlan(
        t.semiJoin(table("u", "g string").broadcast()),
        """
        Table t
        Project g as #1, k, x
        Join SEMI (#1 == #2)
          Table u
          Broadcast
          Project g as #2
        Project #1 as g, k, x
        """);
  }

  @Test
  void keepsTheLeftOrderAndThenTheRight() {
    assertPlan(
        ids.arrange(desc("id")).innerJoin(table("u", "b long"), col("id").lt(col("b"))),
        """
        Range 10
        Join INNER (id < b)
          Table u
          Project b
        Sort id desc, id, b
        """);
  }

  @Test
  void refusesTextAgainstNumbers() {
    assertRefused(
        () -> t.innerJoin(table("u", "g long"), "g"),
        """
        innerJoin: `g` is string on the left and long on the right, and text is not matched with numbers.
          Cast one side first: col("g").cast("long") on the left, or col("g").cast("string") on the right.""");
  }

  @Test
  void refusesThemInACondition() {
    assertRefused(
        () -> t.antiJoin(table("u", "code string"), right("code").lt(left("k"))),
        """
        antiJoin: `k` on the left is int and `code` on the right is string, and text is not matched with numbers.
          Cast one side first: col("k").cast("string") on the left, or col("code").cast("int") on the right.""");
  }

  @Test
  void refusesThemInSqlText() {
    assertRefused(
        () -> t.leftJoin(table("u", "code string"), expr("x > 0 and k = code")),
        """
        leftJoin: `k` on the left is int and `code` on the right is string, and text is not matched with numbers.
          Cast one side first: col("k").cast("string") on the left, or col("code").cast("int") on the right.""");
  }

  @Test
  void refusesThemInAList() {
    assertRefused(
        () -> t.semiJoin(table("u", "code string"), left("k").isIn(1, right("code"))),
        """
        semiJoin: `k` on the left is int and `code` on the right is string, and text is not matched with numbers.
          Cast one side first: col("k").cast("string") on the left, or col("code").cast("int") on the right.""");
  }

  @Test
  void refusesThemInComputedText() {
    server.willDescribe("value string");
    assertRefused(
        () -> t.innerJoin(ids, expr("x > 0 and (trim(g) not between 1 and id)")),
        """
        innerJoin: `trim(g)` on the left is string and `id` on the right is long, and text is not matched with numbers.
          Cast one side first: trim(g).cast("long") on the left, or col("id").cast("string") on the right.""");
  }

  @Test
  void refusesTextAgainstADate() {
    assertRefused(
        () -> t.innerJoin(table("u", "g date"), "g"),
        """
        innerJoin: `g` is string on the left and date on the right, and text is not matched with other types.
          Cast one side first: col("g").cast("date") on the left, or col("g").cast("string") on the right.""");
  }

  @Test
  void takesThemAfterACast() {
    assertThat(
            t.semiJoin(table("u", "code string"), left("k").eq(right("code").cast("int")))
                .columnNames())
        .containsExactly("g", "k", "x");
  }

  @Test
  void refusesAColumnThatBothHave() {
    assertRefused(
        () -> t.innerJoin(t, col("k").gt(1)),
        "innerJoin: both tables have a column `k`. Say left(...) or right(...) in place of col(...).");
  }

  @Test
  void refusesTablesWithNothingInCommon() {
    assertRefused(
        () -> t.innerJoin(ids),
        """
        innerJoin: the tables have no column in common.
          left: g, k, x
          right: id
          Give a condition such as left("a").eq(right("b")), or use crossJoin.""");
  }

  @Test
  void refusesARandomCondition() {
    assertRefused(
        () -> t.innerJoin(ids, rand(1).lt(0.5)),
        "innerJoin: a join's condition sees one pair of rows, so it cannot hold an aggregate, a rank or a random value. Compute that in an earlier mutate.");
  }

  @Test
  void refusesEqualSuffixes() {
    assertRefused(
        () -> joinBy("k").suffixes("_a", "_A"),
        "suffixes: the two suffixes must differ, but are \"_a\" and \"_A\".");
  }
}
