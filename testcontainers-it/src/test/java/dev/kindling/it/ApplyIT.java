package dev.kindling.it;

import static dev.kindling.Functions.call;
import static dev.kindling.Functions.col;
import static dev.kindling.Functions.desc;
import static dev.kindling.Functions.expr;
import static dev.kindling.Functions.ifElse;
import static dev.kindling.Functions.lit;
import static dev.kindling.Functions.max;
import static dev.kindling.Functions.min;
import static dev.kindling.Functions.n;
import static dev.kindling.Functions.nullIf;
import static dev.kindling.Functions.sum;
import static dev.kindling.local.FrameAssert.assertFrame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Preconditions;
import com.google.common.base.Throwables;
import dev.kindling.FunctionException;
import dev.kindling.QueryException;
import dev.kindling.Table;
import dev.kindling.Udf;
import dev.kindling.frame.Column;
import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Row;
import dev.kindling.frame.Schema;
import dev.kindling.internal.task.FunctionRunner;
import dev.kindling.internal.task.Host;
import dev.kindling.internal.task.Job;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import dev.kindling.udf.FrameFunction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What apply promises about a function's input, its result and its failures. */
@Tag("contract")
class ApplyIT extends SparkTest {
  private static final FrameFunction COUNT = f -> Frame.row("n", f.rowCount());

  @Test
  void aGroupArrivesWholeWhateverTheBatchSize() {
    assertThat(
            rows(
                spark
                    .range(60_000)
                    .mutate("k", col("id").mod(2))
                    .groupBy("k")
                    .apply("k long, n long", COUNT)))
        .containsExactlyInAnyOrder("0 30000", "1 30000");
    assertThat(rows(numbers(30_000).apply("n long", COUNT))).containsExactly("30000");
  }

  @Test
  @Tag("once")
  void declaredColumnsMeanNoTrialRunAndNothingRunsEarly(@TempDir Path calls) throws IOException {
    Servers.local();
    String folder = calls.toString();
    Table result =
        spark
            .range(50)
            .mutate("k", lit("a"))
            .groupBy("k")
            .apply(
                "k string, n long",
                f -> {
                  Observe.mark(folder, "call");
                  Preconditions.checkArgument(f.rowCount() >= 20);
                  return COUNT.apply(f);
                });
    assertThat(result.schema()).hasToString("k string, n long");
    assertThat(Observe.marks(calls, "call")).isZero();
    assertThat(rows(result)).containsExactly("a 50");
    assertThat(Observe.marks(calls, "call")).isOne();
  }

  @Test
  void theTrialRunsOnceOnAWholePartEvenAfterEmptyOnes(@TempDir Path calls) throws IOException {
    Servers.local();
    String folder = calls.toString();
    FrameFunction recorded =
        f -> {
          Observe.mark(folder, "rows" + f.rowCount());
          return COUNT.apply(f);
        };
    Table late = spark.sql("select id, id % 6 k from range(0, 800, 1, 8) where id >= 200");
    assertThat(late.apply(recorded).schema()).hasToString("n int");
    assertThat(late.groupBy("k").apply(recorded).schema()).hasToString("k long, n int");
    assertThat(Observe.marks(calls, "rows100")).isEqualTo(2);
    assertThat(calls.toFile().list()).hasSize(2);
  }

  @Test
  @Tag("once")
  void valuesConvertOnlyWithoutLoss() {
    Table groups = spark.sql("select * from values 'a', 'b' t(k)").groupBy("k");
    FrameFunction mixed =
        f -> "a".equals(f.column("k").get(0)) ? Frame.row("x", 1) : Frame.row("x", 2.5);
    assertThat(rows(groups.apply("k string, x double", mixed)))
        .containsExactlyInAnyOrder("a 1.0", "b 2.5");
    assertThatThrownBy(() -> groups.apply("k string, x int", mixed).collect())
        .hasMessage(
            """
        apply: a result would change on its way into column `x`: 2.5 does not fit int (group k = b).
          Declare "x double", or convert the value in the function.""");
  }

  @Test
  void anAllNullColumnKeepsItsType() {
    Frame frame =
        Frame.of(Column.ofStrings("k", "A", "B"), Column.of("x", "int", Arrays.asList(null, null)));
    assertFrame(spark.copyTo(frame).apply(f -> f).collect()).isEqualTo(frame);
  }

