package dev.kindling.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import dev.kindling.internal.loader.Code;
import dev.kindling.udf.PerExecutor;
import dev.kindling.udf.Scalar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A {@link PerExecutor} is built once for as long as its recipe is the same, and closed in the end.
 */
@SuppressWarnings("all")
class PerExecutorTest {
  private static int threshold;
  private static int calls;
  private static final AtomicInteger BUILDS = new AtomicInteger();

  private final Cluster cluster = new Cluster();
  private String path = "model";
  private final int[] scratch = new int[1];

  interface Scorer {
    int score(Input input);
  }

  enum Kind {
    SMALL,
    LARGE
  }

  static class Input {
    final int value;

    private Input(int value) {
      this.value = value;
    }
  }

  /** Nothing of it is public, and some of it is private to this nest. */
  static class Model implements Scorer {
    static final Model NONE = new Model("none");
    final String id = UUID.randomUUID().toString();
    private final String name;
    Kind kind = Kind.LARGE;

    private Model(String name) {
      this.name = name;
    }

    String id() {
      return id;
    }

    private String name() {
      return name;
    }

    static int half(int value) {
      return value / 2;
    }

    @Override
    public int score(Input input) {
      return 2 * input.value;
    }

    int with(Scorer other) {
      return other.score(new Input(1));
    }
  }

  static class Special extends Model {
    Special() {
      super("special");
    }

    @Override
    String id() {
      return "overridden";
    }
  }

  /** It writes its name to a file as it is closed. */
  record Closing(String file, String name) implements AutoCloseable {
    @Override
    public void close() throws IOException {
      Files.writeString(
          Path.of(file),
          name + "\n",
          java.nio.file.StandardOpenOption.CREATE,
          java.nio.file.StandardOpenOption.APPEND);
    }
  }

  @AfterEach
  void close() {
    cluster.close();
  }

  @Test
  void twoFunctionsGetOneValueOfTheUsersOwnClass() throws Exception {
    PerExecutor<Model> model = PerExecutor.of(() -> new Model("a"));
    assertThat(cluster.run(x -> model.get().id()))
        .isEqualTo(cluster.run(x -> model.get().name().isEmpty() ? "" : model.get().id));
  }

  @Test
  void aStaticThatOnlyTheFunctionReadsBuildsNothingAgain() throws Exception {
    PerExecutor<Model> model = PerExecutor.of(() -> new Model("a"));
    Set<Object> ids = new HashSet<>();
    for (threshold = 0; threshold < 12; threshold++) {
      ids.add(cluster.run(x -> threshold < 0 ? "" : model.get().id()));
      System.gc();
    }
    assertThat(ids).hasSize(1);
  }

  @Test
  void anotherPerExecutorOrLibraryBuildsNothingAgain() throws Exception {
    PerExecutor<Model> model = PerExecutor.of(() -> new Model("a"));
    PerExecutor<Splitter> other = PerExecutor.of(() -> Splitter.on(' '));
    assertThat(cluster.run(x -> model.get().id()))
        .isEqualTo(cluster.run(x -> other.get().splitToList(model.get().id()).get(0)));
  }

  @Test
  void slotsWithTheirOwnStaticsShareOneValue() throws Exception {
    PerExecutor<Model> model = PerExecutor.of(() -> new Model("a"));
    Code code = cluster.ship(x -> ++calls + model.get().id());
    try (Cluster.Task first = cluster.start(code);
        Cluster.Task second = cluster.start(code)) {
      assertThat(first.call(1L)).isEqualTo(second.call(1L));
    }
  }

  @Test
  void aCapturedObjectIsSharedByAskingForIt() throws Exception {
    AtomicInteger count = new AtomicInteger(5);
    PerExecutor<AtomicInteger> shared = PerExecutor.of(() -> count);
    Code code = cluster.ship(x -> shared.get().incrementAndGet());
    try (Cluster.Task first = cluster.start(code);
        Cluster.Task second = cluster.start(code)) {
      assertThat(List.of(first.call(1L), second.call(1L))).containsExactly(6, 7);
    }
  }

  @Test
  void aRecipeThatCapturesThisDoesNotShareIt() throws Exception {
    PerExecutor<Model> model = PerExecutor.of(() -> new Model(path));
    Code code = cluster.ship(x -> model.get().name() + ++scratch[0] + ++calls);
    try (Cluster.Task first = cluster.start(code);
        Cluster.Task second = cluster.start(code)) {
      assertThat(List.of(first.call(1L), second.call(1L))).containsExactly("model11", "model11");
    }
  }

