package dev.kindling.verbs;

import org.junit.jupiter.api.Test;

class ExplodeTest extends VerbTest {
  @Test
  void keepsTheColumnsPlace() {
    assertPlan(
        table("t", "xs array<int>, k int").explodeOuter("xs"),
        """
        Table t
        Project xs, k, explode_outer(xs) as #1
        Project #1 as xs, k
        """);
  }

  @Test
  void givesAMapTwoColumns() {
    assertPlan(
        table("t", "m map<int,int>").explode("m"),
        """
        Table t
        Project m, explode(m) as #1 and #2
        Project #1 as m_key, #2 as m_value
        """);
  }

  @Test
  void keepsARowsElementsTogether() {
    assertPlan(
        table("t", "xs array<int>, k int").arrange("k").explode("xs"),
        """
        Table t
        Project xs, k, monotonically_increasing_id() as #1
        Project xs, k, #1, posexplode(xs) as #2 and #3
        Project #3 as xs, k, #1, #2
        Sort k, #1, #2
        Project xs, k
        """);
  }

  @Test
  void refusesAStruct() {
    assertRefused(
        () -> table("t", "s struct<a:int>").explode("s"),
        "explode: `s` is of type struct<a:int>, but only an array or a map has elements. For a struct's fields, use unnest.");
  }

  @Test
  void refusesANameThatIsTaken() {
    assertRefused(
        () -> table("t", "m map<int,int>, m_key int").explode("m"),
        "explode: two columns would be named `m_key`. Give one another name.");
  }
}
