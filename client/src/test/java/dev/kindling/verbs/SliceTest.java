package dev.kindling.verbs;

import static dev.kindling.Functions.col;

import org.junit.jupiter.api.Test;

class SliceTest extends VerbTest {
  @Test
  void headNumbersEachGroup() {
    assertPlan(
        t.groupBy("g").sliceHead(2),
        """
        Table t
        Project g, k, x, monotonically_increasing_id() as #1
        Project g, k, x, #1, row_number() over [g by #1] as #2
        Filter (#2 <= 2)
        Sort #1
        Project g, k, x
        """);
  }

  @Test
  void tailNumbersEachGroupFromItsEnd() {
    assertPlan(
        t.groupBy("g").sliceTail(2),
        """
        Table t
        Project g, k, x, monotonically_increasing_id() as #1
        Project g, k, x, #1, row_number() over [g by #1 desc nulls first] as #2
        Filter (#2 <= 2)
        Sort #1
        Project g, k, x
        """);
  }

  @Test
  void tailOfATableIsATopK() {
    assertPlan(
        ids.sliceTail(2),
        """
        Range 10
        Sort id desc nulls first
        Limit 2
        Sort id
        """);
  }

  @Test
  void maxRanksAndSortsByOneValue() {
    assertPlan(
        t.groupBy("g").sliceMax(col("x"), 2),
        """
        Table t
        Project g, k, x, monotonically_increasing_id() as #1, nanvl(x, null) as #2
        Project g, k, x, #2, #1, rank() over [g by #2 desc] as #3
        Filter (#3 <= 2)
        Sort g, #2 desc, #1
        Project g, k, x
        """);
  }

  @Test
  void refusesANegativeCount() {
    assertRefused(() -> t.sliceTail(-1), "sliceTail: the count must be 0 or more, but is -1.");
  }
}
