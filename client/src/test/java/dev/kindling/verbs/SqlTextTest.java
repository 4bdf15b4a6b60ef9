package dev.kindling.verbs;

import static dev.kindling.Functions.col;
import static dev.kindling.Functions.expr;
import static dev.kindling.Functions.lag;
import static dev.kindling.Functions.window;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.Table;
import org.junit.jupiter.api.Test;

class SqlTextTest extends VerbTest {
  @Test
  void meansWhatTheMethodMeans() {
    Table sorted = t.arrange("k").groupBy("g");
    assertThat(plan(sorted.mutate("r", expr("LAG(x)"))))
        .isEqualToIgnoringCase(plan(sorted.mutate("r", lag(col("x")))));
  }

  @Test
  void takesAnAggregateOutOfText() {
    assertPlan(
        t.groupBy("g").mutate(expr("x - avg(x) as d")),
        """
        Table t
        Project g, k, x, avg(x) over [g] as #1
        Project g, k, x, {x - #1} as d
        """);
  }

  @Test
  void showsAStarOnlyTheVisibleColumns() {
    assertPlan(
        t.arrange("k").select(expr("to_json(struct(*))").as("j")),
        """
        Table t
        Project {to_json(struct(`g`, `k`, `x`))} as j, k as #1, monotonically_increasing_id() as #2
        Sort #1, #2
        Project j
        """);
  }

  @Test
  void countsAStarAsRows() {
    assertPlan(
        t.summarise(expr("count(*) * 2").as("n")),
        """
        Table t
        Aggregate [] count(1) as #1
        Project {#1 * 2} as n
        """);
  }

  @Test
  void leavesStringsAndCommentsAlone() {
    assertPlan(
        t.mutate("r", expr("concat('sum(x) *', /* max(k) */ g)")),
        """
        Table t
        Project g, k, x, {concat('sum(x) *', /* max(k) */ g)} as r
        """);
  }

  @Test
  void leavesASubqueryAlone() {
    assertPlan(
        t.mutate("r", expr("k + (select max(k) from u)")),
        """
        Table t
        Project g, k, x, {k + (select max(k) from u)} as r
        """);
  }

  @Test
  void givesANumberTheTypeThatSparkWould() {
    assertThat(
            t.select(expr("2000000000").as("a"), expr("3000000000").as("b"), expr("1L").as("c"))
                .schema())
        .hasToString("a int, b long, c long");
  }

  @Test
  void readsADirection() {
    assertPlan(
        t.arrange(expr("k desc"), expr("g nulls first")),
        """
        Table t
        Project g, k, x, monotonically_increasing_id() as #1
        Sort k desc, g nulls first, #1
        Project g, k, x
        """);
  }

  @Test
  void readsADirectionInAWindow() {
    assertThat(plan(t.select(lag(col("x")).over(window().orderBy(expr("k desc"))))))
        .contains("by k desc");
  }

  @Test
  void doesNotTakeAColumnForADirection() {
    assertThat(plan(table("t", "k int, desc int").select(expr("k + desc").as("s"))))
        .contains("{k + desc}");
  }

  @Test
  void refusesSeveralNames() {
    assertRefused(
        () -> t.select(expr("stack(1, g, k) as (a, b)")),
        "select: stack(1, g, k) as (a, b) makes several columns, which an expression cannot. Make an array of structs, then use explode and unnest.");
  }

  @Test
  void leavesAQuantifierAlone() {
    assertPlan(
        t.filter(expr("g like any ('a%', 'b%')")),
        """
        Table t
        Filter {g like any ('a%', 'b%')}
        """);
  }

  @Test
  void leavesUnbalancedTextToTheServer() {
    assertPlan(
        t.mutate("r", expr("sum(x")),
        """
        Table t
        Project g, k, x, {sum(x} as r
        """);
  }

  @Test
  void keepsAFilterClause() {
    assertPlan(
        t.summarise(expr("sum(x) filter (where k > 0)").as("s")),
        """
        Table t
        Aggregate [] {sum(x) filter (where k > 0)} as #1
        Project #1 as s
        """);
  }

  @Test
  void ordersAFilteredFirst() {
    assertPlan(
        t.summarise(expr("first(x) filter (where k > 0) ignore nulls").as("s")),
        """
        Table t
        Project g, k, x, monotonically_increasing_id() as #1
        Aggregate [] min_by(x, if(not((true and isnull(x))), if({k > 0}, #1, null), null)) as #2
        Project #2 as s
        """);
  }

  @Test
  void settlesTheTiesOfItsOwnOver() {
    assertPlan(
        t.select(expr("row_number() over (partition by g order by k)").as("r")),
        """
        Table t
        Project g, k, monotonically_increasing_id() as #1
        Project {row_number() over (partition by g order by k, #1 NULLS LAST )} as r
        """);
  }

  @Test
  void leavesARangeFrameAsItIs() {
    assertPlan(
        t.select(expr("sum(x) over (order by k)").as("r")),
        """
        Table t
        Project {sum(x) over (order by k )} as r
        """);
  }

  @Test
  void findsAColumnThatWasJustReplaced() {
    assertPlan(
        t.mutate("k", col("k").plus(1)).select(expr("cast(k as string)").as("s")),
        """
        Table t
        Project g, (k + 1) as k, x
        Project {cast(k as string)} as s
        """);
  }

  @Test
  void doesNotFindAColumnThatIsGone() {
    assertPlan(
        t.drop("k").select(expr("cast(k as string)").as("s")),
        """
        Table t
        Project g, x
        Project {cast(k as string)} as s
        """);
  }

  @Test
  void doesNotTakeAKeywordForAColumn() {
    assertPlan(
        table("t", "day int, d date")
            .mutate("day", expr("day + 1"))
            .select(expr("d + interval 1 day").as("s")),
        """
        Table t
        Project {day + 1} as day, d
        Project {d + interval 1 day} as s
        """);
  }
}
