package dev.kindling.benchmarks;

import static dev.kindling.Functions.col;
import static dev.kindling.Functions.desc;
import static dev.kindling.Functions.max;
import static dev.kindling.Functions.sum;

import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.frame.Frame;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.ServerFeatures;
import dev.kindling.internal.wire.PlanWriter;
import dev.kindling.local.LocalSpark;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * What a table's one order costs. It runs verbs beside the SQL that a careful person would write
 * for the same answer, and times the client's own work on long loops of verbs.
 */
public final class VerbCosts {
  private static final int WARM_UPS = 3;
  private static final int RUNS = 9;
  private static final String ROWS =
      "select id, id % 1000 k, hash(id) x from range(0, 10000000, 1, 4)";
  private static final String KEYS = "select id k, id * 2 w from range(1000)";

  private final Spark spark;

  private VerbCosts(Spark spark) {
    this.spark = spark;
  }

  public static void main(String[] args) {
    try (LocalSpark server =
            LocalSpark.builder()
                .master("local[2]")
                .memory("4g")
                .conf("spark.sql.shuffle.partitions", "4")
                .start();
        Spark spark = server.connect()) {
      new VerbCosts(spark).report();
    }
  }

  private void report() {
    Table rows = spark.sql(ROWS);
    Table keys = spark.sql(KEYS);
    System.out.println("| Work | SQL, s | Verbs, s | Verbs / SQL |\n|---|--:|--:|--:|");
    race(
        "Filter, mutate, join and summarise",
        "select sum(y + w) s from (select k, x / 2 y from ("
            + ROWS
            + ") where x > 0) join ("
            + KEYS
            + ") using (k)",
        () ->
            rows.filter(col("x").gt(0))
                .mutate("y", col("x").div(2))
                .innerJoin(keys, "k")
                .summarise(sum(col("y").plus(col("w"))).as("s")));
    race(
        "An aggregate in a grouped mutate, on a fifth of the rows",
        "select sum(m) s from (select max(x) over (partition by k) m from ("
            + ROWS
            + ") where k < 200)",
        () ->
            rows.filter(col("k").lt(200))
                .groupBy("k")
                .mutate("m", max(col("x")))
                .ungroup()
                .summarise(sum(col("m")).as("s")));
    race(
        "`arrange` and `head(10)`",
        ROWS + " order by x desc limit 10",
        () -> rows.arrange(desc("x")).head(10));

    System.out.println(
        "\n| Verbs in a loop | 250, ms | 500, ms | 1,000, ms | 2,000, ms |\n|---|--:|--:|--:|--:|");
    loop("`mutate` of one column", (table, i) -> table.mutate("id", col("id").plus(i)));
    loop("`mutate` of a new column", (table, i) -> table.mutate("c" + i, col("id").plus(i)));
    loop("`unionAll`", (table, i) -> table.unionAll(spark.range(i, i + 1, 1)));
  }

  /** The two take turns, and must give the same answer. */
  private void race(String work, String sql, Supplier<Table> verbs) {
    Table statement = spark.sql(sql);
    double[][] seconds = new double[2][RUNS];
    for (int run = -WARM_UPS; run < RUNS; run++) {
      long start = System.nanoTime();
      Frame expected = statement.collect();
      long between = System.nanoTime();
      Frame actual = verbs.get().collect();
      long end = System.nanoTime();
      if (!actual.equals(expected)) {
        throw new IllegalStateException(work + " gave\n" + actual + "\nin place of\n" + expected);
      }
      if (run >= 0) {
        seconds[0][run] = (between - start) / 1e9;
        seconds[1][run] = (end - between) / 1e9;
      }
    }
    System.out.printf(
        "| %s | %s | %s | %.2f |%n",
        work, spread(seconds[0]), spread(seconds[1]), median(seconds[1]) / median(seconds[0]));
  }

  /** Times the verbs, the lowering and the writing of the plan, which is not sent. */
  private void loop(String work, BiFunction<Table, Integer, Table> verb) {
    StringBuilder line = new StringBuilder("| " + work + " |");
    for (int count : List.of(250, 500, 1000, 2000)) {
      double[] millis = new double[RUNS];
      for (int run = -10 * WARM_UPS; run < RUNS; run++) {
        long start = System.nanoTime();
        Table table = spark.range(3);
        for (int i = 0; i < count; i++) {
          table = verb.apply(table, i);
        }
        new PlanWriter(ServerFeatures.of(spark.version())).plan(planOf(table));
        millis[Math.max(0, run)] = (System.nanoTime() - start) / 1e6;
      }
      line.append(String.format(" %.1f |", median(millis)));
    }
    System.out.println(line);
  }

  /**
   * The public API lowers a plan only in order to send it, so this reaches the method behind it.
   */
  private static Plan planOf(Table table) {
    try {
      Method output = Table.class.getDeclaredMethod("output");
      output.setAccessible(true);
      return (Plan) output.invoke(table);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }

  private static String spread(double[] values) {
    var range = Arrays.stream(values).summaryStatistics();
    return String.format("%.2f (%.2f-%.2f)", median(values), range.getMin(), range.getMax());
  }
}
