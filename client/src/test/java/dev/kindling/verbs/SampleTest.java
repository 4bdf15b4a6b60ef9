package dev.kindling.verbs;

import static dev.kindling.Functions.col;
import static dev.kindling.Functions.max;

import org.junit.jupiter.api.Test;

class SampleTest extends VerbTest {
  @Test
  void hashesARangesNumbers() {
    assertPlan(
        ids.sample(0.5, 7),
        """
        Range 10
        Project id, (shiftrightunsigned(xxhash64(7::long, 0, 0, id), 11) * 1.1102230246251565E-16) as #1
        Filter (#1 < 0.5)
        Project id
        """);
  }

  @Test
  void hashesThePlaceInAScan() {
    assertPlan(
        t.sample(0.5, 7),
        """
        Table t
        Project g, k, x, monotonically_increasing_id() as #1
        Project g, k, x, (shiftrightunsigned(xxhash64(7::long, 0, 0, #1), 11) * 1.1102230246251565E-16) as #2
        Filter (#2 < 0.5)
        Project g, k, x
        """);
  }

  @Test
  void notesThePlaceBeforeAWindow() {
    assertPlan(
        t.groupBy("g").mutate("m", max(col("k"))).sample(0.5, 7),
        """
        Table t
        Project g, k, x, monotonically_increasing_id() as #1
        Project g, k, x, max(k) over [g] as m, (shiftrightunsigned(xxhash64(7::long, 0, 0, #1), 11) * 1.1102230246251565E-16) as #2
        Filter (#2 < 0.5)
        Project g, k, x, m
        """);
  }

  @Test
  void numbersEqualRowsAfterAShuffle() {
    assertPlan(
        table("shuffled", "k int, x double").sample(0.5, 7),
        """
        Table shuffled
        Project k, x, xxhash64(0, isnull(k), k, isnull(x), x::float) as #1
        Project k, x, #1, row_number() over [#1 by k, x] as #2
        Project k, x, (shiftrightunsigned(xxhash64(7::long, 0, 0, isnull(#1), #1, isnull(#2), #2), 11) * 1.1102230246251565E-16) as #3
        Filter (#3 < 0.5)
        Project k, x
        """);
  }

  @Test
  void keepsTheOrderOfASortedSource() {
    assertPlan(
        table("sorted", "k int").sample(0.5, 7),
        """
        Table sorted
        Project k, monotonically_increasing_id() as #1, xxhash64(0, isnull(k), k) as #2
        Project k, #1, #2, row_number() over [#2 by #1] as #3
        Project k, #1, #2, #3, (shiftrightunsigned(xxhash64(7::long, 0, 0, isnull(#2), #2, isnull(#3), #3), 11) * 1.1102230246251565E-16) as #4
        Filter (#4 < 0.5)
        Sort #1
        Project k
        """);
  }

  @Test
  void drawsAfreshForASampleOfASample() {
    assertPlan(
        ids.sample(0.5, 7).sample(0.5, 7),
        """
        Range 10
        Project id, (shiftrightunsigned(xxhash64(7::long, 0, 0, id), 11) * 1.1102230246251565E-16) as #1
        Filter (#1 < 0.5)
        Project id, (shiftrightunsigned(xxhash64(7::long, 1, 0, id), 11) * 1.1102230246251565E-16) as #2
        Filter (#2 < 0.5)
        Project id
        """);
  }

  @Test
  void refusesAFractionAboveOne() {
    assertRefused(
        () -> t.sample(5, 7),
        "sample: the fraction 5.0 is not between 0 and 1. For a number of rows, use sampleRows.");
  }
}
