package dev.kindling.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SplitTest extends VerbTest {
  @Test
  void cutsOneDrawAtTheWeights() {
    assertPlan(
        ids.split(7, 1, 2, 1).get(1),
        """
        Range 10
        Project id, (shiftrightunsigned(xxhash64(7::long, 0, 0, id), 11) * 1.1102230246251565E-16) as #1
        Filter ((#1 >= 0.25) and (#1 < 0.75))
        Project id
        """);
  }

  @Test
  void endsExactlyAtOne() {
    assertThat(plan(ids.split(7, 0.1, 0.2, 0.7).get(2))).contains(" < 1.0)");
  }

  @Test
  void refusesANegativeWeight() {
    assertRefused(
        () -> t.split(7, 1, -1),
        "split: the weights must be finite, none negative and some above 0, but are [1.0, -1.0]. The seed comes first, as in split(42, 0.8, 0.2).");
  }

  @Test
  void refusesNoWeights() {
    assertRefused(
        () -> t.split(7),
        "split: the weights must be finite, none negative and some above 0, but are []. The seed comes first, as in split(42, 0.8, 0.2).");
  }
}
