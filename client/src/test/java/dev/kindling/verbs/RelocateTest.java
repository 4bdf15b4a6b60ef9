package dev.kindling.verbs;

import static dev.kindling.Functions.columns;

import org.junit.jupiter.api.Test;

class RelocateTest extends VerbTest {
  @Test
  void movesToTheFront() {
    assertPlan(
        t.relocate("x"),
        """
        Table t
        Project x, g, k
        """);
  }

  @Test
  void movesAfterAnAnchor() {
    assertPlan(
        t.relocateAfter(columns("g"), "k"),
        """
        Table t
        Project k, g, x
        """);
  }

  @Test
  void movesBeforeAnAnchor() {
    assertPlan(
        t.relocateBefore(columns("x"), "k"),
        """
        Table t
        Project g, x, k
        """);
  }

  @Test
  void refusesAnUnknownAnchor() {
    assertRefused(
        () -> t.relocateAfter(columns("g"), "z"),
        """
        relocateAfter: there is no column `z`.
          columns: g, k, x""");
  }
}
