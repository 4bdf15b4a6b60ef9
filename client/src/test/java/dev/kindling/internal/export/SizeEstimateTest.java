package dev.kindling.internal.export;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SizeEstimateTest {
  @Test
  void aResultIsItsTopStep() {
    assertThat(
            SizeEstimate.bytes(
                """
                == Optimized Logical Plan ==
                Project [id#1L], Statistics(sizeInBytes=1.5 GiB)
                +- Relation spark_catalog.default.t[id#1L,s#2] parquet, Statistics(sizeInBytes=8.0 EiB)
                """))
        .isEqualTo(1.5 * (1 << 30));
  }

  @Test
  void aJoinIsNotTheProductOfItsSides() {
    assertThat(
            SizeEstimate.bytes(
                """
                Join Inner, (id#1L = id#2L), Statistics(sizeInBytes=1.23E+30 B)
                :- Range (0, 128, step=1, splits=None), Statistics(sizeInBytes=1024.0 B, rowCount=128)
                +- LocalRelation [id#2L], Statistics(sizeInBytes=2.0 KiB)
                """))
        .isEqualTo(4 * 3072);
  }

  @Test
  void aPlanWithoutStatisticsIsSmall() {
    assertThat(SizeEstimate.bytes("== Physical Plan ==")).isZero();
  }
}
