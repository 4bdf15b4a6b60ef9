package dev.kindling.it.write;

import static dev.kindling.it.support.SparkTest.rows;
import static dev.kindling.local.FrameAssert.assertFrame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.Functions;
import dev.kindling.KindlingException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeltaWritesIT extends LakeWritesContract {
  @Override
  String format() {
    return "delta";
  }

  @Override
  String version() {
    return rows(spark.sql("describe history " + name + " limit 1").select("version")).get(0);
  }

  @Test
  void aPathStaysDeltaInEveryMode(@TempDir Path folder) {
    String path = folder.resolve("a [1]").toString();
    assertThatThrownBy(() -> failing().write().format("delta").save(path))
        .isInstanceOf(KindlingException.class);
    values("(1, 10, 'a'), (2, 20, 'b')", "id, n, day")
        .write()
        .format("delta")
        .partitionBy("day")
        .upsert("id")
        .save(path);
    assertThat(
            values("(2, 21, 'b'), (3, 30, 'c')", "id, n, day")
                .write()
                .upsert("id")
                .save(path)
                .rows())
        .hasValue(2);
    values("(4, 40, 'a')", "id, n, day").write().overwritePartitions().save(path);
    assertThat(rows(spark.read().load("delta", path)))
        .containsExactlyInAnyOrder("4 40 a", "2 21 b", "3 30 c");
    assertThatThrownBy(() -> spark.range(1).write().overwrite().parquet(path))
        .hasMessageContaining("is delta, and cannot take parquet");
    spark.range(1).write().overwrite().save(path);
    assertThat(rows(spark.read().load("delta", path))).containsExactly("0");
    assertThat(spark.read().option("versionAsOf", 0).load("delta", path).count()).isEqualTo(2);
  }

  @Test
  void deltasOwnOptionsStillWork() {
    createPartitioned();
    values("(8, 80, 'b')", "id, n, day")
        .write()
        .option("replaceWhere", "day = 'b'")
        .overwrite()
        .table(name);
    values("(9, 90, 'c', true)", "id, n, day, extra")
        .write()
        .option("mergeSchema", true)
        .append()
        .table(name);
    assertThat(stored())
        .containsExactly("1 10 a null", "3 30 c null", "8 80 b null", "9 90 c true");
  }

  @Test
  void parametersAreValuesBesideDeltasParser() {
    List<Object> values =
        Arrays.asList(
            "'; drop table t; -- \\' ${env:HOME} ? :x \u4e16",
            (byte) -1,
            Long.MIN_VALUE,
            -0.0f,
            Double.NaN,
            new BigDecimal("-1.50"),
            true,
            LocalDate.of(1, 1, 1),
            Instant.parse("1969-12-31T23:59:59.000001Z"),
            LocalDateTime.of(2026, 3, 8, 2, 30),
            Period.ofMonths(-13),
            Duration.ofNanos(-1000),
            List.of("a", "b"));
    for (Object value : values) {
      assertFrame(spark.sql("select /* ? */ ? x", value).collect())
          .isEqualTo(spark.range(1).select(Functions.lit(value).as("x")).collect());
    }
    assertThat(
            rows(
                spark.sql(
                    "select ':n', :n, :none from range(:n) limit :n",
                    Collections.unmodifiableMap(withNull("n", 1, "none")))))
        .containsExactly(":n 1 null");
    spark.sql("create table " + name + " (text string) using delta");
    spark.sql(
        "insert into identifier(:table) values (:text)", Map.of("table", name, "text", "it's"));
    assertThat(stored()).containsExactly("it's");
  }

  private static Map<String, Object> withNull(String key, Object value, String nullKey) {
    Map<String, Object> map = new HashMap<>(Map.of(key, value));
    map.put(nullKey, null);
    return map;
  }

  @Test
  void clusteringAndConstraintsOutlastAnOverwrite() {
    spark.sql(
        "create table "
            + name
            + " (id int not null, code varchar(3), n int) using delta cluster by (id)");
    Supplier<List<String>> clustering =
        () -> rows(spark.sql("describe detail " + name).select("clusteringColumns"));
    List<String> before = clustering.get();
    assertThat(before.get(0)).contains("id");
    values("(1, 'a', 1)", "id, code, n").write().overwrite().table(name);
    assertThat(clustering.get()).isEqualTo(before);
    values("(1, 'a', 1, true)", "id, code, n, extra").write().overwrite().table(name);
    assertThat(clustering.get()).isEqualTo(before);
    assertThatThrownBy(() -> values("(null, 'a')", "id, code").write().append().table(name))
        .hasMessageContaining("NOT NULL");
    values("(1, 'a', 0.5d)", "id, code, n").write().overwrite().table(name);
    assertThat(clustering.get()).isEqualTo(before);
    assertThat(stored()).containsExactly("1 a 0.5");
  }

  @Test
  void noWriteGoesBehindTheLogOrToAnotherPath(@TempDir Path folder) {
    String path = folder.resolve("t").toString();
    values("(1, 10, 'a')", "id, n, day").write().format("delta").partitionBy("day").save(path);
    assertThatThrownBy(
            () -> values("(2, 20)", "id, n").write().overwrite().parquet(path + "/day=a"))
        .hasMessageContaining("is a partition of the delta table");
    assertThatThrownBy(
            () -> values("(1, 11, 'a')", "id, n, day").write().upsert("id").save(path + "${env}"))
        .hasMessageContaining("would take ${env}");
    assertThat(rows(spark.read().load("delta", path))).containsExactly("1 10 a");
  }
}
