package dev.kindling.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Throwables;
import dev.kindling.ArrowIpc;
import dev.kindling.CancelledException;
import dev.kindling.Csv;
import dev.kindling.FunctionException;
import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import dev.kindling.udf.FrameFunction;
import dev.kindling.udf.PerExecutor;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.SimpleDateFormat;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What travels with a function that is written in a test class, which is not serializable. */
@SuppressWarnings({
  "NonFinalStaticField",
  "UnnecessaryLambda",
  "JavaUtilDate",
  "UnnecessaryStringBuilder"
})
@Tag("contract")
class ShippingIT extends SparkTest {
  private static final Logger LOG = LoggerFactory.getLogger(ShippingIT.class);
  private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("dd/MM/yyyy");
  private static final LongUnaryOperator TWICE = x -> 2 * x;
  private static final List<String> SEEN = new ArrayList<>();
  private static final Object SENTINEL = new int[0];

  @SuppressWarnings("DateFormatConstant")
  private static final SimpleDateFormat ISO_DAY = new SimpleDateFormat("yyyy-MM-dd");

  private static int setting;
  private static Socket socket;

  private int factor = 3;
  private final Thread clientOnly = Thread.currentThread();

  interface Shape extends Serializable {
    Map<String, Integer> SCALE = new HashMap<>();

    int area();

    default int scaled() {
      return area() * SCALE.get("by");
    }
  }

  record Square(int side) implements Shape {
    @Override
    public int area() {
      return side * side;
    }
  }

  @SuppressWarnings("ImmutableEnumChecker")
  enum Unit {
    ONE,
    TEN {
      @Override
      int size() {
        return 10 + extra;
      }
    };

    int extra;

    int size() {
      return 1;
    }
  }

  record Plain(String name, List<Integer> values) {}

  class Inner implements FrameFunction {
    private static final long serialVersionUID = 1;

    @Override
    public Frame apply(Frame f) {
      return Frame.row("x", factor + 1);
    }
  }

  private static Object result(FrameFunction function) {
    return value(numbers(1).apply(function));
  }

  private static long number(FrameFunction function) {
    return (Long) value(numbers(1).apply("x long", function));
  }

  private Frame tripled(Frame f) {
    return Frame.row("x", f.rowCount() * factor);
  }

  @Test
  void everyKindOfFunctionShipsWithOnlyTheFieldsThatItUses() {
    factor = 7;
    class Local implements FrameFunction {
      private static final long serialVersionUID = 1;

      @Override
      public Frame apply(Frame f) {
        return Frame.row("x", -1);
      }
    }
    int captured = 2;
    assertThat(clientOnly).isNotNull();
    assertThat(number(f -> Frame.row("x", factor * captured))).isEqualTo(14);
    assertThat(number(this::tripled)).isEqualTo(7);
    assertThat(number(new Inner())).isEqualTo(8);
    assertThat(number(new Local())).isEqualTo(-1);
    assertThat(
            number(
                new FrameFunction() {
                  @Override
                  public Frame apply(Frame f) {
                    return Frame.row("x", captured + factor);
                  }
                }))
        .isEqualTo(9);
  }

  @Test
  @Tag("once")
  void recordsEnumsAndInterfacesBringTheirState() {
    Shape.SCALE.put("by", 2);
    Unit.TEN.extra = 5;
    Shape shape = new Square(3);
    Unit unit = Unit.TEN;
    Plain plain = new Plain("p", List.of(1, 2));
    Frame lookup = Frame.row("k", "v");
    assertThat(
            result(
                f -> {
                  String name =
                      switch (unit) {
                        case ONE -> "one";
                        case TEN -> "ten";
                      };
                  return Frame.row(
                      "x",
                      shape.scaled()
                          + " "
                          + unit.size()
                          + " "
                          + name
                          + " "
                          + plain
                          + " "
                          + Unit.valueOf("ONE").size()
                          + lookup.rows());
                }))
        .isEqualTo("18 15 ten Plain[name=p, values=[1, 2]] 1[{k: v}]");
  }

  @Test
  @Tag("once")
  void staticsHaveTheirValueAtTheTimeOfApply() {
    FrameFunction read = f -> Frame.row("x", setting);
    setting = 1;
    Table first = numbers(1).apply("x int", read);
    setting = 2;
    Table second = numbers(1).apply("x int", read);
    setting = 3;
    assertThat(List.of(value(first), value(second))).containsExactly(1, 2);
  }

  @Test
  void oneFunctionsChangesToAStaticDoNotReachTheNext() {
    SEEN.add("client");
    FrameFunction add =
        f -> {
          SEEN.add("cluster");
          return Frame.row("x", SEEN.size());
        };
    assertThat(List.of(number(add), number(add))).containsExactly(2L, 2L);
  }

