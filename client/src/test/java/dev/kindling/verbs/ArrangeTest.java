package dev.kindling.verbs;

import static dev.kindling.Functions.col;
import static dev.kindling.Functions.desc;
import static dev.kindling.Functions.lit;
import static dev.kindling.Functions.sum;

import org.junit.jupiter.api.Test;

class ArrangeTest extends VerbTest {
  @Test
  void settlesTiesByARangesNumbers() {
    assertPlan(
        ids.arrange(col("id").mod(2).cast("long").desc()).select("id"),
        """
        Range 10
        Project id, (id % 2)::long as #1
        Project id, if((((typeof(#1) == 'double') and (xxhash64(#1) == xxhash64(NaN))) or ((typeof(#1) == 'float') and (xxhash64(#1) == xxhash64(NaN)))), null, #1) as #2
        Sort #2 desc, id
        Project id
        """);
  }

  @Test
  void settlesTiesByPlaceInAScan() {
    assertPlan(
        t.filter(col("k").gt(0)).arrange("g"),
        """
        Table t
        Filter (k > 0)
        Project g, k, x, monotonically_increasing_id() as #1
        Sort g, #1
        Project g, k, x
        """);
  }

  @Test
  void settlesTiesByValueAfterAShuffle() {
    assertPlan(
        t.repartition(2).arrange("k"),
        """
        Table t
        Repartition 2 []
        Sort k, g, k, x
        """);
  }

  @Test
  void sortsAMapByItsText() {
    assertPlan(
        table("shuffled", "k int, m map<int,int>").arrange("k"),
        """
        Table shuffled
        Project k, m, m::string::binary as #1
        Sort k, k, #1
        Project k, m
        """);
  }

  @Test
  void keepsAnEarlierOrderAmongTies() {
    assertPlan(
        ids.select(col("id"), lit(1).as("a"), lit(2).as("b")).arrange("a").arrange("b"),
        """
        Range 10
        Project id, 1 as a, 2 as b
        Sort b, a, id
        """);
  }

  @Test
  void putsNaNLastWithTheNulls() {
    assertPlan(
        t.arrange(desc("x")),
        """
        Table t
        Project g, k, x, nanvl(x, null) as #1, monotonically_increasing_id() as #2
        Sort #1 desc, #2
        Project g, k, x
        """);
  }

  @Test
  void leavesNoTraceWhereOrderDoesNotMatter() {
    assertPlan(
        t.arrange("k").summarise(sum(col("x")).as("s")),
        """
        Table t
        Aggregate [] sum(x) as #1
        Project #1 as s
        """);
  }

  @Test
  void refusesAnUnknownColumn() {
    assertRefused(
        () -> t.arrange(desc("z")),
        """
        arrange: there is no column `z`.
          columns: g, k, x""");
  }
}
