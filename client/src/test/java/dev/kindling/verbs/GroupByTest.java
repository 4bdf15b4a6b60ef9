package dev.kindling.verbs;

import static dev.kindling.Functions.col;
import static dev.kindling.Functions.max;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class GroupByTest extends VerbTest {
  @Test
  void addsNoStep() {
    assertThat(plan(t.groupBy("g", "k"))).isEqualTo(plan(t));
  }

  @Test
  void groupsByTheColumnsThatItMakes() {
    assertThat(t.groupBy(col("g"), col("k").mod(2).as("odd")).groups()).containsExactly("g", "odd");
  }

  @Test
  void computesKeysOverTheWholeTable() {
    assertPlan(
        t.groupBy("g").groupBy(col("k").eq(max(col("k"))).as("top")),
        """
        Table t
        Project g, k, x, (k == max(k) over []) as top
        """);
  }

  @Test
  void refusesAnUnknownColumn() {
    assertRefused(
        () -> t.groupBy("z"),
        """
        groupBy: there is no column `z`.
          columns: g, k, x""");
  }
}
