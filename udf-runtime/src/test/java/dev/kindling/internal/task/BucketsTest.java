package dev.kindling.internal.task;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import dev.kindling.internal.vector.Frames;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Simulates clusters larger than any that the tests can start. SpreadIT shows that Spark agrees.
 */
class BucketsTest {
  private static final int GROUPS = 10_000;

  private static int[] groupsOfEachTask(int tasks, Column... keys) {
    Buckets buckets = new Buckets(tasks);
    int[] groups = new int[tasks];
    for (int bucket : buckets.of(Frames.unwrap(Frame.of(keys)))) {
      groups[buckets.task(bucket)]++;
    }
    return groups;
  }

  private static double fullestOverMean(int[] loads) {
    var all = Arrays.stream(loads).summaryStatistics();
    return all.getMax() / all.getAverage();
  }

  /** Each task goes to the slot that is free first. */
  private static int[] groupsOfEachSlot(Column keys, int slots) {
    PriorityQueue<Integer> loads = new PriorityQueue<>();
    IntStream.range(0, slots).forEach(slot -> loads.add(0));
    for (int groups : groupsOfEachTask(4 * slots, keys)) {
      loads.add(loads.remove() + groups);
    }
    return loads.stream().mapToInt(Integer::intValue).toArray();
  }

  private static Column numbers(long first, long step) {
    return Column.ofLongs("k", LongStream.range(0, GROUPS).map(i -> first + i * step).toArray());
  }

  private static Column names(int count) {
    return Column.of("k", IntStream.range(0, count).mapToObj(i -> i + " Main St").toList());
  }

  @ParameterizedTest
  @ValueSource(ints = {16, 200, 800})
  void soDoTextsAndSeveralKeysThatEndInANumber(int tasks) {
    List<Integer> all = IntStream.range(0, GROUPS).boxed().toList();
    Column stores = Column.of("k", all.stream().map(i -> "store " + i).toList());
    assertThat(fullestOverMean(groupsOfEachTask(tasks, stores))).isLessThan(1.3);
    Column regions = Column.of("region", all.stream().map(i -> i % 2 == 0 ? "n" : "s").toList());
    Column items = Column.of("item", all.stream().map(i -> i / 2).toList());
    assertThat(fullestOverMean(groupsOfEachTask(tasks, regions, items))).isLessThan(1.3);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 16, 200, 512, 800, 2_000})
  void idsThatFollowEachOtherFillTasksEvenly(int tasks) {
    for (long first :
        new long[] {0, 1, 20_240_101, -GROUPS / 2, Long.MIN_VALUE, Long.MAX_VALUE - GROUPS}) {
      assertThat(fullestOverMean(groupsOfEachTask(tasks, numbers(first, 1)))).isLessThan(1.3);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 16, 64})
  void otherKeysFillAFewDozenTasksEvenly(int tasks) {
    assertThat(fullestOverMean(groupsOfEachTask(tasks, names(GROUPS)))).isLessThan(1.3);
    for (long step : new long[] {2, 10, 16, 100, 1_000, 86_400_000_000L}) {
      assertThat(fullestOverMean(groupsOfEachTask(tasks, numbers(0, step)))).isLessThan(1.3);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 50, 200})
  void slotsEvenOutWhatTheHashLeaves(int slots) {
    assertThat(fullestOverMean(groupsOfEachSlot(names(GROUPS), slots))).isLessThan(1.3);
  }

  @Test
  void twoThousandSlotsAreAllBusy() {
    assertThat(groupsOfEachSlot(numbers(0, 1), 2_000)).doesNotContain(0);
    assertThat(groupsOfEachSlot(names(GROUPS), 2_000)).doesNotContain(0);
  }

  static Stream<List<?>> awkwardKeys() {
    return Stream.of(
        Arrays.asList(Long.MIN_VALUE, -5L, 0L, 77L, null),
        Arrays.asList("", "7", "a7", "9".repeat(40), "é", null));
  }

  @ParameterizedTest
  @MethodSource("awkwardKeys")
  void aKeyHasOneBucketWhateverElseIsInItsBatch(List<?> values) {
    Buckets buckets = new Buckets(12);
    Frame keys = Frame.of(Column.of("k", values));
    int[] all = buckets.of(Frames.unwrap(keys));
    for (int row = 0; row < all.length; row++) {
      assertThat(buckets.of(Frames.unwrap(keys.slice(row, row + 1)))).containsExactly(all[row]);
      assertThat(all[row]).isBetween(0, buckets.count() - 1);
    }
  }
}
