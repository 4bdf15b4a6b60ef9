package dev.kindling.internal.write;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArrangementTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TOGETHER | Project [a#1]; Repartition 1, true; Range (0, 9, step=1)
          TOGETHER | Sort [a#1 ASC], true; RepartitionByExpression [a#1], 1; Range (0, 9, step=1)
          TOGETHER | GlobalLimit 5; LocalLimit 5; Relation [a#1] parquet
          ORDERED  | Project [a#1]; Sort [a#1 ASC], true; Relation [a#1] parquet
          ORDERED  | Filter (a#1 > 0); LocalRelation [a#1]
          NONE     | Repartition 12, false; Relation [a#1] parquet
          NONE     | Repartition 10, true; Sort [a#1 ASC], true; Relation [a#1] parquet
          NONE     | Union false, false; Repartition 1, true; Range (0, 9); Range (0, 9)
          NONE     | Sort [a#1 ASC], false; Relation [a#1] parquet
          """)
  void onlyTheLastStepsCount(Arrangement expected, String operators) {
    String plan = operators.replace("; ", ", Statistics(sizeInBytes=72.0 B)\n+- ");
    assertThat(Arrangement.of("== Optimized Logical Plan ==\n" + plan)).isEqualTo(expected);
  }
}
