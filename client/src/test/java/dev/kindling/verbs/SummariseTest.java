package dev.kindling.verbs;

import static dev.kindling.Functions.call;
import static dev.kindling.Functions.col;
import static dev.kindling.Functions.collectList;
import static dev.kindling.Functions.count;
import static dev.kindling.Functions.countDistinct;
import static dev.kindling.Functions.desc;
import static dev.kindling.Functions.first;
import static dev.kindling.Functions.lag;
import static dev.kindling.Functions.max;
import static dev.kindling.Functions.mean;
import static dev.kindling.Functions.min;
import static dev.kindling.Functions.n;
import static dev.kindling.Functions.rand;
import static dev.kindling.Functions.sum;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SummariseTest extends VerbTest {
  @Test
  void sortsByTheKeys() {
    assertPlan(
        t.groupBy("g", "k").summarise(mean(col("x")).as("m")),
        """
        Table t
        Aggregate [g, k] mean(x) as #1
        Project g, k, #1 as m
        Sort g, k
        """);
  }

  @Test
  void dropsTheLastGroup() {
    assertThat(t.groupBy("g", "k").summarise(n()).groups()).containsExactly("g");
  }

  @Test
  void namesACountOfDistinctValuesApart() {
    assertThat(t.summarise(count(col("g")), countDistinct(col("g"))).columnNames())
        .containsExactly("count(g)", "count(DISTINCT g)");
  }

  @Test
  void computesAnAggregateOnce() {
    assertPlan(
        t.summarise(sum(col("x")).as("s"), sum(col("x")).div(n()).as("m")),
        """
        Table t
        Aggregate [] sum(x) as #1, count(1) as #2
        Project #1 as s, (#1 / #2) as m
        """);
  }

  @Test
  void computesAnEarlierResultOnce() {
    assertPlan(
        t.groupBy("k").summarise(rand(1).as("u"), col("u").as("v")),
        """
        Table t
        Aggregate [k]
        Project k, (shiftrightunsigned(xxhash64(1::long, 1, 0, k), 11) * 1.1102230246251565E-16) as #1
        Project k, #1 as u, #1 as v
        Sort k
        """);
  }

  @Test
  void givesAnEarlierResultToAnAggregateAsAWindow() {
    assertPlan(
        t.summarise(mean(col("x")).as("m"), max(col("x").minus(col("m"))).as("far")),
        """
        Table t
        Project g, k, x, mean(x) over [] as #1
        Aggregate [] mean(x) as #2, max((x - #1)) as #3
        Project #2 as m, #3 as far
        """);
  }

  @Test
  void findsTheFirstRowByItsPlace() {
    assertPlan(
        t.summarise(first(col("x")).as("a")),
        """
        Table t
        Project g, k, x, monotonically_increasing_id() as #1
        Aggregate [] min_by(x, #1) as #2
        Project #2 as a
        """);
  }

  @Test
  void sortsAListByTheTablesOrder() {
    assertPlan(
        ids.arrange(desc("id")).summarise(collectList(col("id")).as("l")),
        """
        Range 10
        Project id, row_number() over [by id desc, id] as #1
        Aggregate [] collect_list(if(isnotnull(id), named_struct('key', #1, 'value', id), null)) as #2
        Project array_sort(#2, _left _right -> when((_left['key'] < _right['key']), -1, (_left['key'] > _right['key']), 1, 0))['value'] as l
        """);
  }

  @Test
  void leavesAnUnknownAggregateToTheServer() {
    assertPlan(
        t.summarise(call("my_udaf", col("x")).div(n()).as("a")),
        """
        Table t
        Aggregate [] my_udaf(x) as #1, count(1) as #2
        Project (#1 / #2) as a
        """);
  }

  @Test
  void refusesTwoResultsOfOneName() {
    assertRefused(
        () -> t.summarise(max(col("k")).as("a"), min(col("k")).as("a")),
        "summarise: two columns would be named `a`. Give one another name with as().");
  }

  @Test
  void refusesTheNameOfAKey() {
    assertRefused(
        () -> t.groupBy("k").summarise(max(col("x")).as("k")),
        "summarise: two columns would be named `k`. Give one another name.");
  }

  @Test
  void refusesAValueForEachRow() {
    assertRefused(
        () -> t.summarise(col("x").plus(n())),
        "summarise: x gives a value for each row. Put it in an aggregate, or use mutate.");
  }

  @Test
  void refusesAWindowFunction() {
    assertRefused(
        () -> t.summarise(lag(col("x"))),
        "summarise: lag(x) gives a value for each row. Put it in an aggregate, or use mutate.");
  }

  @Test
  void refusesToSummariseAResultAgain() {
    assertRefused(
        () -> t.summarise(sum(col("x")).as("x"), mean(col("x"))),
        "summarise: `x` is already one value for each group, so it cannot be summarised again. Give the first result another name, or compute it in an earlier mutate.");
  }
}