  @Test
  void emptyPartsAndResultsKeepTheDeclaredSchema() {
    Table some = spark.sql("select * from values ('a', 1), ('b', null) t(k, x)");
    assertThat(
            rows(
                some.groupBy("k").apply("k string, x int", f -> f.filter(row -> !row.isNull("x")))))
        .containsExactly("a 1");
    assertThat(
            rows(
                spark
                    .range(3)
                    .repartition(8)
                    .apply("n long", COUNT)
                    .summarise(sum(col("n")), min(col("n")).gt(0))))
        .containsExactly("3 true");
    Frame none = Frame.builder("n long").build();
    assertFrame(spark.range(0).apply("n long", COUNT).collect()).isEqualTo(none);
    assertFrame(spark.range(5).apply("n long", f -> Frame.of()).collect()).isEqualTo(none);
    assertThatThrownBy(() -> spark.range(0).apply(COUNT))
        .hasMessageContaining("the table is empty");
  }

  record Price(BigDecimal amount, Label tag) {}

  record Label(String name, int size) {}

  @Test
  @Tag("once")
  void everyFormOfColumnsGivesTheSameSchema() {
    String ddl = "amount decimal(10,2), tag struct<name:string,size:int>";
    Schema built =
        Schema.of(
            new Field("amount", new DataType.Decimal(10, 2)),
            new Field("tag", new DataType.Struct(Schema.of(Label.class))));
    FrameFunction priced =
        f ->
            Frame.fromRecords(
                Price.class, List.of(new Price(new BigDecimal("1.5"), new Label("a", 2))));
    for (Table result :
        List.of(
            numbers(1).apply(ddl, priced),
            numbers(1).apply(built, priced),
            numbers(1)
                .apply(
                    "STRUCT<amount: DEC(10, 2), `tag`: STRUCT<name STRING, size INTEGER NOT NULL>>",
                    priced))) {
      assertThat(result.collect().schema()).isEqualTo(built);
      assertThat(result.collect().toRecords(Price.class))
          .containsExactly(new Price(new BigDecimal("1.50"), new Label("a", 2)));
    }
  }

  @Test
  @Tag("once")
  void badColumnsFailBeforeTheServerIsAsked() {
    assertThatThrownBy(() -> spark.table("no_such_table").apply("x lng", COUNT))
        .isInstanceOf(QueryException.class)
        .hasMessage(
            """
        apply: `columns` is not Spark DDL such as "id long, x double": expected a type, such as long, double, string, date or array<int>
          x lng
            ^""");
  }

  @Test
  @Tag("once")
  void columnsAreMatchedByName() {
    assertThat(rows(numbers(1).apply("a int, b int", f -> Frame.row("b", 2, "a", 1))))
        .containsExactly("1 2");
    assertThatThrownBy(
            () -> numbers(1).apply("a int, b int", f -> Frame.row("bb", 2, "a", 1)).collect())
        .hasMessage(
            """
        apply: the function's columns are not those that `columns` declares (partition 0).
          declared: a, b
          returned: bb, a
          missing: b
          extra: bb
          Rename them, or declare "bb int, a int".""");
    assertThatThrownBy(() -> numbers(1).apply("a int", f -> null).collect())
        .hasMessageContaining("returned null");
  }

  @Test
  @Tag("once")
  void aKeyFillsAColumnOfAnotherNameOnlyInItsOwnPlace() {
    Table months = spark.sql("select 7L month").groupBy("month");
    List<Table> renamed = new ArrayList<>();
    assertThat(Observe.stderr(() -> renamed.add(months.apply("m long, n long", COUNT))))
        .contains("the key `month` fills the column `m`");
    assertThat(rows(renamed.get(0))).containsExactly("7 1");
    assertThatThrownBy(() -> months.apply("n long, late long", COUNT).collect())
        .hasMessageContaining("missing: late");
  }

  @Test
  @Tag("once")
  void aTrialThatSeesOnlyNullsSaysWhatToDeclare() {
    assertThatThrownBy(() -> numbers(1).apply(f -> Frame.row("n", 1, "warning", null)))
        .hasMessageContainingAll(
            "cannot tell the type of warning", "in place of void: \"n int, warning void\"");
  }

