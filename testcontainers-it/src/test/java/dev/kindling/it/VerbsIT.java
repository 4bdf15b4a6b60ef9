package dev.kindling.it;

import static dev.kindling.Functions.abs;
import static dev.kindling.Functions.col;
import static dev.kindling.Functions.columns;
import static dev.kindling.Functions.desc;
import static dev.kindling.Functions.expr;
import static dev.kindling.Functions.lag;
import static dev.kindling.Functions.lit;
import static dev.kindling.Functions.max;
import static dev.kindling.Functions.mean;
import static dev.kindling.Functions.rowNumber;
import static dev.kindling.Functions.sum;
import static dev.kindling.Functions.upper;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.Expr;
import dev.kindling.QueryException;
import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the verbs do beyond dplyr's answers: their errors, limits and meanings on every version. */
class VerbsIT extends SparkTest {
  private static Table people() {
    return spark.sql(
        "select * from values ('Ann', 31, 'x'), ('Bob', null, 'y'), ('Cy', 25, 'x') t(name, age, team)");
  }

  @Test
  void anUnknownColumnNamesTheVerbTheNearMatchesAndAllColumns() {
    Table people = people();
    Map<String, Runnable> verbs =
        Map.of(
            "select", () -> people.select("nmae"),
            "mutate", () -> people.mutate("x", upper(col("nmae"))),
            "filter", () -> people.filter(col("nmae").isNull()),
            "arrange", () -> people.arrange(desc("nmae")),
            "groupBy", () -> people.groupBy("nmae"),
            "summarise", () -> people.summarise(max(col("nmae"))),
            "rename", () -> people.rename("nmae", "x"),
            "drop", () -> people.drop("nmae"),
            "leftJoin", () -> people.leftJoin(people, "nmae"),
            "explode", () -> people.explode("nmae"));
    verbs.forEach(
        (verb, call) ->
            assertThatThrownBy(call::run)
                .isInstanceOf(QueryException.class)
                .hasMessage(
                    verb
                        + ": there is no column `nmae`. Did you mean `name`?\n  columns: name, age, team"));
  }

  @Test
  void whatWouldLoseOrMixDataIsRefused() {
    Table people = people();
    assertThatThrownBy(() -> people.mutate("Age", lit(1)))
        .hasMessageContaining("cannot tell the columns `age` and `Age` apart");
    assertThatThrownBy(() -> people.rename("age", "name"))
        .hasMessageContaining("two columns would be named `name`");
    assertThatThrownBy(() -> people.replaceNulls("age", 0.5))
        .hasMessage("replaceNulls: column `age`: 0.5 does not fit int");
    assertThatThrownBy(() -> people.unionAll(people.drop("age")))
        .hasMessageContaining("the tables' columns differ");
    assertThatThrownBy(() -> people.pivotLonger(columns("age", "team"), "k", "v"))
        .hasMessageContaining("cannot hold the types [int, string]");
    assertThatThrownBy(
            () -> people.mutate("one", lit(1)).drop("name").pivotWider("one", "age").collect())
        .hasMessageContaining("several rows belong in one cell");
    assertThatThrownBy(() -> people.summarise(sum(col("age")).as("age"), mean(col("age"))))
        .hasMessageContaining("already one value for each group");
    assertThatThrownBy(() -> people.innerJoin(people, col("age").gt(1)))
        .hasMessageContaining("both tables have a column `age`");
    assertThatThrownBy(() -> people.summarise(lag(col("age"))))
        .hasMessageContaining("gives a value for each row");
  }

  private static Table repeated(Table start, int times, UnaryOperator<Table> verb) {
    return Stream.iterate(start, verb).skip(times).findFirst().orElseThrow();
  }

  @Test
  @Tag("soak")
  void twoThousandMutatesRun() {
    Table table = repeated(numbers(3), 2000, t -> t.mutate("id", abs(col("id")).plus(1)));
    assertThat(rows(table.filter(col("id").gt(2000)))).containsExactly("2001", "2002");
  }

