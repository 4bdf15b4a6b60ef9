package dev.kindling.it.write;

import static dev.kindling.local.FrameAssert.assertFrame;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an append converts, and what it refuses. */
class ConversionsIT extends SparkTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          decimal(9,2)             | 1.230                               | 1.23                       | 1.239                          | 1.239
          decimal(9,2)             | 0.1d                                | 0.1                        | double('NaN')                  | NaN
          long                     | -9223372036854775808d               | -9223372036854775808       | 9223372036854775808d           | 9.223372036854776E18
          int                      | 16777216f                           | 16777216                   | 2147483648f                    | 2.14748365E9
          double                   | 9007199254740992L                   | 9007199254740992d          | 9223372036854775807L           | 9223372036854775807
          float                    | double('NaN')                       | float('NaN')               | 0.1d                           | 0.1
          date                     | cast(null as timestamp)             | null                       | timestamp'2026-01-01 10:00:00' | 2026-01-01 10:00:00
          string                   | null                                | null                       | 1.50                           | 1.50
          interval day             | interval 48 hours                   | interval 2 days            | interval 36 hours              | '36' HOUR
          array<struct<a:int,b:int>> | array(struct(2d b, 1d a), null)   | array(struct(1, 2), null)  | array(struct(2.5d b, 1d a))    | 2.5
          map<int,byte>            | map(1L, 2)                          | map(1, 2)                  | map(1L, 300)                   | 300
          """)
  void aValueIsStoredExactlyOrRefused(
      String type, String fits, String stored, String lossy, String named) {
    Servers.local();
    String table = freshName();
    spark.sql("create table " + table + " (x " + type + ") using parquet");
    try {
      spark.sql("select " + fits + " x").write().append().table(table);
      assertThatThrownBy(() -> spark.sql("select " + lossy + " x").write().append().table(table))
          .hasMessageStartingWith("append: column `x")
          .hasMessageContaining(named);
      assertFrame(spark.table(table).collect())
          .isEqualTo(spark.sql("select cast(" + stored + " as " + type + ") x").collect());
    } finally {
      spark.sql("drop table " + table);
    }
  }
}