  @Test
  void textThatIsNotUtf8PassesUnchangedAndKeepsItsGroups() {
    Table names =
        spark.sql(
            "select k, array(named_struct('s', k)) nested from (select string(unhex(h)) k from values '4DFC6C', '4DF66C' t(h))");
    Table same = names.groupBy("k").apply(names.schema(), f -> f.rowCount() == 1 ? f : Frame.of());
    assertThat(rows(same.select(expr("hex(k)").as("a"), expr("hex(nested[0].s)").as("b"))))
        .containsExactlyInAnyOrder("4DFC6C 4DFC6C", "4DF66C 4DF66C");
  }

  @Test
  void inputsAreMatchedByNameAfterTheirTableIsReplaced() {
    String name = freshName();
    spark.sql("select 1L quantity, 100L price").createView(name);
    Table orders = spark.table(name);
    assertThat(orders.schema()).hasToString("quantity long, price long");
    spark.sql("create or replace temp view " + name + " as select 200L price, 2L quantity");
    assertThat(value(orders.apply("quantity long", f -> f.select("quantity")))).isEqualTo(2L);
  }

  /** Brings its own runner, as a function in another language would. */
  record Numbering(String folder) implements FrameFunction, FunctionRunner.Opener {
    @Override
    public Frame apply(Frame f) {
      throw new AssertionError("the runner is used in its place");
    }

    @Override
    public FunctionRunner open(Job.Shape shape, Schema declared, Host host) {
      return new FunctionRunner() {
        private int parts;

        @Override
        public Stream<Frame> run(Input input) throws InterruptedException {
          return Stream.of(Frame.row("nth", ++parts, "rows", input.whole().rowCount()));
        }

        @Override
        public void close() {
          try {
            Observe.mark(folder, "closed");
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        }
      };
    }
  }

  @Test
  @Tag("once")
  void aFunctionsOwnRunnerIsOpenedOnceForATaskAndClosed(@TempDir Path marks) throws IOException {
    Servers.local();
    Table groups = numbers(6).mutate("k", col("id").mod(3)).groupBy("k");
    Frame numbered =
        groups.apply("k long, nth long, rows long", new Numbering(marks.toString())).collect();
    assertThat(numbered.longs("rows")).containsExactly(2, 2, 2);
    assertThat(Observe.marks(marks, "closed"))
        .isEqualTo(java.util.Arrays.stream(numbered.longs("nth")).filter(nth -> nth == 1).count());
  }

  private static Frame failOnSeven(Frame group) {
    if (group.longs("k")[0] == 7) {
      throw new IllegalStateException("bad row");
    }
    return group.select("id");
  }

  @Test
  void aFailureNamesClassMessageLineAndKeyAndCanBeReplayed() {
    Table grouped = spark.range(100).mutate("k", col("id").mod(10)).groupBy("k");
    FunctionException error =
        assertThrows(
            FunctionException.class,
            () ->
                grouped
                    .apply("k long, id long", ApplyIT::failOnSeven)
                    .filter(col("id").ge(0))
                    .count());
    Frame group = error.replay();
    assertThat(group.longs("id")).containsExactlyInAnyOrder(7, 17, 27, 37, 47, 57, 67, 77, 87, 97);
    int line =
        assertThrows(IllegalStateException.class, () -> failOnSeven(group))
            .getStackTrace()[0]
            .getLineNumber();
    assertThat(error)
        .hasMessage(
            "apply: the function threw java.lang.IllegalStateException: bad row (group k = 7)\n  at dev.kindling.it.ApplyIT.failOnSeven(ApplyIT.java:"
                + line
                + ")");
    assertThat(error.thrownClass()).contains("java.lang.IllegalStateException");
    assertThat(Throwables.getStackTraceAsString(error)).doesNotContain("org.apache.spark");
  }

  @Test
  void aLocalServerKeepsUploadsOutOfTheWorkingFolder() {
    Servers.local();
    assertThat(value(numbers(1).apply("id long", f -> f))).isEqualTo(0L);
    assertThat(Path.of("artifacts")).doesNotExist();
  }

  @Test
  void aFailureInTheMiddleOfAWriteIsShownOrSaysHowToSeeIt() {
    Table failing =
        numbers(20_000)
            .applyBatches(
                "id long",
                batches ->
                    batches.map(
                        f -> {
                          if (f.column("id").getLong(0) > 0) {
                            throw new IllegalStateException("second batch");
                          }
                          return f;
                        }));
    ThrowingCallable write = () -> failing.write().table(freshName());
    if (!isAtLeast("4")) {
      assertThatThrownBy(write)
          .hasMessageContainingAll("TASK_WRITE_FAILED", "count() on the table");
    }
    assertThatThrownBy(isAtLeast("4") ? write : failing::count)
        .isInstanceOf(FunctionException.class)
        .hasMessageContaining("IllegalStateException: second batch");
  }