  @Test
  void mutatesAndFiltersInTurnRun() {
    Table table =
        repeated(numbers(3), 100, t -> t.mutate("id", col("id").plus(1)).filter(col("id").gt(1)));
    assertThat(rows(table)).containsExactly("101", "102");
  }

  @Test
  void aThousandUnionsRunInOrder() {
    Table table = spark.copyTo(Frame.row("i", 0));
    for (int i = 1; i <= 1000; i++) {
      table = table.unionAll(spark.copyTo(Frame.row("i", i)));
    }
    assertThat(table.collect().column("i").values())
        .isEqualTo(IntStream.rangeClosed(0, 1000).boxed().toList());
  }

  @Test
  void theLongestChainThatIsNotRefusedRuns() {
    Table longest = repeated(spark.range(3), 497, t -> t.repartition(1));
    assertThat(rows(longest)).containsExactlyInAnyOrder("0", "1", "2");
    assertThatThrownBy(() -> longest.repartition(1).collect()).hasMessageContaining("too deep");
  }

  @Test
  void anExpressionThatIsTooDeepForTheServerGetsAdvice() {
    IntFunction<Table> nested =
        depth ->
            numbers(1)
                .select(
                    Stream.iterate(col("id"), x -> x.plus(1))
                        .skip(depth)
                        .findFirst()
                        .orElseThrow()
                        .as("x"));
    assertThat(value(nested.apply(40))).isEqualTo(40L);
    assertThatThrownBy(() -> nested.apply(175).collect())
        .hasMessageContaining("too deep for the server");
  }

  @Test
  void aThousandConditionsRun() {
    assertThat(
            numbers(5)
                .filter(
                    IntStream.range(3, 1003).mapToObj(i -> col("id").ne(i)).toArray(Expr[]::new))
                .count())
        .isEqualTo(3);
  }

  @Test
  void tryCastGivesNullWhetherOrNotAnsiIsOn() {
    try (Spark strict = Servers.connection().connect()) {
      strict.conf().set("spark.sql.ansi.enabled", true);
      Table texts = strict.sql("select * from values '1', 'x', '3000000000' t(s)");
      assertThat(rows(texts.select(col("s").tryCast("int")))).containsExactly("1", "null", "null");
      assertThatThrownBy(() -> texts.select(col("s").cast("int")).collect())
          .hasMessageContaining("CAST_INVALID_INPUT");
    }
  }

