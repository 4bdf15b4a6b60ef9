package dev.kindling.internal.session;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterSizeTest {
  @ParameterizedTest
  @CsvSource({
    "4, 4, true, 16",
    "4, 200, true, 16",
    "4, 64, true, 64",
    "2, 200, false, 200",
    "2000, 200, false, 8000",
    "8, 3000, false, 3000"
  })
  void tasksFollowTheSlotsAndTheShufflePartitions(
      int slots, int partitions, boolean oneMachine, int tasks) {
    String plan =
        """
        AdaptiveSparkPlan isFinalPlan=false
        +- Exchange hashpartitioning(id#7L, %d), REPARTITION_BY_COL, [plan_id=9]
           +- Range (0, 2, step=1, splits=%d)
        """
            .formatted(partitions, slots);
    assertThat(ClusterSize.of(plan).tasksForGroups(() -> oneMachine)).isEqualTo(tasks);
  }

  @Test
  void aServerThatExplainsInOtherWordsGetsSparksStockNumber() {
    assertThat(ClusterSize.of("Something else").tasksForGroups(() -> true)).isEqualTo(200);
  }
}
