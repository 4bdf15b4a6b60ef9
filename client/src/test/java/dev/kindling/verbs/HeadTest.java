package dev.kindling.verbs;

import static dev.kindling.Functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.internal.plan.Description;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Step;
import dev.kindling.internal.verbs.RowVerbs;
import dev.kindling.internal.verbs.TableState;
import org.junit.jupiter.api.Test;

class HeadTest extends VerbTest {
  @Test
  void isATopKAfterArrange() {
    assertPlan(
        t.arrange("k").head(10).select("g"),
        """
        Table t
        Project g, k, x, monotonically_increasing_id() as #1
        Sort k, #1
        Limit 10
        Project g, k as #2, #1
        Sort #2, #1
        Project g
        """);
  }

  @Test
  void readsThePartitionsInTurn() {
    assertPlan(
        t.head(3),
        """
        Table t
        Chain
        Limit 3
        """);
  }

  @Test
  void looksInAllPartitionsAtOnceAfterAFilter() {
    assertPlan(
        ids.filter(col("id").gt(5)).head(3),
        """
        Range 10
        Filter (id > 5)
        Sort id
        Limit 3
        Chain
        """);
  }

  @Test
  void doesSoForAFilterInTheSourceToo() {
    assertPlan(
        table("filtered", "k int").head(3),
        """
        Table filtered
        Project k, monotonically_increasing_id() as #1
        Sort #1
        Limit 3
        Chain
        Project k
        """);
  }

  @Test
  void takesTheSameRowsInEveryQueryAfterAShuffle() {
    assertPlan(
        t.select("k").repartition(2).head(3),
        """
        Table t
        Repartition 2 []
        Sort k
        Limit 3
        Sort k
        Project k
        """);
  }

  @Test
  void readsASortedSourceAsCollectDoes() {
    assertPlan(
        table("sorted", "k int").head(3),
        """
        Table sorted
        Chain
        Limit 3
        """);
  }

  @Test
  void takesATableWhoseNamesRepeat() {
    assertPlan(
        twins.head(3),
        """
        Table t
        Chain
        Limit 3
        """);
  }

  @Test
  void isAPlainLimitOnItsWayToTheClient() {
    TableState source =
        TableState.of(
            server, new Step.Range(new Plan.Range(0, 10, 1)), Description.of(ids.schema()));
    assertThat(PlanText.of(RowVerbs.head(source, 3).collected())).isEqualTo("Range 10\nLimit 3\n");
  }

  @Test
  void refusesANegativeCount() {
    assertRefused(() -> t.head(-1), "head: the count must be 0 or more, but is -1.");
  }
}