  @Test
  void aPartitionsFailureSurvivesAHugeMessageAndKeepsItsCause() {
    FunctionException error =
        assertThrows(
            FunctionException.class,
            () ->
                spark
                    .sql("select id from range(0, 9, 1, 3)")
                    .apply(
                        "id long",
                        (f, part) -> {
                          if (part.partition() == 1) {
                            throw new AssertionError(
                                "noise " + new BigInteger(100_000, new Random(1)),
                                new IOException("disk"));
                          }
                          return f;
                        })
                    .collect());
    assertThat(error)
        .hasMessageContainingAll(
            "java.lang.AssertionError: noise",
            "(partition 1)",
            "ApplyIT.java",
            "caused by java.io.IOException: disk");
    assertThat(error.replay().longs("id")).containsExactly(3, 4, 5);
  }

  @Test
  void sparksOwnErrorUpstreamIsNotBlamedOnTheFunctionNorSwallowedByIt() {
    Table failing =
        numbers(20_000)
            .filter(ifElse(col("id").lt(15_000), true, call("raise_error", "upstream").isNull()));
    assertThatThrownBy(
            () ->
                failing
                    .applyBatches(
                        "n long",
                        batches -> {
                          try {
                            return Stream.of(
                                Frame.row("n", batches.mapToLong(Frame::rowCount).sum()));
                          } catch (RuntimeException e) {
                            return Stream.empty();
                          }
                        })
                    .collect())
        .isInstanceOf(QueryException.class)
        .hasMessageContaining("upstream");
  }

  @Test
  void theKeyThePartitionAndAnOrderAreAvailable() {
    Table table =
        spark.range(12).mutate(col("id").mod(2).as("a"), col("id").mod(3).cast("string").as("b"));
    Table ordered =
        table
            .arrange(desc("id"))
            .groupBy("a", "b")
            .apply(
                "a long, b string, seen string",
                (f, part) -> Frame.row("seen", part.key() + " " + f.column("id").values()));
    assertThat(rows(ordered))
        .hasSize(6)
        .contains("1 2 {a: 1, b: 2} [11, 5]", "0 0 {a: 0, b: 0} [6, 0]");
    assertThat(
            rows(
                spark
                    .sql("select id from range(0, 6, 1, 3)")
                    .apply(
                        (f, part) ->
                            Frame.row("p", part.partition(), "keys", part.key().schema().size()))))
        .containsExactly("0 0", "1 0", "2 0");
  }

  @Test
  void cogroupPairsTheRowsOfEachKey() {
    Table left =
        spark
            .sql("select * from values (1, 'a'), (1, 'b'), (2, 'c'), (null, 'd') t(k, v)")
            .arrange(desc("v"))
            .groupBy("k");
    Table right =
        spark
            .sql("select * from values (1L, 1.5d), (3L, 2.5d), (null, 3.5d) t(key, v)")
            .groupBy("key");
    assertThat(
            rows(
                left.cogroup(
                    right,
                    "k long, both string",
                    (a, b, part) ->
                        Frame.row("both", a.column("v").values() + "" + b.column("v").values()))))
        .containsExactlyInAnyOrder("1 [b, a][1.5]", "2 [c][]", "3 [][2.5]", "null [d][3.5]");
    FunctionException error =
        assertThrows(
            FunctionException.class,
            () ->
                left.cogroup(
                        right, "k long, x int", (a, b, part) -> Frame.row("x", 1 / a.rowCount()))
                    .collect());
    assertThat(error)
        .hasMessageStartingWith(
            "cogroup: the function threw java.lang.ArithmeticException: / by zero (group k = 3)");
    assertThat(error.replayAll())
        .containsExactly(Frame.builder("k int, v string").build(), Frame.row("key", 3L, "v", 2.5));
  }