  @Test
  void theValuesClassesWorkFromTheFunctionAsTheyDoHere() {
    PerExecutor<Map<String, Model>> models =
        PerExecutor.of(() -> Map.of("a", new Model("a"), "none", Model.NONE));
    Model none = Model.NONE;
    Kind large = Kind.LARGE;
    Input input = new Input(4);
    Function<Model, String> name = Model::name;
    Scalar.Of1<Object> function =
        x -> {
          Model model = models.get().get("a");
          Supplier<String> bound = model::name;
          Function<Integer, Input> make = Input::new;
          return List.of(
              model.score(input)
                  + model.score(new Input(Model.half(6)))
                  + model.score(make.apply(1)),
              model.with(other -> other.value + 7),
              name.apply(model) + bound.get() + model.name,
              model.kind == large && none == Model.NONE && models.get().get("none") == none,
              switch (model.kind) {
                case SMALL -> "small";
                case LARGE -> "large";
              },
              ((Model) new Special()).id());
        };
    assertThat(Oracle.compare(cluster, function)).isEmpty();
  }

  @Test
  void aRecipeMayUseAnother() throws Exception {
    PerExecutor<Model> inner = PerExecutor.of(() -> new Model("inner"));
    PerExecutor<List<Model>> outer = PerExecutor.of(() -> List.of(inner.get()));
    assertThat(cluster.run(x -> outer.get().get(0) == inner.get())).isEqualTo(true);
  }

  @Test
  void aRecipeThatChangesIsBuiltAgainAndItsOldValueIsClosed(@TempDir Path folder) throws Exception {
    Path log = folder.resolve("log");
    String file = log.toString();
    PerExecutor<Closing> value = PerExecutor.of(() -> new Closing(file, path));
    assertThat(cluster.run(x -> value.get().name())).isEqualTo("model");
    path = "newer";
    assertThat(cluster.run(x -> value.get().name())).isEqualTo("newer");
    while (!Files.exists(log) || Files.size(log) == 0) {
      Thread.sleep(5);
    }
    assertThat(log).hasContent("model");
  }

  @Test
  void allValuesAreClosedInTheEndWithTheNewestFirst(@TempDir Path folder) throws Exception {
    String file = folder.resolve("log").toString();
    for (int i = 0; i < 35; i++) {
      String name = Integer.toString(i);
      PerExecutor<Closing> value = PerExecutor.of(() -> new Closing(file, name));
      cluster.run(x -> value.get());
    }
    assertThat(Path.of(file)).doesNotExist();
    cluster.close();
    assertThat(Files.readAllLines(Path.of(file)))
        .isEqualTo(IntStream.range(0, 35).mapToObj(i -> Integer.toString(34 - i)).toList());
  }

  @Test
  void aCloseThatBlocksHoldsNoTaskUp(@TempDir Path folder) throws Exception {
    String gate = folder.resolve("gate").toString();
    PerExecutor<AutoCloseable> value =
        PerExecutor.of(
            () -> {
              boolean blocks = path.equals("model");
              return () -> {
                while (blocks && !Files.exists(Path.of(gate))) {
                  Thread.sleep(5);
                }
              };
            });
    cluster.run(x -> value.get());
    path = "newer";
    assertThat(cluster.run(x -> value.get() != null)).isEqualTo(true);
    Files.createFile(Path.of(gate));
  }

  @Test
  void aStaticThatARecipeChangesAndTheFunctionReadsIsRefused() {
    PerExecutor<Integer> value = PerExecutor.of(() -> BUILDS.incrementAndGet());
    assertThatThrownBy(() -> cluster.ship(x -> value.get() + BUILDS.get()))
        .hasMessageContainingAll("PerExecutorTest.BUILDS", "its own copy");
  }

  @Test
  void whatARecipeCannotTakeIsRefusedByName() {
    Thread worker = new Thread(() -> {});
    PerExecutor<String> value = PerExecutor.of(() -> worker.getName());
    assertThatThrownBy(() -> cluster.ship(x -> value.get()))
        .hasMessageContaining("the recipe of a PerExecutor -> worker (Thread)");
  }
}