  @Test
  void parametersAreLiterals() {
    String sly = "'; drop table x; -- ${env:HOME} :b ?";
    assertThat(
            rows(
                spark.sql(
                    "select :a, :b, :c, :d",
                    Map.of(
                        "a",
                        sly,
                        "b",
                        LocalDate.of(2020, 1, 2),
                        "c",
                        new BigDecimal("1.50"),
                        "d",
                        List.of(1, 2)))))
        .containsExactly(sly + " 2020-01-02 1.50 [1, 2]");
    assertThat(rows(spark.sql("select ?, ?, ?", sly, null, 2L))).containsExactly(sly + " null 2");
    assertThatThrownBy(() -> spark.sql("select ?", new Object()))
        .hasMessage("sql: Spark has no type for a java.lang.Object");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "insert into %s values (?)",
        "with one as (select ? x)\nINSERT into %s select * from one",
        "/* select */ insert into %s select ?",
        "from (select ? x) insert into %s select x"
      })
  void aCommandRunsWhenItIsCalledAndOnlyThen(String insert) {
    String name = freshName();
    spark.sql("create table " + name + " (x int) using parquet");
    try {
      Table inserted = spark.sql(insert.formatted(name), 1);
      assertThat(spark.table(name).count()).isOne();
      inserted.collect();
      inserted.schema();
      inserted.count();
      assertThat(spark.table(name).count()).isOne();
    } finally {
      spark.sql("drop table " + name);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"select nope", "-- a comment\nselect nope"})
  void aQuerysMistakeIsFoundWhenItIsGiven(String query) {
    assertThatThrownBy(() -> spark.sql(query))
        .isInstanceOf(QueryException.class)
        .hasMessageContaining("UNRESOLVED_COLUMN");
  }

  @Test
  void rowsWithoutAnOrderAreNumberedAsTheyLie() {
    assertThat(
            rows(
                people()
                    .groupBy("team")
                    .mutate(rowNumber().as("i"), lag(col("name")).as("before"))))
        .containsExactly("Ann 31 x 1 null", "Bob null y 1 null", "Cy 25 x 2 Ann");
  }

  @Test
  void aCachedTableKeepsItsOrderAndGroups() {
    Table kept = people().arrange(desc("name")).groupBy("team").cache();
    assertThat(rows(kept.select("name").arrange("team").mutate("i", rowNumber())))
        .containsExactly("x Cy 1", "x Ann 2", "y Bob 1");
    assertThat(spark.catalog().tables()).noneMatch(name -> name.contains("cache"));
    kept.uncache();
  }

  @Test
  void samplesOfRowsHaveTheirSize() {
    Table numbers = spark.range(100).mutate("k", col("id").mod(2));
    assertThat(rows(numbers.sampleRows(5, 1)))
        .hasSize(5)
        .isEqualTo(rows(numbers.sampleRows(5, 1)))
        .isNotEqualTo(rows(numbers.sampleRows(5, 2)));
    assertThat(rows(numbers.groupBy("k").sampleRows(3, 1).count("k")))
        .containsExactly("0 3", "1 3");
  }

  @Test
  void viewsSqlTextAndExplainWork() {
    people().arrange(desc("age")).createView("odd view");
    assertThat(
            rows(
                spark
                    .table("odd view")
                    .mutate(expr("age + 1 as next"), expr("next * 2").as("twice"))
                    .select("next", "twice")))
        .containsExactly("32 64", "26 52", "null null");
    assertThat(spark.range(3).filter(col("id").gt(1)).explain()).contains("Filter", "Range");
    assertThat(
            rows(
                spark
                    .sql("select 1 a, 2 a, 3 b")
                    .rename(
                        new UnaryOperator<>() {
                          private int next;

                          @Override
                          public String apply(String name) {
                            return name + next++;
                          }
                        })
                    .select("a1")))
        .containsExactly("2");
  }

  @Test
  void showAndSummaryPrintTables() {
    assertThat(Observe.stdout(() -> people().show(2)))
        .isEqualTo(
            """
        name     age  team
        string   int  string
        ------  ----  ------
        Ann       31  x
        Bob     null  y
        ... more rows
        """);
    assertThat(people().select("name", "age").summary())
        .hasToString(
            """
        column  type    count  nulls    mean        sd  min     max
        string  string   long   long  double    double  string  string
        ------  ------  -----  -----  ------  --------  ------  ------
        name    string      3      0    null      null  Ann     Cy
        age     int         2      1    28.0  4.242641  25      31""");
  }

  @Test
  void eachColumnOfALongChainHasItsOwnValue() {
    Table table = spark.range(1).select(col("id").plus(1000.5).as("m0"));
    List<Object> balances = new ArrayList<>(List.of(1000.5));
    for (int month = 1; month <= 24; month++) {
      Expr before = col("m" + (month - 1));
      table = table.mutate("m" + month, before.times(1.01).minus(before.div(month + 50)));
      double balance = (double) balances.get(month - 1);
      balances.add(balance * 1.01 - balance / (month + 50));
    }
    assertThat(table.collect().rows().get(0).values()).isEqualTo(balances);
    assertThat(table.select("m24", "m9").collect().rows().get(0).values())
        .containsExactly(balances.get(24), balances.get(9));
  }
}
