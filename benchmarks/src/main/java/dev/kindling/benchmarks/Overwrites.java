package dev.kindling.benchmarks;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.kindling.Spark;
import dev.kindling.local.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * Times a safe overwrite beside Spark's own, in turns on one server, and prints a Markdown table.
 */
public final class Overwrites {
  private static final int WARM_UPS = 2;
  private static final int RUNS = 5;
  private static final String ROWS = Work.numbers("id % 100", Work.ROWS, 4);

  private static final String ORDERS =
      """
      select id, 'store ' || id % 1000 store, hex(xxhash64(id)) code,
        cast(id % 100000 / 100 as decimal(9, 2)) amount, date_add(date'2020-01-01', int(id % 2000)) day
      from range(0, {rows}, 1, 4)"""
          .replace("{rows}", Long.toString(Work.ROWS));

  private Overwrites() {}

  /** Given the argument {@code copy}, times only the way through a copy. */
  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createTempDirectory("kindling-overwrites-");
    try (LocalSpark server = LocalSpark.builder().master("local[2]").memory("4g").delta().start();
        Spark spark = server.connect();
        Spark copying = server.connect()) {
      System.out.println("| Target | Spark's own, s | Safe, s | Ratio |\n|---|--:|--:|--:|");
      if (!List.of(arguments).contains("copy")) {
        raceFolder(spark, "A Parquet folder", folder, ROWS);
        raceTable(spark, "A Parquet table", "parquet");
        raceTable(spark, "A Delta table", "delta");
      }
      // Without this rule the driver cannot be asked, as on a server that forbids it.
      copying
          .conf()
          .set(
              "spark.sql.optimizer.excludedRules",
              "org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation");
      raceFolder(copying, "A Parquet folder, through a copy", folder, ROWS);
      raceFolder(copying, "The same, with text, dates and decimals", folder, ORDERS);
      raceTable(copying, "A Parquet table, through a copy", "parquet");
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static void raceFolder(Spark spark, String target, Path folder, String rows) {
    String plain = "insert overwrite directory '" + folder.resolve("plain") + "' using parquet ";
    race(
        target,
        () -> spark.sql(plain + rows),
        () -> spark.sql(rows).write().overwrite().parquet(folder.resolve("safe").toString()));
  }

  private static void raceTable(Spark spark, String target, String format) {
    spark.sql("create table raced using " + format + " as " + ROWS + " limit 0");
    race(
        target,
        () -> spark.sql("insert overwrite raced " + ROWS),
        () -> spark.sql(ROWS).write().overwrite().table("raced"));
    spark.sql("drop table raced");
  }

  private static void race(String target, Runnable plain, Runnable safe) {
    double[] plainTimes = new double[RUNS];
    double[] safeTimes = new double[RUNS];
    for (int run = -WARM_UPS; run < RUNS; run++) {
      plainTimes[Math.max(0, run)] = seconds(plain);
      safeTimes[Math.max(0, run)] = seconds(safe);
    }
    Arrays.sort(plainTimes);
    Arrays.sort(safeTimes);
    System.out.printf(
        Locale.ROOT,
        "| %s | %s | %s | %.2f |%n",
        target,
        spread(plainTimes),
        spread(safeTimes),
        safeTimes[RUNS / 2] / plainTimes[RUNS / 2]);
  }

  private static String spread(double[] sorted) {
    return String.format(
        Locale.ROOT, "%.2f (%.2f-%.2f)", sorted[RUNS / 2], sorted[0], sorted[RUNS - 1]);
  }

  private static double seconds(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }
}
