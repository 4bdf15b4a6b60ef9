package dev.kindling.it;

import static dev.kindling.Functions.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kindling.FunctionException;
import dev.kindling.QueryException;
import dev.kindling.Table;
import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.Shell;
import dev.kindling.it.support.SparkTest;
import dev.kindling.udf.FrameFunction;
import dev.kindling.udf.PerExecutor;
import dev.kindling.udf.ShippedFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** tryApply, applyColumns, applyRecords and shipFile on a server. Their logic has unit tests. */
class EverydayFunctionsIT extends SparkTest {
  private static final FrameFunction SHARE = f -> Frame.row("share", 6 / f.longs("k")[0]);

  private static Table keyed(int rows, int keys) {
    return spark
        .sql("select id % " + keys + " k, id from range(0, " + rows + ", 1, 3)")
        .groupBy("k");
  }

  private static Frame places(Frame rows) {
    return Frame.of(Column.ofLongs("place", LongStream.range(0, rows.rowCount()).toArray()));
  }

  @Test
  @Tag("contract")
  void tryApplyKeepsTheGoodGroups() {
    assertThat(rows(keyed(9, 3).tryApply(Schema.parse("k long, share long"), SHARE).arrange("k")))
        .satisfiesExactly(
            row -> assertThat(row).startsWith("0 null java.lang.ArithmeticException"),
            row -> assertThat(row).isEqualTo("1 6 null"),
            row -> assertThat(row).isEqualTo("2 3 null"));
  }

  @Test
  void tryApplyReportsTheFailureIfNoGroupGivesItsColumns() {
    assertThatThrownBy(() -> keyed(3, 1).tryApply(SHARE))
        .isInstanceOf(FunctionException.class)
        .hasMessageStartingWith("tryApply: the function threw java.lang.ArithmeticException");
  }

  @Test
  void tryApplyDoesNotHideTheFailureOfAFunctionBeforeIt() {
    Table second =
        keyed(3, 1).apply("k long, share long", SHARE).tryApply("k long", f -> f.select("k"));
    assertThatThrownBy(second::collect)
        .isInstanceOf(FunctionException.class)
        .hasMessageStartingWith("apply: the function threw");
  }

  @Test
  @Tag("contract")
  void applyColumnsGivesEachGroupItsRowsInTheTablesOrderAndKeepsThatOrder() {
    Frame result =
        keyed(200_000, 7)
            .applyColumns("place long", EverydayFunctionsIT::places)
            .ungroup()
            .mutate("number", rowNumber())
            .filter(expr("place != id div 7 or number != id + 1 or id = 0"))
            .collect();
    assertThat(result.longs("id")).containsExactly(0);
  }

  @Test
  void applyColumnsRunsOnceForEachGroupOfAnArrangedTable(@TempDir Path marks) {
    Servers.local();
    String folder = marks.toString();
    Table added =
        keyed(6, 2)
            .arrange(col("id").desc())
            .applyColumns(
                "place long",
                f -> {
                  Observe.mark(folder, "call");
                  return places(f);
                });
    assertThat(rows(added)).containsExactly("1 5 0", "0 4 0", "1 3 1", "0 2 1", "1 1 2", "0 0 2");
    assertThat(marks.toFile().list()).hasSize(2);
  }

  @Test
  void aFailedApplyColumnsReplaysTheGroupWithoutWhatItCarried() {
    Table added =
        keyed(4, 2)
            .arrange(col("id").negate())
            .applyColumns(
                "share long",
                f -> f.longs("k")[0] == 0 ? Frame.of() : places(f).rename("place", "share"));
    FunctionException failure = catchThrowableOfType(FunctionException.class, added::collect);
    assertThat(failure)
        .hasMessageStartingWith(
            "applyColumns: the function was given 2 rows and returned 0 (group k = 0)");
    assertThat(failure.replay())
        .isEqualTo(Frame.of(Column.ofLongs("k", 0, 0), Column.ofLongs("id", 2, 0)));
  }