  @Test
  @SuppressWarnings("ReferenceEquality")
  void loggersFormattersAndLambdasInStaticsJustWork() {
    Object same = SENTINEL;
    assertThat(
            result(
                f -> {
                  LOG.debug("on the cluster");
                  return Frame.row(
                      "x",
                      DAY.format(LocalDate.of(2020, 1, 2))
                          + " "
                          + TWICE.applyAsLong(4)
                          + " "
                          + (same == SENTINEL));
                }))
        .isEqualTo("02/01/2020 8 true");
  }

  /** On a newer client these are the JDK's objects whose insides differ on the cluster. */
  @Test
  void theJdksObjectsArriveFromAnyRelease() throws Exception {
    DateTimeFormatter precise =
        DateTimeFormatter.ofPattern("d MMMM uuuu HH:mm:ss.SSS", Locale.GERMAN);
    Function<String, Integer> length =
        Function.<String>identity().andThen(String::trim).andThen(String::length);
    Comparator<String> order =
        Comparator.comparing(length).thenComparing(Comparator.reverseOrder());
    List<Object> values =
        List.of(
            BigDecimal.valueOf(2),
            Optional.of(Duration.ZERO),
            new StringBuilder("a"),
            new ConcurrentHashMap<>(Map.of("k", Set.of(1))),
            Pattern.compile("a+"));
    FrameFunction function =
        f ->
            Frame.row(
                "x",
                precise.format(LocalDateTime.of(2020, 3, 1, 0, 0))
                    + Stream.of("bb", "a", "c").sorted(order).toList()
                    + values);
    assertThat(result(function)).isEqualTo(function.apply(Frame.of()).column(0).get(0));
  }

  @Test
  void tasksThatRunAtOnceShareNoScratchSpace() {
    double[] scratch = new double[200_000];
    FrameFunction countWrong =
        f -> {
          long wrong = 0;
          for (long day : f.longs("id")) {
            scratch[0] = (double) day;
            String text = ISO_DAY.format(new Date(day * 86_400_000));
            wrong +=
                scratch[0] == (double) day && text.equals(LocalDate.ofEpochDay(day).toString())
                    ? 0
                    : 1;
          }
          return Frame.row("wrong", wrong);
        };
    ISO_DAY.setTimeZone(TimeZone.getTimeZone("UTC"));
    assertThat(
            spark
                .sql("select id from range(0, 400000, 1, 8)")
                .apply("wrong long", countWrong)
                .collect()
                .longs("wrong"))
        .hasSize(8)
        .containsOnly(0);
  }

  @Test
  void csvAndArrowWorkInsideAFunction() {
    FrameFunction convert =
        f -> {
          Path file =
              Files.writeString(Files.createTempFile("kindling", ".csv"), "a;b\n1,5;2020-01-02\n");
          try {
            ArrowIpc.write(Csv.read(file), file);
            return ArrowIpc.read(file);
          } finally {
            Files.delete(file);
          }
        };
    assertThat(rows(numbers(1).apply("a double, b date", convert)))
        .containsExactly("1.5 2020-01-02");
  }

  @Test
  @SuppressWarnings("SystemExitOutsideMain")
  void exitFailsTheFunctionAndNotTheServer() {
    assertThatThrownBy(
            () ->
                number(
                    f -> {
                      System.exit(3);
                      return f;
                    }))
        .isInstanceOf(FunctionException.class)
        .hasMessageContainingAll("tried to end the JVM with status 3", "ShippingIT.java");
  }

  @Test
  void busyLoopsGiveTheirSlotsBackAfterATimeout() {
    FrameFunction spin =
        f -> {
          double x = 2;
          while (x > 1) {
            x = Math.sqrt(x) + 1;
          }
          return f;
        };
    try (Spark hasty = Servers.connection().timeout(Duration.ofSeconds(2)).connect()) {
      assertThatThrownBy(
              () -> hasty.sql("select id from range(0, 4, 1, 4)").apply("id long", spin).collect())
          .isInstanceOf(CancelledException.class)
          .hasMessageContaining("inside a library");
    }
    assertThat(spark.range(100).count()).isEqualTo(100);
  }

  @Test
  @Tag("once")
  void describeListsWhatWouldTravel() {
    String key = "k3y-" + UUID.randomUUID();
    Frame listed = spark.describe(f -> Frame.row("x", key.length() + setting));
    assertThat(listed.schema()).hasToString("kind string, name string, bytes long, why string");
    assertThat(listed.rows().stream().map(row -> row.get("kind") + ": " + row.get("name")))
        .contains(
            "captured value: key (String)",
            "static field: dev.kindling.it.ShippingIT.setting",
            "class: dev.kindling.it.ShippingIT");
    assertThat(listed.rows().toString()).doesNotContain(key);
  }

