package dev.kindling.verbs;

import dev.kindling.Functions;
import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import org.junit.jupiter.api.Test;

class PivotWiderTest extends VerbTest {
  @Test
  void makesAColumnOfEachValue() {
    server.willCollect(Frame.of(Column.ofStrings("g", "a", null)));
    assertPlan(
        t.pivotWider("g", "x", Functions::sum),
        """
        Table t
        Aggregate [k, g] sum(x) as #1
        Project k, g, #1 as #2
        Aggregate [k] first(if((g <=> 'a'), #2, null), true) as #3, first(if((g <=> null), #2, null), true) as #4
        Project k, #3 as a, #4 as NA
        """);
  }

  @Test
  void refusesAValueThatNamesAColumn() {
    server.willCollect(Frame.of(Column.ofStrings("g", "k")));
    assertRefused(
        () -> t.pivotWider("g", "x"),
        "pivotWider: two columns would be named `k`. Give one another name.");
  }

  @Test
  void refusesTooManyColumns() {
    server.willCollect(Frame.of(Column.ofInts("k", new int[2001])));
    assertRefused(
        () -> t.pivotWider("k", "x"),
        "pivotWider: `k` has more than 2000 different values, each of which would be a column.");
  }
}
