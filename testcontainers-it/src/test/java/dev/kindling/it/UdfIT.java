package dev.kindling.it;

import static dev.kindling.Functions.col;
import static dev.kindling.Functions.sum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.FunctionException;
import dev.kindling.Udf;
import dev.kindling.it.support.SparkTest;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

/**
 * A scalar function's arguments convert only without loss, and its column has one value for each
 * row.
 */
@Tag("contract")
class UdfIT extends SparkTest {
  private static Object call(Udf function, String argument) {
    return value(
        spark
            .sql("select " + argument + " a from range(1)")
            .select(function.call(col("a")).as("result")));
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          long          | 2.0d                       | 2
          double        | 3                          | 3.0
          double        | 0.1                        | 0.1
          decimal(5,2)  | 1.5d                       | 1.50
          long          | null                       | null
          date          | date '1582-10-09'          | 1582-10-09
          timestamp     | timestamp '1500-01-02 03:04:05.000006Z' | 1500-01-02T03:04:05.000006Z
          array<long>   | array(1, null)             | [1, null]
          map<string,double> | map('a', 1)           | {a=1.0}
          struct<lat:int,lon:long> | named_struct('lon', 13, 'lat', 52) | {lat: 52, lon: 13}
          """)
  void anArgumentThatFitsArrivesAsItsDeclaredType(String type, String argument, String seen) {
    assertThat(call(Udf.of("x " + type, "string", x -> String.valueOf(x)), argument))
        .isEqualTo(seen);
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          long          | 2.7d
          int           | 3000000000
          long          | '007'
          date          | timestamp '2020-01-02 03:04:05'
          array<int>    | array(0.5d)
          struct<a:int> | named_struct('b', 1)
          """)
  void anArgumentThatWouldChangeIsAnError(String type, String argument) {
    assertThatThrownBy(() -> call(Udf.of("x " + type, "string", x -> String.valueOf(x)), argument))
        .isInstanceOf(FunctionException.class)
        .hasMessageContainingAll("the argument `x` would change", "does not fit");
  }

  @Test
  void argumentsInSqlConvertOnlyWithoutLossToo() {
    spark.register("whole", Udf.of("x long", "long", (Long x) -> x));
    assertThat(value(spark.sql("select sum(whole(id * 2.0d)) from range(3)"))).isEqualTo(6L);
    assertThatThrownBy(() -> spark.sql("select whole(id + 0.5d) from range(1)").collect())
        .hasMessageContaining("0.5 does not fit long");
  }

  private static Udf random() {
    return Udf.of("x long", "double", (Long x) -> Math.random());
  }

  @Test
  void aRandomColumnAgreesWithItsOwnFilter() {
    double[] kept =
        spark
            .range(1000)
            .mutate("r", random().call(col("id")))
            .filter(col("r").gt(0.5))
            .collect()
            .doubles("r");
    assertThat(DoubleStream.of(kept).min().orElseThrow()).isGreaterThan(0.5);
  }

  @Test
  void aRandomColumnOfSqlAgreesWithItsOwnFilter() {
    spark.register("draw", random());
    double[] kept =
        spark
            .sql("select r from (select draw(id) r from range(1000)) where r > 0.5")
            .collect()
            .doubles("r");
    assertThat(DoubleStream.of(kept).min().orElseThrow()).isGreaterThan(0.5);
  }

  @Test
  void aRandomFunctionCanBeSummed() {
    assertThat(
            (Double) value(spark.range(1000).summarise(sum(random().call(col("id"))).as("total"))))
        .isBetween(400.0, 600.0);
  }
}