  static final class Config implements Serializable {
    private static final long serialVersionUID = 1;
    final Map<String, Object> parts = new HashMap<>();
    FrameFunction function;
  }

  @Test
  @Tag("once")
  void whatCannotTravelIsRefusedHereWithThePathToIt() {
    Config config = new Config();
    config.parts.put("secret-key", List.of("secret-value", new Thread(() -> {})));
    assertThatThrownBy(() -> number(f -> Frame.row("x", config.parts.size())))
        .isInstanceOf(FunctionException.class)
        .hasMessage(
            """
        apply: a java.lang.Thread cannot be sent to the cluster, because it belongs to this JVM.
          path: the function -> config (Config) -> parts (HashMap) -> a value (List12) -> [1] (Thread)
          Capture only the data that the function needs, or build the value on the cluster with PerExecutor.of(() -> ...).""");
    socket = new Socket();
    assertThatThrownBy(() -> number(f -> Frame.row("x", socket.getPort())))
        .hasMessageContaining("static field dev.kindling.it.ShippingIT.socket (Socket)");
    assertThatThrownBy(() -> number(f -> Frame.row("x", clientOnly.getPriority())))
        .hasMessageContaining("this (ShippingIT) -> clientOnly (Thread)");
    assertThatThrownBy(() -> number(f -> spark.range(1).collect()))
        .hasMessageContainingAll("calls Spark.range", "does not exist on the cluster");
  }

  @Test
  @Tag("once")
  void aLambdaHeldByWhatItCapturesWorks() {
    Config config = new Config();
    config.function = f -> Frame.row("x", config.parts.size() + (config.function == null ? 0 : 5));
    assertThat(number(config.function)).isEqualTo(5);
    assertThat(number(f -> config.function.apply(f))).isEqualTo(5);
  }

  @Test
  void aCapturedSecretIsInNoPlanLogOrError() throws IOException {
    String key = "k3y-" + UUID.randomUUID();
    Table table = numbers(1).apply("x int", f -> Frame.row("x", key.length() / 0.3));
    List<String> shown =
        new ArrayList<>(List.of(table.explain(), table.toString(), spark.toString()));
    shown.add(
        Observe.stderr(
            () ->
                shown.add(
                    Throwables.getStackTraceAsString(
                        assertThrows(FunctionException.class, table::collect)))));
    shown.add(Files.readString(Servers.local().log()));
    assertThat(shown).noneMatch(text -> text.contains(key));
  }

  @Test
  void aPerExecutorValueIsBuiltOnceInEachJvm(@TempDir Path builds) throws IOException {
    Servers.local();
    String folder = builds.toString();
    PerExecutor<Long> process =
        PerExecutor.of(
            () -> {
              Observe.mark(folder, "built");
              Thread.sleep(200);
              return ProcessHandle.current().pid();
            });
    FrameFunction function = f -> Frame.row("pid", process.get());
    Table sixteen = spark.sql("select id from range(0, 16, 1, 16)");
    Set<String> jvms = new HashSet<>(rows(sixteen.apply("pid long", function)));
    jvms.addAll(rows(sixteen.apply("pid long", function)));
    assertThat(Observe.marks(builds, "built")).isEqualTo(jvms.size());
  }

  static final class Model {
    private final long[] weights = LongStream.range(0, 25_000_000).toArray();

    int identity() {
      return System.identityHashCode(this);
    }
  }

  @Test
  @Tag("once")
  void aModelOf200MegabytesThatIsOnlyReadIsRestoredOnceInEachJvm() {
    Servers.local();
    Model model = new Model();
    try (Spark own = Servers.connection().connect()) {
      Table scored =
          own.sql("select id from range(0, 8, 1, 8)")
              .apply(
                  "pid long, copy long, w long",
                  f ->
                      Frame.row(
                          "pid",
                          ProcessHandle.current().pid(),
                          "copy",
                          model.identity(),
                          "w",
                          model.weights[24_999_999]));
      Frame both = Frame.concat(List.of(scored.collect(), scored.collect()));
      assertThat(both.longs("w")).hasSize(16).containsOnly(24_999_999);
      assertThat(Arrays.stream(both.longs("copy")).distinct().count())
          .isLessThanOrEqualTo(Arrays.stream(both.longs("pid")).distinct().count());
    }
  }
}
