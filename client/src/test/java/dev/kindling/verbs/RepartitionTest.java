package dev.kindling.verbs;

import org.junit.jupiter.api.Test;

class RepartitionTest extends VerbTest {
  @Test
  void hashesKeys() {
    assertPlan(
        t.repartition(4, "g"),
        """
        Table t
        Repartition 4 [g]
        """);
  }

  @Test
  void forgetsAnOrder() {
    assertPlan(
        t.arrange("k").repartition(4),
        """
        Table t
        Repartition 4 []
        """);
  }

  @Test
  void refusesNoPartitions() {
    assertRefused(() -> t.repartition(0), "repartition: the count must be 1 or more, but is 0.");
  }
}
