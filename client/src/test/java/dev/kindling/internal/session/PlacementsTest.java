package dev.kindling.internal.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.internal.plan.Layout;
import dev.kindling.internal.plan.Placement;
import org.junit.jupiter.api.Test;

class PlacementsTest {
  private static Placement of(String operators) {
    return Placements.of("== Physical Plan ==\n" + operators);
  }

  @Test
  void aFilteredScanIsFixedAndSparse() {
    String plan =
        """
        *(1) Filter (isnotnull(id#1L) AND (id#1L > 5))
        +- *(1) ColumnarToRow
           +- FileScan parquet spark_catalog.default.Join[id#1L] Batched: true
        """;
    assertThat(of(plan)).isEqualTo(new Placement(Layout.FIXED, true));
  }

  @Test
  void aFinalSortIsInOrder() {
    String plan =
        """
        AdaptiveSparkPlan isFinalPlan=false
        +- Project [k#2L]
           +- Sort [id#1L DESC NULLS LAST], true, 0
              +- Exchange rangepartitioning(id#1L DESC NULLS LAST, 200), ENSURE_REQUIREMENTS
                 +- Range (0, 100, step=1, splits=4)
        """;
    assertThat(of(plan)).isEqualTo(new Placement(Layout.IN_ORDER, false));
  }

  @Test
  void aSortOfEachPartitionAfterAShuffleIsNot() {
    String plan =
        """
        Sort [id#1L ASC NULLS FIRST], false, 0
        +- Exchange RoundRobinPartitioning(3), REPARTITION_BY_NUM
           +- Range (0, 100, step=1, splits=4)
        """;
    assertThat(of(plan).layout()).isEqualTo(Layout.SHUFFLED);
  }

  @Test
  void aJoinIsShuffledEvenWithoutAnExchange() {
    String plan =
        """
        CartesianProduct
        :- *(1) Range (0, 3, step=1, splits=4)
        +- *(2) Range (0, 3, step=1, splits=4)
        """;
    assertThat(of(plan).layout()).isEqualTo(Layout.SHUFFLED);
  }

  @Test
  void anUnknownScanHasNoFixedPlaces() {
    assertThat(of("*(1) Scan JDBCRelation(t) [numPartitions=1] [id#1L]").layout())
        .isEqualTo(Layout.IN_ORDER);
  }
}
