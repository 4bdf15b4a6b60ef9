package dev.kindling.verbs;

import static dev.kindling.Functions.col;
import static dev.kindling.Functions.countDistinct;
import static dev.kindling.Functions.cumSum;
import static dev.kindling.Functions.lag;
import static dev.kindling.Functions.max;
import static dev.kindling.Functions.mean;
import static dev.kindling.Functions.median;
import static dev.kindling.Functions.rank;
import static dev.kindling.Functions.sum;
import static dev.kindling.Functions.window;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class OverTest extends VerbTest {
  @Test
  void governsARunningSum() {
    assertPlan(
        t.select(cumSum(col("x")).over(window().partitionBy("g").orderBy(col("k"))).as("r")),
        """
        Table t
        Project x, g, k, monotonically_increasing_id() as #1
        Project sum(x) over [g by k, #1 rows ..0] as r
        """);
  }

  @Test
  void governsWhatIsNested() {
    assertPlan(
        t.select(max(col("x").minus(mean(col("x")))).over(window().partitionBy("g")).as("r")),
        """
        Table t
        Project x, g, mean(x) over [g] as #1
        Project max((x - #1)) over [g] as r
        """);
  }

  @Test
  void leavesARunningSumsFrameOutOfItsArgument() {
    assertPlan(
        ids.select(cumSum(col("id").minus(mean(col("id")))).as("r")),
        """
        Range 10
        Project id, mean(id) over [] as #1
        Project sum((id - #1)) over [by id rows ..0] as r, id as #2
        Sort #2
        Project r
        """);
  }

  @Test
  void rollsAMedian() {
    assertPlan(
        ids.select(median(col("id")).over(window().rows(-1, 0)).as("r")),
        """
        Range 10
        Project percentile(id, 0.5) over [by id rows -1..0] as r, id as #1
        Sort #1
        Project r
        """);
  }

  @Test
  void keepsARangesOneKey() {
    assertPlan(
        t.select(sum(col("x")).over(window().orderBy(col("k")).range(-1, 1)).as("r")),
        """
        Table t
        Project sum(x) over [by k range -1..1] as r
        """);
  }

  @Test
  void ranksOnlyTheRowsThatHaveAKey() {
    assertPlan(
        t.select(rank(col("x")).as("r")),
        """
        Table t
        Project nanvl(x, null) as #1
        Project #1, isnotnull(#1) as #2
        Project if(#2, rank() over [#2 by #1], null) as r
        """);
  }

  @Test
  void numbersEqualRowsBeforeALag() {
    assertPlan(
        table("shuffled", "k int").mutate("r", lag(col("k"))),
        """
        Table shuffled
        Project k, row_number() over [k by k] as #1
        Project k, lag(k) over [by k, #1] as r, #1
        Sort k, #1
        Project k, r
        """);
  }

  @Test
  void countsDistinctValuesBySorting() {
    assertPlan(
        t.groupBy("g").select(countDistinct(col("x")).as("r")),
        """
        Table t
        Project g, x, dense_rank() over [g by isnotnull(x) desc, x] as #1
        Project g, coalesce(max(if(isnotnull(x), #1, null)) over [g], 0)::long as r
        """);
  }

  @Test
  void widensALagForItsDefault() {
    assertPlan(
        ids.select(lag(col("id"), 1, 0.5).as("r")),
        """
        Range 10
        Project lag(id::double, 1, 0.5) over [by id] as r, id as #1
        Sort #1
        Project r
        """);
  }

  @Test
  void keepsAName() {
    assertThat(t.select(sum(col("x")).as("total").over(window())).columnNames())
        .containsExactly("total");
  }
}
