package dev.kindling.verbs;

import org.junit.jupiter.api.Test;

class DropNullsTest extends VerbTest {
  @Test
  void takesNaNAsMissing() {
    assertPlan(
        t.dropNulls(),
        """
        Table t
        Filter ((isnotnull(g) and isnotnull(k)) and (isnotnull(x) and not(isnan(x))))
        """);
  }

  @Test
  void looksOnlyAtTheColumnsGiven() {
    assertPlan(
        t.dropNulls("g"),
        """
        Table t
        Filter isnotnull(g)
        """);
  }

  @Test
  void refusesAnUnknownColumn() {
    assertRefused(
        () -> t.dropNulls("z"),
        """
        dropNulls: there is no column `z`.
          columns: g, k, x""");
  }
}
