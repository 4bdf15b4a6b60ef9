package dev.kindling.it;

import static dev.kindling.Functions.call;
import static dev.kindling.Functions.col;
import static dev.kindling.Functions.collectList;
import static dev.kindling.Functions.countDistinct;
import static dev.kindling.Functions.desc;
import static dev.kindling.Functions.expr;
import static dev.kindling.Functions.ifElse;
import static dev.kindling.Functions.lit;
import static dev.kindling.Functions.map;
import static dev.kindling.Functions.max;
import static dev.kindling.Functions.mean;
import static dev.kindling.Functions.rand;
import static dev.kindling.Functions.rowNumber;
import static dev.kindling.Functions.stddev;
import static dev.kindling.Functions.sum;
import static dev.kindling.Functions.window;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kindling.Expr;
import dev.kindling.QueryException;
import dev.kindling.Table;
import dev.kindling.Udf;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Row;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What the random pipelines of {@link OracleIT} do not reach: other types, sources and spellings.
 */
@Tag("contract")
class OneMeaningIT extends SparkTest {
  private static final String SHUFFLED =
      "select /*+ repartition(3) */ id % 500 id from range(2000)";

  /** In the order 5, 3, 1, 4, 2, 0. */
  private static Table oddFirst() {
    return spark.range(5, -1, -1).mutate("odd", col("id").mod(2)).arrange(desc("odd"));
  }

  @Test
  void aggregatesInTextFollowTheOrder() {
    Table summary =
        oddFirst()
            .summarise(
                expr("any_value(id)"),
                expr("last(if(id > 0, id, null)) ignore nulls"),
                expr("first(id) filter (where odd = 0)"),
                expr("string_agg(id, '-')"),
                expr("listagg(distinct odd)"),
                expr("max_by(id, odd)"),
                expr("min_by(id, odd)"),
                expr("mode(odd)"),
                expr("collect_set(id)"),
                expr("percentile_disc(0.5) within group (order by id)"));
    assertThat(rows(summary)).containsExactly("5 2 4 5-3-1-4-2-0 10 5 4 1 [0, 1, 2, 3, 4, 5] 2.0");
  }

  @Test
  void windowsInTextFollowTheOrder() {
    Table windows =
        oddFirst()
            .select(
                expr("row_number() over (order by odd)"),
                expr("lag(if(id = 3, null, id)) ignore nulls"),
                expr("last(id) over (partition by odd)"),
                expr("nth_value(id, 2)"),
                expr("sum(distinct odd)"),
                call("nth_value", col("id"), 2).over(window().orderBy(col("odd"))));
    assertThat(rows(windows))
        .containsExactly(
            "4 null 1 3 1 2",
            "5 5 1 3 1 2",
            "6 5 1 3 1 2",
            "1 1 0 3 1 2",
            "2 4 0 3 1 2",
            "3 2 0 3 1 2");
  }

  @Test
  void aRangeFrameSpansValues() {
    Expr near = sum(col("id")).over(window().orderBy(col("id").times(1.0)).range(-1, 1));
    assertThat(rows(spark.range(4).mutate("near", near).arrange("id").select("near")))
        .containsExactly("1", "3", "6", "5");
  }

  @Test
  void mapsKeepTheirPlacesInAList() {
    assertThat(rows(oddFirst().head(2).summarise(collectList(map("k", col("id"))))))
        .containsExactly("[{k -> 5}, {k -> 3}]");
  }

  @Test
  void aTableWithAMapCanBeSortedAndSampledAfterAShuffle() {
    Table maps =
        spark.range(3).select(map("k", col("id")).as("m"), lit(1).as("one")).repartition(2);
    assertThat(rows(maps.sample(1, 7).arrange("one").select("m")))
        .containsExactly("{k -> 0}", "{k -> 1}", "{k -> 2}");
  }

  @Test
  void aFloatsNaNComesLastEvenWhenComputed() {
    Table floats = spark.sql("select * from values 'NaN', '1', null, '2' t(s)");
    assertThat(rows(floats.arrange(col("s").cast("float").desc())))
        .containsExactly("2", "1", "NaN", "null");
  }

  @Test
  void countDistinctInMutateTakesAllNaNsAndZerosAsOne() {
    Table values = spark.sql("select double(s) x from values 'NaN', 'NaN', '0', '-0.0' t(s)");
    assertThat(rows(values.select(countDistinct(col("x"))))).containsOnly("2");
  }

  @Test
  void countDistinctInMutateFollowsACollation() {
    assumeTrue(isAtLeast("4"));
    Table words = spark.sql("select s collate utf8_lcase x from values 'a', 'A', 'b' t(s)");
    assertThat(rows(words.select(countDistinct(col("x"))))).containsOnly("2");
  }

