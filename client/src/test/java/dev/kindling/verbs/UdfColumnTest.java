package dev.kindling.verbs;

import static dev.kindling.Functions.col;
import static dev.kindling.Functions.ifElse;
import static dev.kindling.Functions.sum;

import dev.kindling.Expr;
import dev.kindling.Udf;
import org.junit.jupiter.api.Test;

class UdfColumnTest extends VerbTest {
  @Test
  void callsOnceForBetween() {
    Expr u = Udf.of("x double", "double", (Double x) -> x).call(col("x"));
    assertPlan(
        t.filter(u.between(0, 1)),
        """
        Table t
        Project g, k, x, udf(x) as #1
        Filter ((#1 >= 0) and (#1 <= 1))
        Project g, k, x
        """);
  }

  @Test
  void callsOnceForTwoResults() {
    Expr u = Udf.of("x double", "double", (Double x) -> x).call(col("x"));
    assertPlan(
        t.select(u.as("a"), u.plus(1).as("b")),
        """
        Table t
        Project udf(x) as #1
        Project #1 as a, (#1 + 1) as b
        """);
  }

  @Test
  void callsOnlyWhereAUseIsReached() {
    Expr u = Udf.of("x double", "double", (Double x) -> x).call(col("x"));
    assertPlan(
        t.select(ifElse(col("k").gt(0), u.times(u), 0).as("a")),
        """
        Table t
        Project k, if((((k > 0) <=> true) or ((k > 0) <=> true)), udf(x), null) as #1
        Project if((k > 0), (#1 * #1), 0) as a
        """);
  }

  @Test
  void keepsTheCallOutOfAnAggregate() {
    Expr u = Udf.of("x double", "double", (Double x) -> x).call(col("x"));
    assertPlan(
        t.summarise(sum(u).as("s")),
        """
        Table t
        Project g, k, x, udf(x) as #1
        Aggregate [] sum(#1) as #2
        Project #2 as s
        """);
  }

  @Test
  void letsSparkRepeatItInAJoin() {
    Expr u = Udf.of("x double", "long", (Double x) -> 1L).call(col("x"));
    assertPlan(
        t.semiJoin(ids, u.gt(0)),
        """
        Table t
        Project g, k, x
        Join SEMI (repeatableUdf(x) > 0)
          Range 10
        """);
  }
}
