package dev.kindling.it;

import static dev.kindling.local.FrameAssert.assertFrame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.Table;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Checkout;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.Shell;
import dev.kindling.it.support.SparkTest;
import dev.kindling.polyglot.PythonFunction;
import dev.kindling.testing.Installed;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The mtcars workflow in R and in pandas, a scikit-learn model, and the command line. */
@Tag("slow")
class ScriptWorkflowsIT extends SparkTest {
  private static final String THREE = "mpg double, cyl double, disp double";
  private static final Path STEPS =
      Checkout.ROOT.resolve("testcontainers-it/src/test/resources/python/mtcars.py");
  private static final Path CSV = Checkout.ROOT.resolve("examples/data/mtcars.csv");

  private final Frame mtcars = ScriptSupport.mtcars();
  private final Table cars = spark.copyTo(mtcars);

  @TempDir Path folder;

  @BeforeAll
  static void needFourSlotsHere() {
    ScriptSupport.assumeExecutorsHere();
    Assumptions.assumeTrue(Servers.MASTER.equals("local[4]"), "needs local[4]");
  }

  private static PythonFunction step(String name) {
    return PythonFunction.file(STEPS, name).interpreter(Installed.python("scipy"));
  }

  @Test
  void theExampleInRPrintsAllThirteenSteps() throws Exception {
    Installed.r("broom");
    assertThat(
            Shell.kindling("run", Checkout.ROOT.resolve("examples/MtcarsInR.java"))
                .run()
                .ok()
                .replaceAll(" +", " "))
        .containsSubsequence(
            "\n1. ",
            "\n 8\n 8\n 8\n 8\n",
            "\n2. ",
            "\n 8\n 11\n".concat(" 8\n 11\n".repeat(3)),
            "\n3. ",
            "no place for the key am",
            "\n4. ",
            " 0 19\n 1 13\n",
            "\n5. ",
            "notam",
            " 0 19\n 1 13\n",
            "\n6. ",
            " 4 11\n 6 7\n 8 14\n",
            "\n7. ",
            " 21.4 4.0 121.0 109.0 4.11 2.78 18.6 1.0 1.0 4.0 2.0\n",
            "\n8. ",
            " 21.4 4.0 121.0\n",
            "\n9. ",
            " 24.4 ",
            " 22.8 ",
            " 33.9 ",
            " 30.4 ",
            "\n10. ",
            " 32.4 5.0 ",
            " 30.4 5.0 ",
            " 33.9 5.0 ",
            " 27.3 5.0 ",
            " 26.0 5.0 ",
            " 30.4 5.0 ",
            "\n11. ",
            "\n(Intercept) 12.30337 18.71788 0.6573058 0.5181244\n",
            "\n12. ",
            "\n(Intercept) -18.57724 NaN NaN NaN\n",
            "\n13. ",
            " 1.0 wt -10.5419 4.995806 -2.11015 0.1253493\n");
  }

  @Test
  void pandasCountsRowsAndColumns() {
    assertThat(rows(cars.apply(step("count")))).containsExactly("8", "8", "8", "8");
    assertThat(rows(cars.apply("x long", step("count")))).containsExactly("8", "8", "8", "8");
    assertThatThrownBy(cars.groupBy("am").apply("x long", step("count"))::collect)
        .hasMessageContaining("no place for the key am");
    assertThat(rows(cars.groupBy("am").apply("am long, x long", step("count"))))
        .containsExactlyInAnyOrder("0 19", "1 13");
    assertThat(rows(cars.groupBy("am").apply("notam long, x long", step("count"))))
        .containsExactlyInAnyOrder("0 19", "1 13");
    assertThat(rows(cars.groupBy("cyl").apply("cyl long, x long", step("count"))))
        .containsExactlyInAnyOrder("4 11", "6 7", "8 14");
    assertThat(cars.apply(step("shape")).collect().longs("x"))
        .containsExactly(8, 11, 8, 11, 8, 11, 8, 11);
  }