  @Test
  void textSeesNoHiddenColumn() {
    assertThat(value(oddFirst().drop("odd").head(1).select(expr("to_json(struct(*))"))))
        .isEqualTo("{\"id\":5}");
  }

  @Test
  void anErrorSuggestsNoHiddenColumn() {
    Table numbered = oddFirst().drop("odd").head(3);
    assertThatThrownBy(() -> numbered.mutate("y", expr("nope + 1")).collect())
        .hasMessageContaining("[`id`]")
        .hasMessageNotContaining("kindling");
  }

  @Test
  void theHeadOfAStatementWithATiedSortIsTheStartOfItsRows() {
    Table sorted = spark.sql("select id from range(0, 30, 1, 3) order by id % 3 desc");
    assumeTrue(
        Servers.MASTER.startsWith("local["),
        "separate executors leave a statement's ties to chance");
    assertThat(rows(sorted.head(5))).isEqualTo(rows(sorted).subList(0, 5));
  }

  @Test
  void aRankWithoutKeysRanksThoseOfTheLastArrange() {
    Table values = spark.sql("select double(s) x from values 'NaN', '2', null, '1', '2' t(s)");
    assertThat(rows(values.arrange("x").select(expr("rank()"), expr("cume_dist() > 0.9"))))
        .containsExactly("1 false", "2 true", "2 true", "null null", "null null");
  }

  @Test
  void aWindowWithNoKeysIsTheWholeTable() {
    assertThat(rows(oddFirst().groupBy("odd").select(sum(col("id")).over(window().partitionBy()))))
        .containsOnly("1 15", "0 15");
  }

