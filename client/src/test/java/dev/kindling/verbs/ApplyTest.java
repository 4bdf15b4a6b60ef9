package dev.kindling.verbs;

import static dev.kindling.Functions.left;

import org.junit.jupiter.api.Test;

class ApplyTest extends VerbTest {
  @Test
  void takesItsColumnsByName() {
    assertPlan(
        t.apply("n long", rows -> rows),
        """
        Table t
        Project g, k, x
        Run Apply
        """);
  }

  @Test
  void packsGroups() {
    assertPlan(
        t.groupBy("g").apply("n long", rows -> rows),
        """
        Table t
        Project g, k, x
        Run Pack
        Repartition [bucket]
        Sort each partition bucket, place
        Run Apply
        """);
  }

  @Test
  void sortsTheGroupsOfAnArrangedTable() {
    assertPlan(
        t.arrange("k").groupBy("g").apply("n long", rows -> rows),
        """
        Table t
        Project g, k, x, monotonically_increasing_id() as #1
        Repartition [g]
        Sort each partition g, k, #1
        Project g, k, x
        Run Apply
        """);
  }

  @Test
  void refusesAVariant() {
    assertRefused(
        () -> table("t", "v variant").apply("n long", rows -> rows),
        "apply: column `v` of the table is of type variant, which a function cannot take or give. Cast it, or drop it.");
  }

  @Test
  void cogroupRefusesATableWithoutGroups() {
    assertRefused(
        () -> t.groupBy("g").cogroup(t, "n long", (key, left, right) -> left),
        """
        cogroup: both tables must be grouped, by as many keys.
          left: g
          right: (none)""");
  }
}
