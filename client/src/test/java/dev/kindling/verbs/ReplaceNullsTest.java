package dev.kindling.verbs;

import static dev.kindling.Functions.columns;

import org.junit.jupiter.api.Test;

class ReplaceNullsTest extends VerbTest {
  @Test
  void takesNaNAsMissing() {
    assertPlan(
        t.replaceNulls(columns("k", "x"), 0),
        """
        Table t
        Project g, coalesce(k, 0) as k, coalesce(nanvl(x, null), 0.0) as x
        """);
  }

  @Test
  void refusesAValueThatDoesNotFit() {
    assertRefused(() -> t.replaceNulls("k", 0.5), "replaceNulls: column `k`: 0.5 does not fit int");
  }
}