  @Test
  void pandasPicksRowsAndColumns() {
    assertFrame(cars.apply(step("same")).collect()).isEqualTo(mtcars);
    assertFrame(cars.apply(step("three")).collect()).isEqualTo(mtcars.select("mpg", "cyl", "disp"));
    assertFrame(cars.apply(THREE, step("three")).collect())
        .isEqualTo(mtcars.select("mpg", "cyl", "disp"));
    assertThat(cars.apply(THREE, step("thriftiest")).collect().doubles("mpg"))
        .containsExactly(24.4, 22.8, 33.9, 30.4);
    Frame upgraded = cars.apply(THREE, step("upgraded")).collect();
    assertThat(upgraded.doubles("mpg")).containsExactly(32.4, 30.4, 33.9, 27.3, 26, 30.4);
    assertThat(upgraded.doubles("cyl")).containsOnly(5);
  }

  @Test
  void pandasFitsWhatRDoes() throws Exception {
    ScriptSupport.assertFit(step("fit").apply(mtcars), "all");
    Frame byPartition = cars.apply(step("fit")).collect();
    assertThat(byPartition.rowCount()).isEqualTo(44);
    ScriptSupport.assertFit(byPartition.head(11), "first 8 rows");
    Frame byGearbox = cars.groupBy("am").apply(step("fit")).collect();
    assertThat(byGearbox.columnNames()).startsWith("am", "term");
    ScriptSupport.assertFit(byGearbox.filter(row -> row.getDouble("am") == 0).drop("am"), "am=0");
    ScriptSupport.assertFit(byGearbox.filter(row -> row.getDouble("am") == 1).drop("am"), "am=1");
  }

  @Test
  void aJoblibModelPredictsWhatItDoesInPython() throws Exception {
    String python = Installed.python("sklearn", "joblib");
    String train =
        """
        import sys, joblib, pandas as pd
        from sklearn.ensemble import RandomForestRegressor
        cars = pd.read_csv(sys.argv[1], dtype=float, float_precision="round_trip")
        model = RandomForestRegressor(20).fit(cars[["wt", "hp"]], cars.mpg)
        joblib.dump(model, sys.argv[2])
        print(*model.predict(cars[["wt", "hp"]]))
        """;
    Path model = folder.resolve("model.joblib");
    double[] wanted =
        Pattern.compile(" ")
            .splitAsStream(Shell.of(python, "-c", train, CSV, model).run().ok().strip())
            .mapToDouble(Double::parseDouble)
            .toArray();
    PythonFunction score =
        PythonFunction.of(
            "import joblib\nmodel = joblib.load(model)\nlambda df: model.predict(df[['wt', 'hp']])");
    assertThat(
            cars.applyColumns("pred double", score.with("model", model).interpreter(python))
                .collect()
                .doubles("pred"))
        .hasSize(32)
        .isEqualTo(wanted);
  }

  @Test
  void theCommandRunsAFileWithANumberAsItsParameter() throws Exception {
    Path script =
        Files.writeString(
            folder.resolve("count.R"),
            "least <- 0\ncount <- function(x) sum(x$hp > least)\nother <- ncol");
    assertThat(
            Shell.kindling(
                    "apply",
                    "--file",
                    CSV,
                    "--group-by",
                    "am",
                    "--fn",
                    script + ":count",
                    "--param",
                    "least=99",
                    "--interpreter",
                    Installed.r(),
                    "--format",
                    "csv")
                .run()
                .ok()
                .lines())
        .containsExactlyInAnyOrder("am,x", "0,16", "1,7");
  }

  @Test
  void theCommandReportsAPythonErrorAsAFunctionsFailure() throws Exception {
    Shell.Exit exit =
        Shell.kindling(
                "apply",
                "--sql",
                "select :n n",
                "--param",
                "n:int=1",
                "--python",
                "lambda df: df.nothing",
                "--interpreter",
                Installed.python())
            .run();
    assertThat(exit.code()).isEqualTo(5);
    assertThat(exit.err()).contains("AttributeError", "nothing", "inline.py:1");
  }
}
