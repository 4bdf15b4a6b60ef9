package dev.kindling.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CountTest extends VerbTest {
  @Test
  void countsByTheGroupsAndTheColumns() {
    assertPlan(
        t.groupBy("g").count("k"),
        """
        Table t
        Aggregate [g, k] count(1) as #1
        Project g, k, #1 as n
        Sort g, k
        """);
  }

  @Test
  void findsAFreeName() {
    assertThat(table("t", "n int").count("n").columnNames()).containsExactly("n", "nn");
  }

  @Test
  void refusesAnUnknownColumn() {
    assertRefused(
        () -> t.count("z"),
        """
        count: there is no column `z`.
          columns: g, k, x""");
  }
}
