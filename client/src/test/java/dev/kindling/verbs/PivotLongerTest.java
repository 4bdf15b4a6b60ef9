package dev.kindling.verbs;

import static dev.kindling.Functions.columns;
import static dev.kindling.Functions.everything;
import static dev.kindling.Functions.startsWith;

import org.junit.jupiter.api.Test;

class PivotLongerTest extends VerbTest {
  @Test
  void needsNoPositionWithoutAnOrder() {
    assertPlan(
        t.pivotLonger(columns("k", "x"), "name", "value"),
        """
        Table t
        Project g, k, x, explode(array(named_struct('name', 'k', 'value', k), named_struct('name', 'x', 'value', x))) as #1
        Project g, #1['name'] as name, #1['value'] as value
        """);
  }

  @Test
  void keepsARowsCellsTogether() {
    assertPlan(
        t.arrange("g").pivotLonger(columns("k", "x"), "name", "value"),
        """
        Table t
        Project g, k, x, monotonically_increasing_id() as #1
        Project g, k, x, #1, posexplode(array(named_struct('name', 'k', 'value', k), named_struct('name', 'x', 'value', x))) as #2 and #3
        Project g, #3['name'] as name, #3['value'] as value, #1, #2
        Sort g, #1, #2
        Project g, name, value
        """);
  }

  @Test
  void refusesTextWithNumbers() {
    assertRefused(
        () -> t.pivotLonger(columns("g", "k"), "name", "value"),
        "pivotLonger: one column cannot hold the types [string, int]. Cast them to one type first.");
  }

  @Test
  void refusesDecimalsThatWouldBeRounded() {
    assertRefused(
        () ->
            table("t", "a decimal(38,18), b decimal(38,0)")
                .pivotLonger(everything(), "name", "value"),
        "pivotLonger: one column cannot hold the types [decimal(38,18), decimal(38,0)]. Cast them to one type first.");
  }

  @Test
  void refusesNoColumns() {
    assertRefused(
        () -> t.pivotLonger(startsWith("z"), "name", "value"),
        "pivotLonger: the selector matches no column.");
  }

  @Test
  void refusesANameThatIsTaken() {
    assertRefused(
        () -> t.pivotLonger(columns("k"), "g", "value"),
        "pivotLonger: two columns would be named `g`. Give one another name.");
  }
}
