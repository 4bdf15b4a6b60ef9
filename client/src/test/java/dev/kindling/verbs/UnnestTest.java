package dev.kindling.verbs;

import org.junit.jupiter.api.Test;

class UnnestTest extends VerbTest {
  @Test
  void putsTheFieldsInTheStructsPlace() {
    assertPlan(
        table("t", "a int, s struct<b:int,c:string>, d int").unnest("s"),
        """
        Table t
        Project a, s['b'] as b, s['c'] as c, d
        """);
  }

  @Test
  void letsAFieldTakeTheStructsName() {
    assertPlan(
        table("t", "s struct<s:int>").unnest("s"),
        """
        Table t
        Project s['s'] as s
        """);
  }

  @Test
  void refusesAFieldThatAColumnHas() {
    assertRefused(
        () -> table("t", "a int, s struct<a:int>").unnest("s"),
        "unnest: two columns would be named `a`. Give one another name.");
  }

  @Test
  void refusesAnArray() {
    assertRefused(
        () -> table("t", "xs array<int>").unnest("xs"),
        "unnest: `xs` is of type array<int>, but only a struct has fields. For a row for each element, use explode.");
  }

  @Test
  void refusesAGroup() {
    assertRefused(
        () -> table("t", "s struct<a:int>").groupBy("s").unnest("s"),
        "unnest: the table is grouped by `s`. Call ungroup() first.");
  }
}
