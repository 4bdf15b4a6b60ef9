package dev.kindling.benchmarks;

import java.io.IOException;
import java.io.Serializable;
import java.net.URISyntaxException;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.spark.api.java.function.FlatMapGroupsFunction;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.KeyValueGroupedDataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import scala.Tuple2;

/** The official JVM client's way of doing each piece of work: beans, which spare it all boxing. */
public final class OfficialContender {
  private OfficialContender() {}

  /** See {@link Contender}. */
  public static void main(String[] arguments) throws IOException, URISyntaxException {
    SparkSession spark =
        SparkSession.builder()
            .remote(
                Objects.requireNonNull(System.getenv("SPARK_REMOTE"))
                    .replace("127.0.0.1", "localhost"))
            .getOrCreate();
    String query = arguments[1];
    if (arguments[0].matches("PARTITIONS|GROUPS|ROWS|SLOW_GROUPS")) {
      spark.addArtifact(
          OfficialContender.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    }
    Contender.serve(
        switch (arguments[0]) {
          case "FIRST_RESULT" -> () -> spark.sql(query).collectAsList().get(0).getInt(0);
          case "COLLECT" ->
              () -> {
                List<Row> all = spark.sql(query).collectAsList();
                return (double) (all.size() + all.get(all.size() - 1).getLong(0));
              };
          case "UPLOAD" -> {
            List<Numbers> local =
                IntStream.range(0, Integer.parseInt(query)).mapToObj(Numbers::of).toList();
            // A session keeps what it was sent, so each run sends other bytes.
            yield () -> {
              local.forEach(row -> row.setK(row.getK() + 1));
              return total(spark.createDataset(local, beans()), "d");
            };
          }
          case "PARTITIONS" ->
              () ->
                  total(
                      spark
                          .sql(query)
                          .as(beans())
                          .mapPartitions(
                              (MapPartitionsFunction<Numbers, Double>) Numbers::sum,
                              Encoders.DOUBLE()),
                      "value");
          case "GROUPS" ->
              () ->
                  total(
                      byKey(spark.sql(query))
                          .flatMapGroups(Numbers.sumOfGroup(), Encoders.DOUBLE()),
                      "value");
          case "SLOW_GROUPS" -> {
            AtomicInteger run = new AtomicInteger();
            yield () -> slowGroups(spark.sql(query.replace("RUN", "" + run.getAndIncrement())));
          }
          case "MUTATES" ->
              () -> {
                Dataset<Row> table = spark.range(1000).toDF();
                for (int i = 0; i < Integer.parseInt(query); i++) {
                  table = table.withColumn("c" + i, functions.col("id").plus(i));
                }
                Row last = table.collectAsList().get(999);
                return (double) last.getLong(last.size() - 1);
              };
          case "JSON" -> () -> tenVerbs(spark.read().json(query));
          default ->
              () ->
                  total(
                      spark
                          .sql(query)
                          .withColumn("x", functions.lit(0.0))
                          .as(Encoders.bean(Scored.class))
                          .map(
                              (MapFunction<Scored, Scored>) Scored::scored,
                              Encoders.bean(Scored.class)),
                      "x");
        });
  }

  private static double slowGroups(Dataset<Row> rows) {
    List<Long> keys =
        rows.groupBy(functions.col("k"))
            .as(Encoders.LONG(), Encoders.tuple(Encoders.LONG(), Encoders.DOUBLE()))
            .flatMapGroups(Numbers.slowKey(), Encoders.LONG())
            .orderBy("value")
            .collectAsList();
    return IntStream.range(0, keys.size()).mapToDouble(i -> (double) i * keys.get(i)).sum();
  }

  private static double tenVerbs(Dataset<Row> lines) {
    return lines
        .filter("a > 1")
        .withColumn("b", functions.expr("a * 2"))
        .withColumnRenamed("k", "key")
        .withColumn("c", functions.expr("b + id"))
        .filter("c > 10")
        .select("key", "c")
        .groupBy("key")
        .agg(functions.sum("c").as("total"))
        .orderBy(functions.desc("total"))
        .limit(5)
        .collectAsList()
        .get(0)
        .getDouble(1);
  }

  private static KeyValueGroupedDataset<Long, Numbers> byKey(Dataset<Row> table) {
    return table.groupBy(functions.col("k")).as(Encoders.LONG(), beans());
  }

  private static Encoder<Numbers> beans() {
    return Encoders.bean(Numbers.class);
  }

  private static double total(Dataset<?> table, String column) {
    return table.agg(functions.sum(column)).collectAsList().get(0).getDouble(0);
  }

  /** One input row. */
  public static class Numbers implements Serializable {
    private static final long serialVersionUID = 1;
    private long k;
    private double a;
    private double b;
    private double c;
    private double d;

    static Numbers of(int id) {
      Numbers row = new Numbers();
      row.k = id;
      row.a = id * 0.5;
      row.b = id * 0.25;
      row.c = id * 2.0;
      row.d = id * 3.0;
      return row;
    }

    public static Iterator<Double> sum(Iterator<Numbers> rows) {
      double sum = 0;
      while (rows.hasNext()) {
        sum += rows.next().product();
      }
      return List.of(sum).iterator();
    }

    static FlatMapGroupsFunction<Long, Numbers, Double> sumOfGroup() {
      return (key, rows) -> sum(rows);
    }

    static FlatMapGroupsFunction<Long, Tuple2<Long, Double>, Long> slowKey() {
      return (key, rows) -> {
        Thread.sleep(rows.next()._2().longValue());
        return List.of(key).iterator();
      };
    }

    double product() {
      return a * b + c * d;
    }

    public long getK() {
      return k;
    }

    public void setK(long k) {
      this.k = k;
    }

    public double getA() {
      return a;
    }

    public void setA(double a) {
      this.a = a;
    }

    public double getB() {
      return b;
    }

    public void setB(double b) {
      this.b = b;
    }

    public double getC() {
      return c;
    }

    public void setC(double c) {
      this.c = c;
    }

    public double getD() {
      return d;
    }

    public void setD(double d) {
      this.d = d;
    }
  }

  /** An input row with its result. */
  public static final class Scored extends Numbers {
    private static final long serialVersionUID = 1;
    private double x;

    public Scored scored() {
      x = product();
      return this;
    }

    public double getX() {
      return x;
    }

    public void setX(double x) {
      this.x = x;
    }
  }
}
