package dev.kindling.verbs;

import static dev.kindling.Functions.col;
import static dev.kindling.Functions.left;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.Table;
import java.util.List;
import org.junit.jupiter.api.Test;

class ApplyTest extends VerbTest {
  @Test
  void takesItsColumnsByName() {
    assertPlan(
        t.apply("n long", rows -> rows),
        """
        Table t
        Project g, k, x
        Run Apply
        """);
  }

  @Test
  void packsGroups() {
    assertPlan(
        t.groupBy("g").apply("n long", rows -> rows),
        """
        Table t
        Project g, k, x
        Run Pack
        Repartition 16 [address]
        Sort each partition bucket, place
        Run Apply
        """);
  }

  @Test
  void sortsTheGroupsOfAnArrangedTable() {
    assertPlan(
        t.arrange("k").groupBy("g").apply("n long", rows -> rows),
        """
        Table t
        Project g, k, x, monotonically_increasing_id() as #1
        Repartition 16 [g, true]
        Sort each partition g, k, #1
        Project g, k, x
        Run Apply
        """);
  }

  @Test
  void doesNotPackRowsWhoseOrderAShuffleLeftOpen() {
    assertPlan(
        t.repartition(3).groupBy("g").apply("n long", rows -> rows),
        """
        Table t
        Repartition 3 []
        Repartition 3 [g, true]
        Sort each partition g
        Project g, k, x
        Run Apply
        """);
  }

  @Test
  void obeysARepartitionByKeysThatKeepGroupsWhole() {
    Table spread = t.repartition(2000, "g").filter(col("x").gt(0));
    assertThat(plan(spread.groupBy("g", "k").apply("g string, k int", rows -> rows)))
        .contains("Repartition 2000 [g, true]");
    assertThat(plan(spread.groupBy("k").apply("k int", rows -> rows)))
        .contains("Repartition 2000 [k, true]");
  }

  @Test
  void aShuffleKeepsASortFromRunningTheFunctionAgain() {
    Table results = t.groupBy("g").apply("g string, n long", rows -> rows).arrange("n");
    assertThat(plan(results)).containsPattern("Run Apply\\nRepartition \\[n, .*]\\nSort n");
    assertThat(plan(results.head(3))).contains("Run Apply\nSort n");
  }

  @Test
  void cogroupPacksTwoScans() {
    server.willDescribe("g string, left struct<g: string>, right struct<g: string>");
    assertThat(plan(t.groupBy("g").cogroup(t.groupBy("g"), "g string", (a, b, part) -> a)))
        .contains("Run Pack");
  }

  @Test
  void tryApplyAddsAnErrorColumn() {
    assertThat(t.groupBy("g").tryApply("g string, n long", rows -> rows).schema())
        .hasToString("g string, n long, error string");
  }

  @Test
  void tryApplyRefusesAResultThatHasAnErrorColumnOfItsOwn() {
    assertRefused(
        () -> t.tryApply("Error double", rows -> rows),
        """
        tryApply: the result has a column `Error`, but tryApply adds the column `error` by itself.
          Leave it out of `columns`, or give yours another name.""");
  }

  @Test
  void tryApplyRefusesColumnsWithNoPlaceForAKey() {
    assertRefused(
        () -> t.groupBy("g", "k").tryApply("g string", rows -> rows),
        """
        tryApply: `columns` has no place for the key k.
          Grouped results carry their keys. Declare "k int, g string".""");
  }

  @Test
  void applyColumnsKeepsTheGroupsAndReplacesAColumnInItsPlace() {
    Table added = t.groupBy("g").applyColumns("y long, k string", rows -> rows);
    assertThat(added.schema()).hasToString("g string, k string, x double, y long");
    assertThat(added.groups()).containsExactly("g");
  }

  @Test
  void applyColumnsCarriesNoOrderThatNobodyNeeds() {
    assertPlan(
        t.applyColumns("y long", rows -> rows),
        """
        Table t
        Project g, k, x
        Run AddColumns
        """);
  }

  @Test
  void applyColumnsSortsAnArrangedTableOnlyOnce() {
    assertPlan(
        t.arrange("k").applyColumns("y long", rows -> rows).applyColumns("z long", rows -> rows),
        """
        Table t
        Project g, k, x, monotonically_increasing_id() as #1
        Sort k, #1
        Project g, k, x
        Run AddColumns
        Run AddColumns
        """);
  }

  @Test
  void applyColumnsRefusesToReplaceAKey() {
    assertRefused(
        () -> t.groupBy("g").applyColumns("g string, y long", rows -> rows),
        "applyColumns: `columns` declares the key `g`. The result keeps all columns of the table, so declare only the new ones.");
  }

  @Test
  void applyColumnsRefusesANameThatDiffersOnlyInCase() {
    assertRefused(
        () -> t.applyColumns("X long", rows -> rows),
        "applyColumns: Spark cannot tell the columns `x` and `X` apart. Give one another name.");
  }

  record Flight(double depDelay) {}

  record Fit(double meanDelay, String tailNum) {}

  @Test
  void applyRecordsPutsTheKeysFirstUnderTheirOwnNames() {
    Table flights = table("t", "day int, tail_num string, dep_delay int, notes variant");
    assertThat(
            flights
                .groupBy("tail_num", "day")
                .applyRecords(Flight.class, Fit.class, rows -> List.of())
                .schema())
        .hasToString("tail_num string, day int, meanDelay double");
  }

  @Test
  void applyRecordsRefusesAComponentThatNoColumnFills() {
    assertRefused(
        () -> table("t", "dep_dely int").applyRecords(Flight.class, Fit.class, rows -> List.of()),
        """
        applyRecords: no column fills Flight.depDelay: there is no column `depDelay`. Did you mean `dep_dely`?
          columns: dep_dely""");
  }

  @Test
  void applyRecordsRefusesAColumnOfAnotherKindBeforeAnyJob() {
    assertRefused(
        () ->
            table("t", "dep_delay string").applyRecords(Flight.class, Fit.class, rows -> List.of()),
        "applyRecords: `dep_delay` holds string, which does not fit a component of type Double. Change the component's type, or cast the column.");
  }

  @Test
  void refusesColumnsThatDifferOnlyInCase() {
    assertRefused(
        () -> t.apply("a int, A int", rows -> rows),
        "apply: Spark cannot tell the columns `a` and `A` apart. Give one another name.");
  }

  @Test
  void refusesAVariant() {
    assertRefused(
        () -> table("t", "v variant").apply("n long", rows -> rows),
        "apply: column `v` of the table is of type variant, which a function cannot take or give. Cast it, or drop it.");
  }

  @Test
  void cogroupRefusesATableWithoutGroups() {
    assertRefused(
        () -> t.groupBy("g").cogroup(t, "n long", (key, left, right) -> left),
        """
        cogroup: both tables must be grouped, by as many keys.
          left: g
          right: (none)""");
  }
}
