package dev.kindling.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SetOperationsTest extends VerbTest {
  @Test
  void matchColumnsByName() {
    assertPlan(
        table("t", "a int, b int").setdiff(table("u", "b int, a int")),
        """
        Table t
        Project a, b
        EXCEPT
          Table u
          Project a, b
        """);
  }

  @Test
  void flattenAChainOfUnions() {
    assertPlan(
        ids.unionAll(ids).unionAll(ids).union(ids),
        """
        Range 10
        UNION_ALL
          Range 10
        UNION
          Range 10
          UNION_ALL
            Range 10
        """);
  }

  @Test
  void keepADistinctUnionInsideAnother() {
    assertPlan(
        ids.union(ids).unionAll(ids),
        """
        Range 10
        UNION
          Range 10
        UNION_ALL
          Range 10
        """);
  }

  @Test
  void askOnlyForTheCommonTypes() {
    server.willDescribe("id double");
    assertThat(ids.unionAll(table("u", "id double")).schema()).hasToString("id double");
  }

  @Test
  void refuseTextAgainstNumbers() {
    assertRefused(
        () -> ids.unionAll(table("u", "id string")),
        """
        unionAll: `id` is long on the left and string on the right, and text is not matched with numbers.
          Cast one side first: col("id").cast("string") on the left, or col("id").cast("long") on the right.""");
  }

  @Test
  void refuseThemInsideArrays() {
    assertRefused(
        () -> table("t", "a array<int>").intersect(table("u", "a array<string>")),
        """
        intersect: `a` is array<int> on the left and array<string> on the right, and text is not matched with numbers.
          Cast one side first: col("a").cast("array<string>") on the left, or col("a").cast("array<int>") on the right.""");
  }

  @Test
  void refuseStructsWhoseFieldsAreInAnotherOrder() {
    assertRefused(
        () ->
            table("t", "s struct<lat:int,lon:int>")
                .unionAll(table("u", "s struct<lon:int,lat:int>")),
        """
        unionAll: `s` is struct<lat:int,lon:int> on the left and struct<lon:int,lat:int> on the right, and Spark would pair their fields by position.
          Build one side again with struct(...), giving it the other's fields in the same order.""");
  }

  @Test
  void refuseDecimalsThatWouldBeRounded() {
    assertRefused(
        () -> table("t", "d decimal(38,18)").unionAll(table("u", "d decimal(38,0)")),
        """
        unionAll: `d` is decimal(38,18) on the left and decimal(38,0) on the right, and no decimal holds the digits of both.
          Cast one side first: col("d").cast("decimal(38,0)") on the left, or col("d").cast("decimal(38,18)") on the right.""");
  }

  @Test
  void refuseOtherColumns() {
    assertRefused(
        () -> t.union(ids),
        """
        union: the tables' columns differ.
          left: g, k, x
          right: id""");
  }
}