  @Test
  void applyBatchesKeepsStateAcrossTheBatchesOfAGroup() {
    Table running =
        spark
            .range(50_000)
            .mutate("k", col("id").mod(2))
            .arrange("id")
            .groupBy("k")
            .applyBatches(
                "k long, seen long, last long",
                batches -> {
                  AtomicLong seen = new AtomicLong();
                  return batches.map(
                      f ->
                          Frame.row(
                              "seen",
                              seen.addAndGet(f.rowCount()),
                              "last",
                              f.column("id").getLong(f.rowCount() - 1)));
                });
    assertThat(
            rows(
                running
                    .groupBy("k")
                    .summarise(
                        n().gt(2), max(col("seen")), call("max_by", col("last"), col("seen")))))
        .containsExactly("0 true 25000 49998", "1 true 25000 49999");
    assertThat(
            rows(
                spark
                    .range(50_000)
                    .mutate("k", col("id").mod(2))
                    .groupBy("k")
                    .applyBatches(
                        "k long, n long",
                        (batches, part) -> Stream.of(Frame.row("n", part.key().getLong("k"))))))
        .containsExactlyInAnyOrder("0 0", "1 1");
  }

  @Test
  @Tag("soak")
  void aGroupLargerThanTheHeapStreamsOrIsRefusedByName() {
    Servers.local();
    Table huge =
        spark
            .sql(
                "select 'big' k, repeat(cast(id % 10 as string), 200000) text from range(0, 8000, 1, 2)")
            .groupBy("k");
    assertThat(
            rows(
                huge.applyBatches(
                    "k string, n long",
                    batches ->
                        Stream.of(Frame.row("n", batches.mapToLong(Frame::rowCount).sum())))))
        .containsExactly("big 8000");
    assertThatThrownBy(
            () -> huge.filter(col("text").lt("3")).apply("k string, n long", COUNT).collect())
        .hasMessageContainingAll("too large for one frame", "(group k = big)", "applyBatches");
    assertThat(rows(numbers(3).apply("n long", COUNT))).containsExactly("3");
  }

  @Test
  void functionsChainAndTheirResultCanBeCached(@TempDir Path calls) throws IOException {
    Servers.local();
    String folder = calls.toString();
    Table nested =
        numbers(2)
            .apply(
                "xs array<long>, m map<string,int>",
                f -> {
                  Observe.mark(folder, "call");
                  return Frame.row("xs", f.longs("id"), "m", Map.of("a", 1));
                })
            .apply("xs array<long>, m map<string,int>", f -> f)
            .cache();
    assertThat(rows(nested)).containsExactly("[0, 1] {a -> 1}");
    assertThat(rows(nested.apply("n long", f -> Frame.row("n", f.rowCount() + 1))))
        .containsExactly("2");
    assertThat(Observe.marks(calls, "call")).isOne();
    nested.uncache();
  }

  @Test
  void scalarFunctionsWorkInExpressionsAndInSql() {
    int step = 10;
    Udf add = Udf.of("x long", "long", (Long x) -> x == null ? -1 : x + step);
    Udf describe =
        Udf.of(
            "day date, tags array<string>, at struct<x:double>",
            "map<string,date>",
            (LocalDate day, List<String> tags, Row at) ->
                Map.of(tags + "" + at.getDouble("x"), day.plusDays(1)));
    assertThat(
            rows(
                spark
                    .range(2)
                    .select(add.call(col("id")).as("a"), add.call(nullIf(col("id"), 0)).as("b"))))
        .containsExactly("10 -1", "11 11");
    assertThat(
            rows(
                numbers(1)
                    .select(
                        describe
                            .call(LocalDate.of(1582, 10, 9), List.of("a"), Row.of("x", 1.5))
                            .as("m"))))
        .containsExactly("{[a]1.5 -> 1582-10-10}");
    spark.register("add_ten", add);
    spark.register(
        "joined", Udf.of("a string, b int", "string", (String a, Integer b) -> a.repeat(b)));
    assertThat(rows(spark.sql("select add_ten(x), joined('ab', x) from values 2 t(x)")))
        .containsExactly("12 abab");
  }

  @Test
  void aScalarFunctionsFailureIsAFunctionError() {
    assertThatThrownBy(
            () ->
                numbers(1)
                    .mutate("y", Udf.of("x long", "long", (Long x) -> 1 / x).call(col("id")))
                    .collect())
        .isInstanceOf(FunctionException.class)
        .hasMessageContainingAll("java.lang.ArithmeticException: / by zero", "ApplyIT.java");
  }
}
