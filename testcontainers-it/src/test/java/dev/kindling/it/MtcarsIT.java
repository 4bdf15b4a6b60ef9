package dev.kindling.it;

import static dev.kindling.Functions.col;
import static dev.kindling.local.FrameAssert.assertFrame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.Csv;
import dev.kindling.FunctionException;
import dev.kindling.Table;
import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Checkout;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.Sources;
import dev.kindling.it.support.SparkTest;
import dev.kindling.udf.FrameFunction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The thirteen steps of the mtcars workflow, with the example's own functions and R's answers. */
@Tag("contract")
class MtcarsIT extends SparkTest {
  private static final String THREE = "mpg double, cyl double, disp double";
  private static final FrameFunction COUNT = f -> Frame.row("x", f.rowCount());

  private static Frame mtcars;
  private static Table cars;
  private static FrameFunction fit;
  private static FrameFunction thriftiest;
  private static FrameFunction upgraded;

  @BeforeAll
  static void load(@TempDir Path folder) throws Exception {
    Frame read = Csv.read(Checkout.ROOT.resolve("examples/data/mtcars.csv"));
    mtcars =
        Frame.of(
            read.columns().stream().map(c -> Column.ofDoubles(c.name(), c.doubles())).toList());
    cars = spark.copyTo(mtcars);
    List<Path> classPath =
        new ArrayList<>(
            Checkout.jars(
                "org.ejml:ejml-simple:0.46.1",
                "org.apache.commons:commons-statistics-distribution:1.1"));
    String getter = "public class %s { public static FrameFunction get() { return Mtcars::%s; } }";
    classPath.add(
        Sources.compile(
            folder.resolve("classes"),
            classPath,
            Files.readString(Checkout.ROOT.resolve("examples/Mtcars.java"))
                .replaceFirst("(?s)/\\*\\*.*?\\*/", ""),
            getter.formatted("Fit", "fit"),
            getter.formatted("Best", "thriftiest"),
            getter.formatted("More", "thriftyAndUpgraded")));
    ClassLoader loader = Sources.loader(classPath);
    fit = Sources.function(loader, "Fit");
    thriftiest = Sources.function(loader, "Best");
    upgraded = Sources.function(loader, "More");
  }

  private static Frame expectedFit(String name) {
    return Csv.read(Checkout.resource("r/mtcars_fits.csv"))
        .filter(row -> name.equals(row.get("fit")))
        .drop("fit");
  }

  @Test
  void step1CountsEachPartitionAndLogsTheColumnsThatSaveTheTrial() {
    Servers.singleJvm();
    String log =
        Observe.stderr(
            () -> assertThat(rows(cars.apply(COUNT))).containsExactly("8", "8", "8", "8"));
    assertThat(log).contains("pass them: \"x int\"");
    assertThat(
            Observe.stderr(
                () ->
                    assertThat(cars.apply("x long", COUNT).collect().longs("x"))
                        .containsExactly(8, 8, 8, 8)))
        .doesNotContain("pass them");
  }

  @Test
  void step2ReturnsSeveralRows() {
    Servers.singleJvm();
    assertThat(
            cars.apply(f -> Frame.of(Column.ofInts("x", f.rowCount(), f.columnCount())))
                .collect()
                .longs("x"))
        .containsExactly(8, 11, 8, 11, 8, 11, 8, 11);
  }

  @Test
  void step3FindsNoPlaceForTheKey() {
    assertThatThrownBy(
            () -> cars.filter(col("am").eq(0)).groupBy("am").apply("x long", COUNT).collect())
        .isInstanceOf(FunctionException.class)
        .hasMessage(
            """
            apply: `columns` has no place for the key am (group am = 0.0).
              Grouped results carry their keys. Declare "am double, x long".""");
  }

  @ParameterizedTest
  @ValueSource(strings = {"am", "notam"})
  void steps4And5PutTheKeyInItsColumn(String key) {
    assertFrame(cars.groupBy("am").apply(key + " long, x long", COUNT).collect())
        .ignoringRowOrder()
        .isEqualTo(Frame.of(Column.ofLongs(key, 0, 1), Column.ofLongs("x", 19, 13)));
  }

  @Test
  void step6CountsByCylinders() {
    assertThat(rows(cars.groupBy("cyl").apply("cyl long, x long", COUNT)))
        .containsExactlyInAnyOrder("4 11", "6 7", "8 14");
  }

  @Test
  void step7GivesTheRowsBack() {
    assertThat(List.of(mtcars.rowCount(), mtcars.columnCount())).containsExactly(32, 11);
    assertFrame(cars.apply(f -> f).collect()).isEqualTo(mtcars);
  }

  @Test
  void step8KeepsThreeColumns() {
    FrameFunction three = f -> f.select("mpg", "cyl", "disp");
    assertFrame(cars.apply(three).collect()).isEqualTo(mtcars.select("mpg", "cyl", "disp"));
    assertFrame(cars.apply(THREE, three).collect()).isEqualTo(mtcars.select("mpg", "cyl", "disp"));
  }

  @Test
  void step9FindsTheBestOfEachPartition() {
    Servers.singleJvm();
    assertThat(cars.apply(THREE, thriftiest).collect().doubles("mpg"))
        .containsExactly(24.4, 22.8, 33.9, 30.4);
  }

  @Test
  void step10FiltersAndChanges() {
    Frame found = cars.apply(THREE, upgraded).collect();
    assertThat(found.doubles("mpg")).containsExactly(32.4, 30.4, 33.9, 27.3, 26, 30.4);
    assertThat(found.doubles("cyl")).containsOnly(5);
  }

  @Test
  void step11FitsHere() throws Exception {
    assertFrame(fit.apply(mtcars)).within(1e-6).isEqualTo(expectedFit("all"));
  }

  @Test
  void step12FitsEachPartitionWithALibraryThatSparkLacks() {
    Servers.singleJvm();
    Frame fits = cars.apply(fit).collect();
    assertThat(fits.rowCount()).isEqualTo(44);
    assertFrame(fits.head(11)).within(1e-6).isEqualTo(expectedFit("first 8 rows"));
  }

  @Test
  void step13FitsEachGroup() {
    Frame fits = cars.groupBy("am").apply(fit).collect();
    assertThat(fits.rowCount()).isEqualTo(22);
    assertThat(fits.columnNames()).startsWith("am");
    for (int am : List.of(0, 1)) {
      assertFrame(fits.filter(row -> row.getLong("am") == am).drop("am"))
          .within(1e-6)
          .isEqualTo(expectedFit("am=" + am));
    }
  }
}