  @Test
  void aSortedStatementKeepsItsOrder() {
    Table sorted = spark.sql("select id from range(100) order by id desc");
    assertThat(rows(sorted.sample(1, 7).mutate("i", rowNumber()).head(2)))
        .containsExactly("99 1", "98 2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"select id % 500 id from range(2000)", SHUFFLED})
  void thePartsOfASplitAreDisjointAndComplete(String source) {
    Table all =
        spark.sql(source).groupBy(col("id").mod(7).as("g")).mutate("m", mean(col("id"))).ungroup();
    List<Table> parts = all.split(1, 3, 1);
    assertThat(parts.get(0).count()).isBetween(1400L, 1600L);
    Table again =
        parts.get(0).select("id").unionAll(parts.get(1).filter(col("m").gt(0)).select("id"));
    assertThat(rows(again.count("id").count("n"))).containsExactly("4 500");
  }

  @Test
  void aRandomColumnOfAStoredTableOutlastsAFilterOnItsPartitions() {
    String name = freshName();
    spark.sql(
        "create table "
            + name
            + " using parquet partitioned by (p) as select id, id % 3 p from range(300)");
    try {
      Table random = spark.table(name).mutate("r", rand());
      assertThat(rows(random.filter(col("p").eq(2)))).hasSize(100).isSubsetOf(rows(random));
      assertThat(random.explain()).doesNotContain("Exchange");
    } finally {
      spark.sql("drop table " + name);
    }
  }

  @Test
  void equalRowsAreSampledApart() {
    Table ones = spark.sql(SHUFFLED).select(lit(1).as("one"));
    assertThat(ones.sample(0.5, 3).count()).isBetween(900L, 1100L);
  }

  @Test
  void aSampleAndItsAntiJoinShareNoRow() {
    Table all = spark.range(2000).groupBy(col("id").mod(7).as("g")).mutate("m", mean(col("id")));
    Table train = all.sample(0.8, 1);
    assertThat(rows(all.antiJoin(train, "id")))
        .doesNotContainAnyElementsOf(rows(train))
        .hasSizeBetween(320, 480);
  }

  @Test
  void aSampleOfASampleIsNotBiasedByItsSeed() {
    assertThat(spark.range(10_000).sample(0.5, 1).sample(0.5, 1).count()).isBetween(2350L, 2650L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"rand() | 0.5 | 0.289", "randn(3) | 0 | 1", "uniform(0, 10) | 4.5 | 2.872"})
  void randomNumbersHaveTheirDistribution(String function, double mean, double deviation) {
    Table draws = spark.range(100_000).select(expr(function).as("r"));
    Row found =
        draws.summarise(mean(col("r")).as("m"), stddev(col("r")).as("s")).collect().rows().get(0);
    assertThat(found.getDouble("m")).isCloseTo(mean, within(deviation / 50));
    assertThat(found.getDouble("s")).isCloseTo(deviation, within(deviation / 50));
  }

  @Test
  void randomTextAndArraysJoinToThemselves() {
    Table random =
        spark
            .range(50)
            .select(
                call("uuid").as("u"),
                expr("randstr(8)").as("s"),
                expr("shuffle(array(1, 2, 3))").as("a"));
    List<String> joined = rows(random.innerJoin(random));
    assertThat(joined)
        .hasSize(50)
        .allMatch(
            row ->
                row.matches("[0-9a-f-]{14}4[0-9a-f]{3}-[89ab][0-9a-f-]{16} \\w{8} \\[[123, ]{7}]"));
    assertThat(joined.stream().map(row -> row.substring(46)).distinct()).hasSize(6);
  }

  @Test
  void aRandomUdfAgreesWithItsFilterAndItself() {
    Expr draw = Udf.of("x long", "double", (Long x) -> Math.random()).call(col("id"));
    Frame kept =
        spark.range(200).mutate(draw.as("a"), draw.as("b")).filter(col("a").gt(0.5)).collect();
    assertThat(kept.rows())
        .isNotEmpty()
        .allMatch(row -> row.getDouble("a") > 0.5 && row.get("a").equals(row.get("b")));
  }

  @Test
  void aUdfThatIsUsedTwiceStaysBehindItsCondition() {
    Expr inverse = Udf.of("x long", "long", (Long x) -> 6 / x).call(col("id"));
    assertThat(rows(spark.range(3).select(ifElse(col("id").gt(0), inverse.plus(inverse), -1))))
        .containsExactly("-1", "12", "6");
  }

  @Test
  void aCachedTableIsTheSameAfterUncacheAndLeavesNoView() {
    Table cached = oddFirst().drop("odd").cache();
    Table random = cached.mutate("r", rand());
    List<String> before = rows(random);
    cached.uncache();
    assertThat(rows(random)).isEqualTo(before).first().asString().startsWith("5 ");
    assertThat(rows(spark.sql("show views"))).noneMatch(view -> view.contains("cache"));
  }

  @Test
  void aCacheOfACacheOutlivesBoth() {
    Table first = oddFirst().cache();
    Table second = first.head(2).cache();
    first.uncache();
    second.uncache();
    assertThat(rows(second)).containsExactly("5 1", "3 1");
  }

  @Test
  void aReplacedViewGivesItsNewColumnsOrNamesTheMissingOne() {
    spark.sql("select 1 a, 2 b").createView("changing");
    Table view = spark.sql("select * from changing");
    spark.sql("select 3 b, 4 c, 5 d").createView("changing");
    assertThat(view.collect().columnNames()).containsExactly("b", "c", "d");
    assertThatThrownBy(() -> view.rename("a", "z").collect())
        .isInstanceOf(QueryException.class)
        .hasMessageContainingAll("UNRESOLVED_COLUMN", "`a`");
  }

  @Test
  void showPrintsColumnsThatShareAName() {
    assertThat(Observe.stdout(spark.sql("select 1 a, 2 a")::show))
        .isEqualTo("  a    a\nint  int\n---  ---\n  1    2\n");
  }

  @Test
  void aHeadAfterArrangeIsATopK() {
    Table scan = spark.sql("select id, id % 7 k from range(1000)");
    Stream.of(scan, scan.repartition(2), spark.range(1000).mutate("k", col("id").mod(7)))
        .map(table -> table.arrange(desc("k")).head(10).select("id").explain())
        .forEach(
            plan ->
                assertThat(plan)
                    .contains("TakeOrderedAndProject")
                    .doesNotContain("rangepartitioning", "Window"));
  }

  @Test
  void aPipelineThatNeedsNoOrderHasThePlanOfItsSql() {
    Table verbs =
        spark
            .range(1000)
            .mutate("k", col("id").mod(7))
            .filter(col("id").gt(5))
            .semiJoin(spark.range(500), "id")
            .groupBy("k")
            .mutate("m", max(col("id")));
    Table sql =
        spark.sql(
            "select *, max(id) over (partition by k) m from (select id, id % 7 k from range(1000) where id > 5) semi join range(500) using (id)");
    assertThat(operators(verbs)).isEqualTo(operators(sql)).contains("Window");
  }

  private static List<String> operators(Table table) {
    return table
        .explain()
        .lines()
        .map(line -> line.replaceAll("^\\W*(\\w*).*", "$1"))
        .filter(name -> !name.equals("Project"))
        .toList();
  }

  @Test
  void broadcastOverridesTheServersThreshold() {
    Table large = spark.range(10_000_000);
    assertThat(large.innerJoin(large, "id").explain()).doesNotContain("Broadcast");
    assertThat(large.innerJoin(large.broadcast(), "id").explain()).contains("BroadcastHashJoin");
  }
}
