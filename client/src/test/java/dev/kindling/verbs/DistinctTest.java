package dev.kindling.verbs;

import static dev.kindling.Functions.desc;

import org.junit.jupiter.api.Test;

class DistinctTest extends VerbTest {
  @Test
  void needsNoOrderForWholeRows() {
    assertPlan(
        t.distinct("g", "k"),
        """
        Table t
        Project g, k
        Distinct [g, k]
        """);
  }

  @Test
  void keepsTheFirstRowOfEachKey() {
    assertPlan(
        t.distinctBy("g"),
        """
        Table t
        Project g, k, x, monotonically_increasing_id() as #1
        Project g, k, x, row_number() over [g by #1] as #2
        Filter (#2 <= 1)
        Project g, k, x
        """);
  }

  @Test
  void keepsAnOrder() {
    assertPlan(
        ids.arrange(desc("id")).distinct(),
        """
        Range 10
        Project id, row_number() over [id by id desc, id] as #1
        Filter (#1 <= 1)
        Sort id desc, id
        Project id
        """);
  }

  @Test
  void givesOneRowForNoColumns() {
    assertPlan(
        ids.drop("id").distinct(),
        """
        Range 10
        Project
        Limit 1
        """);
  }

  @Test
  void refusesAnUnknownColumn() {
    assertRefused(
        () -> t.distinctBy("z"),
        """
        distinctBy: there is no column `z`.
          columns: g, k, x""");
  }
}
