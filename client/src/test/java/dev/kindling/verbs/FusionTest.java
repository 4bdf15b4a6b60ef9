package dev.kindling.verbs;

import static dev.kindling.Functions.abs;
import static dev.kindling.Functions.array;
import static dev.kindling.Functions.col;
import static dev.kindling.Functions.expr;
import static dev.kindling.Functions.lit;
import static dev.kindling.Functions.transform;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.OfflineTables;
import dev.kindling.Table;
import dev.kindling.internal.plan.ServerFeatures;
import dev.kindling.internal.wire.PlanWriter;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FusionTest extends VerbTest {
  @Test
  void writesAValueIntoItsOnlyReader() {
    assertPlan(
        ids.mutate("id", col("id").plus(1)).mutate("id", abs(col("id"))).rename("id", "x"),
        """
        Range 10
        Project abs((id + 1)) as x
        """);
  }

  @Test
  void writesTextIntoText() {
    assertPlan(
        ids.mutate("id", expr("id + 1")).mutate("id", expr("2 * id")),
        """
        Range 10
        Project {2 * {id + 1}} as id
        """);
  }

  @Test
  void computesAValueThatIsReadTwiceOnce() {
    assertPlan(
        ids.mutate("id", col("id").plus(1)).mutate("id", col("id").times(col("id"))),
        """
        Range 10
        Project (id + 1) as #1
        Project (#1 * #1) as id
        """);
  }

  @Test
  void sharesLayersAmongIndependentChains() {
    assertPlan(
        ids.mutate(col("id").plus(1).as("a"))
            .mutate(col("a").plus(1).as("b"))
            .mutate(col("id").plus(2).as("c"))
            .mutate(col("c").plus(2).as("d")),
        """
        Range 10
        Project id, (id + 1) as a, (id + 2) as c
        Project id, a, (a + 1) as b, c, (c + 2) as d
        """);
  }

  @Test
  void keepsAValueOutOfALambda() {
    assertPlan(
        ids.mutate("id", col("id").plus(1))
            .select(transform(array(1, 2), e -> e.plus(col("id"))).as("a")),
        """
        Range 10
        Project (id + 1) as #1
        Project transform(array(1, 2), _v2 -> (_v2 + #1)) as a
        """);
  }

  @Test
  void keepsAConstantAColumn() {
    assertPlan(
        ids.mutate("c", lit(2)).select(col("id").times(col("c")).as("a")),
        """
        Range 10
        Project id, 2 as c
        Project (id * c) as a
        """);
  }

  @Test
  void takesManyLinksOfAChainOfArithmeticInOneLayer() {
    Table table = ids.rename("id", "c0");
    for (int i = 1; i <= 250; i++) {
      table = table.mutate("c" + i, col("c" + (i - 1)).plus(i));
    }
    assertThat(plan(table).lines().filter(line -> line.startsWith("Project"))).hasSizeLessThan(25);
  }

  @Test
  void makesOneStepOfManyNewColumns() {
    Table table = ids;
    for (int i = 0; i < 2000; i++) {
      table = table.mutate("c" + i, col("id").plus(i));
    }
    assertThat(plan(table)).hasLineCount(2);
  }

  @Test
  void cutsALongChainIntoFewSteps() {
    Table table = ids;
    for (int i = 0; i < 2000; i++) {
      table = table.mutate("id", col("id").plus(1));
    }
    assertThat(plan(table).lines().count()).isBetween(40L, 60L);
  }

  @Test
  void writesAThousandUnionsWithoutAskingTheServer() {
    Table table = ids;
    for (int i = 0; i < 1000; i++) {
      table = t.select(lit(1L).as("id")).unionAll(table);
    }
    assertThat(
            new PlanWriter(ServerFeatures.of("4.2.0"))
                .plan(OfflineTables.planOf(table))
                .getSerializedSize())
        .isBetween(10_000, 200_000);
  }

  @Test
  void refusesAChainThatSparkCannotRead() {
    Table table =
        Stream.iterate(ids, step -> step.repartition(1)).skip(505).findFirst().orElseThrow();
    assertRefused(
        () -> new PlanWriter(ServerFeatures.of("4.2.0")).plan(OfflineTables.planOf(table)),
        """
        The query is too deep: Spark takes 505 steps in a chain. Adjoining mutates, filters and unions share a step, unless one uses a result twice.
          Call cache() on a step, or write it to a table, and go on from that.""");
  }

  @Test
  void refusesATableThatDoublesItself() {
    assertRefused(
        () ->
            Stream.iterate(ids, table -> table.unionAll(table)).skip(40).findFirst().orElseThrow(),
        """
        The query is too large: it may have 100000 verbs, where a table that is used twice counts twice.
          Call cache() on a step, or write it to a table, and go on from that.""");
  }

  @Test
  void refusesADeepExpression() {
    assertRefused(
        () -> Stream.iterate(col("id"), x -> x.plus(1)).skip(200).findFirst().orElseThrow(),
        """
        The expression is too deep: it may nest 180 levels and have 1000000 parts.
          Use isIn for a long list of values, or compute a part of it in an earlier mutate.""");
  }
}
