package dev.kindling.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.frame.Frame;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.loader.Keeper;
import dev.kindling.udf.Scalar;
import java.lang.reflect.Array;
import java.text.SimpleDateFormat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Tasks that run at once share nothing that may be written, and each slot has at most one copy. */
@SuppressWarnings("all")
class SharingTest {
  private static final SimpleDateFormat DAY = new SimpleDateFormat("yyyy-MM-dd");
  private static final List<String> WORDS = List.of("a", "b");
  private static int calls;

  private final Cluster cluster = new Cluster();

  enum Tally {
    INSTANCE;
    int count;
  }

  enum Color {
    RED,
    GREEN
  }

  static final class Model {
    final double[] weights = new double[200_000];
    final long[] scratch = new long[1];
    int uses;

    double read() {
      return weights[0];
    }
  }

  @AfterEach
  void close() {
    cluster.close();
  }

  /** What two tasks that run at once give, and then two more. */
  private List<Object> fourTasks(Scalar.Of1<Object> function) throws Exception {
    Code code = cluster.ship(function);
    List<Object> results = new ArrayList<>();
    for (int round = 0; round < 2; round++) {
      try (Cluster.Task first = cluster.start(code);
          Cluster.Task second = cluster.start(code)) {
        results.add(first.call(1L));
        results.add(second.call(1L));
      }
    }
    return results;
  }

  private int copies(Scalar.Of1<Object> function) throws Exception {
    Code code = cluster.ship(function);
    try (Cluster.Task first = cluster.start(code);
        Cluster.Task second = cluster.start(code)) {
      return first.lease().function() == second.lease().function() ? 1 : 2;
    }
  }

  @Test
  void eachSlotHasItsOwnCopyOfALargeCapturedValue() throws Exception {
    Model model = new Model();
    assertThat(fourTasks(x -> ++model.scratch[0] + model.read()))
        .containsExactly(1.0, 1.0, 2.0, 2.0);
  }

  @Test
  void eachSlotHasItsOwnCapturedField() throws Exception {
    Model model = new Model();
    assertThat(fourTasks(x -> ++model.uses)).containsExactly(1, 1, 2, 2);
  }

  @Test
  void eachSlotHasItsOwnStaticFields() throws Exception {
    assertThat(fourTasks(x -> ++calls)).containsExactly(1, 1, 2, 2);
  }

  @Test
  void eachSlotHasItsOwnEnumConstants() throws Exception {
    assertThat(fourTasks(x -> ++Tally.INSTANCE.count)).containsExactly(1, 1, 2, 2);
  }

  @Test
  void eachSlotHasItsOwnObjectInAStaticFinalField() throws Exception {
    List<Object> formats = fourTasks(x -> DAY);
    assertThat(formats.get(0)).isNotSameAs(formats.get(1));
  }

  @Test
  void aThreadLocalsValueFollowsItsCopyAndNotItsThread() throws Exception {
    ThreadLocal<int[]> count = new ThreadLocal<>();
    count.set(new int[] {10});
    Code code = cluster.ship(x -> ++count.get()[0]);
    assertThat(cluster.run(code)).isEqualTo(11);
    java.util.concurrent.FutureTask<Object> elsewhere =
        new java.util.concurrent.FutureTask<>(() -> cluster.run(code));
    new Thread(elsewhere).start();
    assertThat(elsewhere.get()).isEqualTo(12);
  }

  @Test
  void whatIsNeverWrittenIsShared() throws Exception {
    Model model = new Model();
    Frame lookup = Frame.row("a", 1);
    Color color = Color.RED;
    assertThat(
            copies(
                x ->
                    model.read()
                        + Arrays.stream(model.weights).sum()
                        + lookup.rowCount()
                        + WORDS.size()
                        + switch (color) {
                          case RED -> 1;
                          case GREEN -> 2;
                        }))
        .isEqualTo(1);
  }

  @TestFactory
  Stream<DynamicTest> anArrayIsNotSharedIfThereIsAWayToWriteIt() {
    double[] array = {2, 1};
    double[][] rows = {array};
    List<Object> hidden = List.of(array);
    Consumer<double[]> sort = Arrays::sort;
    Map<String, Scalar.Of1<Object>> ways =
        Map.of(
            "by the JDK",
                x -> {
                  Arrays.fill(array, 0);
                  return x;
                },
            "as the target of a copy",
                x -> {
                  System.arraycopy(new double[2], 0, array, 0, 2);
                  return x;
                },
            "through a buffer", x -> java.nio.DoubleBuffer.wrap(array).put(1),
            "by a method reference",
                x -> {
                  sort.accept(array);
                  return x;
                },
            "as a row", x -> rows[0][0] = 1,
            "as a row that the JDK hands on",
                x -> {
                  Arrays.stream(rows).forEach(row -> Array.setDouble(row, 0, 1));
                  return x;
                },
            "as a row without its type",
                x -> {
                  Arrays.<Object>stream(rows).forEach(row -> Array.setDouble(row, 0, 1));
                  return x;
                },
            "as one of two", x -> (x == null ? new double[1] : array)[0] = 1,
            "out of a list",
                x -> {
                  Array.setDouble(hidden.get(0), 0, 1);
                  return x;
                });
    return ways.entrySet().stream()
        .map(
            way ->
                DynamicTest.dynamicTest(
                    way.getKey(), () -> assertThat(copies(way.getValue())).isEqualTo(2)));
  }

  @Test
  void aLaterShipmentStartsFromTheClientsValues() throws Exception {
    Scalar.Of1<Object> function = x -> ++calls;
    assertThat(List.of(cluster.run(function), cluster.run(function))).containsExactly(1, 1);
  }

  @Test
  void aCopyOnWhichTheFunctionFailedIsNotUsedAgain() throws Exception {
    Code code = cluster.ship(x -> ++calls);
    try (Cluster.Task failing = cluster.start(code)) {
      failing.call(1L);
      failing.lease().spoil();
    }
    assertThat(cluster.run(code)).isEqualTo(1);
  }

  @Test
  void aStoreRetiresOnlyAfterItsIdleTime() throws Exception {
    Code code = cluster.ship(x -> x);
    try (Cluster.Task running = cluster.start(code)) {
      cluster.pass(Keeper.IDLE_LIMIT.multipliedBy(2));
      assertThat(cluster.store().retireIfIdleFor(Keeper.IDLE_LIMIT)).isFalse();
    }
    cluster.pass(Keeper.IDLE_LIMIT.minusSeconds(1));
    assertThat(cluster.store().retireIfIdleFor(Keeper.IDLE_LIMIT)).isFalse();
    cluster.pass(Duration.ofSeconds(1));
    assertThat(cluster.store().retireIfIdleFor(Keeper.IDLE_LIMIT)).isTrue();
    assertThat(cluster.store().lease(code)).isNull();
  }
}
