package dev.kindling.benchmarks;

import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.frame.Frame;
import dev.kindling.local.LocalSpark;
import dev.kindling.udf.FrameFunction;
import java.util.Arrays;
import java.util.List;

/** What it costs a query that its function can print and count, and that it does. */
public final class FunctionLogs {
  private static final int WARM_UPS = 4;

  private static final FrameFunction.WithPart CANNOT = (f, part) -> sum(f);
  private static final FrameFunction.WithPart COULD =
      (f, part) -> {
        if (f.rowCount() == 0) {
          System.out.println("never");
        }
        return sum(f);
      };
  private static final FrameFunction.WithPart DOES =
      (f, part) -> {
        System.out.println("a part");
        part.count("rows", f.rowCount());
        return sum(f);
      };

  private FunctionLogs() {}

  public static void main(String[] args) {
    try (LocalSpark server =
            LocalSpark.builder()
                .master("local[2]")
                .memory("4g")
                .conf("spark.sql.shuffle.partitions", "4")
                .start();
        Spark spark = Spark.builder().remote(server.url()).onFunctionLog(line -> {}).connect()) {
      System.out.println(
          "| Work | Cannot print, ms | Could, and does not | Prints and counts in each part |");
      System.out.println("|---|--:|--:|--:|");
      race("For each of 100 groups", rows(spark, 2_000_000, 100).groupBy("k"), 9);
      race("For each of 100,000 groups", rows(spark, 2_000_000, 100_000).groupBy("k"), 9);
      race("One partition of 1,000 rows", spark.sql("select id x from range(0, 1000, 1, 1)"), 101);
    }
  }

  private static Table rows(Spark spark, long count, long groups) {
    return spark.sql("select id %% %d k, id x from range(0, %d, 1, 4)".formatted(groups, count));
  }

  private static Frame sum(Frame rows) {
    return Frame.row("total", Arrays.stream(rows.longs("x")).sum());
  }

  private static void race(String work, Table input, int runs) {
    String columns = input.groups().isEmpty() ? "total long" : "k long, total long";
    List<Table> tables =
        List.of(
            input.apply(columns, CANNOT), input.apply(columns, COULD), input.apply(columns, DOES));
    double[][] millis = new double[tables.size()][runs];
    for (int run = -WARM_UPS; run < runs; run++) {
      for (int way = 0; way < tables.size(); way++) {
        long start = System.nanoTime();
        tables.get(way).collect();
        millis[way][Math.max(0, run)] = (System.nanoTime() - start) / 1e6;
      }
    }
    StringBuilder row = new StringBuilder("| " + work + " |");
    for (double[] times : millis) {
      Arrays.sort(times);
      row.append(" %.0f (%.0f-%.0f) |".formatted(times[runs / 2], times[0], times[runs - 1]));
    }
    System.out.println(row);
  }
}
