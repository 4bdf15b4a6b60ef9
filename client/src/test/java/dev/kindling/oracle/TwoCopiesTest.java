package dev.kindling.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.FunctionException;
import dev.kindling.udf.PerExecutor;
import dev.kindling.udf.Scalar;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** An object that both a recipe and the function hold is two on the cluster. */
class TwoCopiesTest {
  private final Cluster cluster = new Cluster();

  @AfterEach
  void close() {
    cluster.close();
  }

  private void assertRefused(String variable, Scalar.Of1<Object> function) {
    assertThatThrownBy(() -> cluster.ship(function))
        .isInstanceOf(FunctionException.class)
        .hasMessageContainingAll("each has its own copy", " -> " + variable + " (");
  }

  private void assertSameAsHere(Scalar.Of1<Object> function) throws Exception {
    assertThat(cluster.run(function)).isEqualTo(function.apply(1L));
  }

  @Test
  void aCounterThatTheRecipeRaisesIsRefused() {
    AtomicInteger builds = new AtomicInteger();
    PerExecutor<Integer> value = PerExecutor.of(builds::incrementAndGet);
    assertThatThrownBy(() -> cluster.ship(x -> value.get() + builds.get()))
        .hasMessage(
            """
            apply: an object that both the function and the recipe of a PerExecutor hold is changed by one of them, but on the cluster each has its own copy of it.
              path: the function -> builds (AtomicInteger)
              Keep it in the PerExecutor's value, and use it only from there.""");
  }

  @Test
  void aListThatTheFunctionFillsAndTheValueReadsIsRefused() {
    List<Object> seen = new ArrayList<>();
    PerExecutor<List<Object>> shared = PerExecutor.of(() -> seen);
    assertRefused("seen", x -> seen.add(x) ? shared.get().size() : 0);
  }

  @Test
  void soIsOneThatIsFilledThroughTheValue() {
    List<Object> seen = new ArrayList<>();
    PerExecutor<List<Object>> shared = PerExecutor.of(() -> seen);
    assertRefused("seen", x -> shared.get().add(x) ? seen.size() : 0);
  }

  @Test
  void anArrayThatAHelperFillsIsRefused() {
    double[] weights = new double[2];
    PerExecutor<Boolean> loaded = PerExecutor.of(() -> load(7L, weights));
    assertRefused("weights", x -> loaded.get() ? weights[0] : -1);
  }

  private static boolean load(long value, double[] into) {
    Arrays.fill(into, (double) value);
    return true;
  }

  @Test
  void aChangeInsideAMapIsRefused() {
    Map<String, int[]> counts = new HashMap<>(Map.of("builds", new int[1]));
    PerExecutor<Integer> value = PerExecutor.of(() -> ++counts.get("builds")[0]);
    assertRefused("counts", x -> value.get() + counts.get("builds")[0]);
  }

  static final class Settings {
    final List<String> notes;
    int size;
    int calls;

    Settings(List<String> notes) {
      this.notes = notes;
    }

    int load() {
      size = 3;
      return size;
    }
  }

  @Test
  void aFieldThatTheRecipeAssignsAndTheFunctionReadsIsRefused() {
    Settings settings = new Settings(List.of());
    PerExecutor<Integer> loaded = PerExecutor.of(settings::load);
    assertRefused("settings", x -> loaded.get() + settings.size);
  }

  @Test
  void aChangeThroughAnObjectThatWasGivenItIsRefused() {
    List<String> notes = new ArrayList<>();
    PerExecutor<Boolean> noted = PerExecutor.of(() -> new Settings(notes).notes.add("built"));
    assertRefused("notes", x -> noted.get() ? notes.size() : -1);
  }

  @Test
  void aChangeByAMethodReferenceThatWasCapturedIsRefused() {
    List<Object> seen = new ArrayList<>();
    Consumer<Object> note = seen::add;
    PerExecutor<List<Object>> shared = PerExecutor.of(() -> seen);
    assertThatThrownBy(
            () ->
                cluster.ship(
                    x -> {
                      note.accept(x);
                      return shared.get().size();
                    }))
        .hasMessageContainingAll("each has its own copy", " -> note -> ");
  }

  @Test
  void bothMayReadOneListWhileTheyFillOthers() throws Exception {
    List<String> names = new ArrayList<>(List.of("a", "b"));
    PerExecutor<Map<String, Integer>> places =
        PerExecutor.of(
            () -> {
              Map<String, Integer> found = new HashMap<>();
              names.forEach(name -> found.put(name, found.size()));
              return found;
            });
    assertSameAsHere(
        x -> {
          List<Object> result = new ArrayList<>(names);
          names.forEach(name -> result.add(places.get().get(name)));
          return result;
        });
  }

  @Test
  void eachMayAssignAFieldThatTheOtherDoesNotUse() throws Exception {
    Settings settings = new Settings(List.of());
    PerExecutor<Integer> loaded = PerExecutor.of(settings::load);
    assertSameAsHere(x -> loaded.get() + ++settings.calls);
  }
}
