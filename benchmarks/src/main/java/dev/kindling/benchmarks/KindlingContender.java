package dev.kindling.benchmarks;

import static dev.kindling.Functions.col;

import dev.kindling.Expr;
import dev.kindling.Functions;
import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Kindling's way of doing each piece of work, with default settings. */
public final class KindlingContender {
  private KindlingContender() {}

  /** See {@link Contender}. */
  public static void main(String[] arguments) throws IOException {
    Spark spark = Spark.connect();
    String query = arguments[1];
    Contender.serve(
        switch (arguments[0]) {
          case "FIRST_RESULT" -> () -> spark.sql(query).collect().column(0).getDouble(0);
          case "COLLECT" ->
              () -> {
                Frame all = spark.sql(query).collect();
                return all.rowCount() + all.column(0).getDouble(all.rowCount() - 1);
              };
          case "STREAM" ->
              () -> {
                try (Stream<Frame> batches = spark.sql(query).batches().stream()) {
                  return batches.mapToDouble(Frame::rowCount).sum();
                }
              };
          case "UPLOAD" -> {
            Frame local = local(Integer.parseInt(query));
            AtomicInteger run = new AtomicInteger();
            // A session keeps what it was sent, so each run sends other bytes.
            yield () ->
                total(
                    spark
                        .copyTo(
                            local.with(
                                Column.ofLongs(
                                    "k",
                                    LongStream.range(
                                            run.incrementAndGet(),
                                            run.get() + (long) local.rowCount())
                                        .toArray())))
                        .select(col("d").as("x")));
          }
          case "PARTITIONS" ->
              () -> total(spark.sql(query).apply("x double", KindlingContender::sum));
          case "BATCHES" ->
              () ->
                  total(
                      spark
                          .sql(query)
                          .applyBatches(
                              "x double", batches -> batches.map(KindlingContender::sum)));
          case "GROUPS" ->
              () ->
                  total(
                      spark
                          .sql(query)
                          .groupBy("k")
                          .apply("k long, x double", KindlingContender::sum));
          case "SLOW_GROUPS" -> {
            AtomicInteger run = new AtomicInteger();
            yield () -> slowGroups(spark.sql(query.replace("RUN", "" + run.getAndIncrement())));
          }
          case "MUTATES" ->
              () -> {
                Table table = spark.range(1000);
                for (int i = 0; i < Integer.parseInt(query); i++) {
                  table = table.mutate(newColumn(i));
                }
                return lastValue(table.collect());
              };
          case "ONE_MUTATE" ->
              () -> {
                Stream<Expr> columns =
                    IntStream.range(0, Integer.parseInt(query))
                        .mapToObj(KindlingContender::newColumn);
                return lastValue(spark.range(1000).mutate(columns.toArray(Expr[]::new)).collect());
              };
          case "JSON" -> () -> tenVerbs(spark.read().json(query));
          default ->
              () ->
                  total(
                      spark
                          .sql(query)
                          .apply(
                              "k long, a double, b double, c double, d double, x double",
                              KindlingContender::withProducts));
        });
  }

  private static double slowGroups(Table rows) {
    long[] keys =
        rows.groupBy("k")
            .apply(
                "k long, n int",
                f -> {
                  Thread.sleep((long) f.column("a").getDouble(0));
                  return Frame.row("n", f.rowCount());
                })
            .arrange("k")
            .collect()
            .longs("k");
    return IntStream.range(0, keys.length).mapToDouble(i -> (double) i * keys[i]).sum();
  }

  private static Expr newColumn(int i) {
    return col("id").plus(i).as("c" + i);
  }

  private static double lastValue(Frame all) {
    return all.column(all.schema().size() - 1).getDouble(all.rowCount() - 1);
  }

  private static double tenVerbs(Table lines) {
    return lines
        .filter(col("a").gt(1))
        .mutate("b", col("a").times(2))
        .rename("k", "key")
        .mutate("c", col("b").plus(col("id")))
        .filter(col("c").gt(10))
        .select("key", "c")
        .groupBy("key")
        .summarise(Functions.sum(col("c")).as("total"))
        .arrange(Functions.desc("total"))
        .head(5)
        .collect()
        .doubles("total")[0];
  }

  static double total(Table table) {
    return table.summarise(Functions.sum(col("x"))).collect().column(0).getDouble(0);
  }

  private static Frame sum(Frame f) {
    IntToDoubleFunction product = product(f);
    double sum = 0;
    for (int i = 0; i < f.rowCount(); i++) {
      sum += product.applyAsDouble(i);
    }
    return Frame.row("x", sum);
  }

  private static Frame withProducts(Frame f) {
    double[] products = new double[f.rowCount()];
    Arrays.setAll(products, product(f));
    return f.with(Column.ofDoubles("x", products));
  }

  private static IntToDoubleFunction product(Frame f) {
    Column a = f.column("a");
    Column b = f.column("b");
    Column c = f.column("c");
    Column d = f.column("d");
    return i -> a.getDouble(i) * b.getDouble(i) + c.getDouble(i) * d.getDouble(i);
  }

  static Frame local(int rows) {
    BiFunction<String, Double, Column> times =
        (name, factor) ->
            Column.ofDoubles(
                name, IntStream.range(0, rows).mapToDouble(id -> id * factor).toArray());
    return Frame.of(
        Column.ofLongs("k", LongStream.range(0, rows).toArray()),
        times.apply("a", 0.5),
        times.apply("b", 0.25),
        times.apply("c", 2.0),
        times.apply("d", 3.0));
  }
}
