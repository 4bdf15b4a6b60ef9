package dev.kindling.verbs;

import static dev.kindling.Functions.col;
import static dev.kindling.Functions.mean;

import org.junit.jupiter.api.Test;

class DropTest extends VerbTest {
  @Test
  void removesColumns() {
    assertPlan(
        t.drop("k"),
        """
        Table t
        Project g, x
        """);
  }

  @Test
  void keepsTheOrderOfADroppedKey() {
    assertPlan(
        ids.mutate("k", col("id").mod(2)).arrange("k").drop("k"),
        """
        Range 10
        Project id, (id % 2) as k
        Project id, if((((typeof(k) == 'double') and (xxhash64(k) == xxhash64(NaN))) or ((typeof(k) == 'float') and (xxhash64(k) == xxhash64(NaN)))), null, k) as #1
        Sort #1, id
        Project id
        """);
  }

  @Test
  void doesNotComputeWhatItDrops() {
    assertPlan(
        t.mutate("m", mean(col("x"))).drop("m"),
        """
        Table t
        """);
  }

  @Test
  void refusesAGroup() {
    assertRefused(
        () -> t.groupBy("g").drop("g"), "drop: the table is grouped by `g`. Call ungroup() first.");
  }
}