  @Test
  void applyColumnsGroupsMapsByTheirMeaning() {
    Table maps =
        spark.sql("select if(id = 1, map(2, 2, 1, 1), map(1, 1, 2, 2)) m, id from range(3)");
    assertThat(
            rows(
                maps.groupBy("m")
                    .applyColumns("place long", EverydayFunctionsIT::places)
                    .ungroup()
                    .arrange("id")
                    .drop("m")))
        .containsExactly("0 0", "1 1", "2 2");
  }

  @Test
  void applyColumnsRefusesAnOrderThatItWouldLose() {
    assumeTrue(isAtLeast("4"), "needs collations");
    Table added =
        spark
            .sql("select collate(s, 'UTF8_LCASE') s, 1 k from values ('a'), ('B') t(s)")
            .arrange("s")
            .drop("s")
            .groupBy("k")
            .applyColumns("place long", EverydayFunctionsIT::places);
    assertThatThrownBy(added::collect)
        .isInstanceOf(QueryException.class)
        .hasMessageContaining("Arrange the table after applyColumns");
  }

  record Flight(int depDelay) {}

  record Delay(double meanDelay, int flights) {}

  @Test
  void applyRecordsNeedsNoDdlAndAddsTheKeys() {
    Table delays =
        keyed(5, 2)
            .rename("id", "dep_delay")
            .applyRecords(
                Flight.class,
                Delay.class,
                rows ->
                    List.of(
                        new Delay(
                            rows.stream().mapToInt(Flight::depDelay).average().orElseThrow(),
                            rows.size())));
    assertThat(delays.arrange("k").collect())
        .isEqualTo(
            Frame.builder("k long, meanDelay double, flights int")
                .add(0, 2, 3)
                .add(1, 2, 2)
                .build());
  }

  @Test
  @Tag("contract")
  void aShippedFileIsLoadedFromAPathAsItWasWhenItWasShipped(@TempDir Path folder) throws Exception {
    Path path = folder.resolve("model.bin");
    byte[] bytes = new byte[5 << 20];
    Arrays.fill(bytes, (byte) 1);
    ShippedFile first = spark.shipFile(Files.write(path, bytes));
    ShippedFile second = spark.shipFile(Files.writeString(path, "changed"));
    PerExecutor<Long> size = PerExecutor.of(() -> Files.size(first.path()));
    Table read =
        numbers(1)
            .apply(
                "size long, text string",
                f -> Frame.row("size", size.get(), "text", Files.readString(second.path())));
    assertThat(rows(read)).containsExactly(bytes.length + " changed");
  }

  @Test
  void shipFileRefusesAFileThatDoesNotExist(@TempDir Path folder) {
    assertThatThrownBy(() -> spark.shipFile(folder.resolve("none")))
        .isInstanceOf(FunctionException.class)
        .hasMessage("shipFile: there is no file or folder " + folder.resolve("none") + ".");
  }

  @Test
  void theCommandTakesParametersAndKeepsGoing() throws Exception {
    Shell.Exit exit =
        Shell.kindling(
                "apply",
                "--sql=select id k from range(:n)",
                "--group-by=k",
                "--param=n:int=2",
                "--param=total:long=6",
                "--keep-going",
                "--format=csv",
                "--fn=f -> Frame.row(\"share\", total / f.longs(\"k\")[0])")
            .run();
    assertThat(exit.err()).contains("1 group failed. The column `error` says why.");
    assertThat(exit.ok())
        .startsWith("k,share,error\n")
        .contains("\n0,,java.lang.ArithmeticException", "\n1,6,\n");
  }

  @Test
  void theCommandShowsCountersAndFailsIfNoGroupSucceeds() throws Exception {
    Shell.Exit exit =
        Shell.kindling(
                "apply",
                "--sql=select id k from range(2)",
                "--group-by=k",
                "--columns=k long",
                "--keep-going",
                "--fn=(f, part) -> { part.count(\"seen\", 1); throw new Exception(); }")
            .run();
    assertThat(exit.err())
        .contains("Counters: {seen=2}", "the function gave no rows, and 2 groups failed.");
    assertThat(exit.code()).isEqualTo(5);
  }
}
