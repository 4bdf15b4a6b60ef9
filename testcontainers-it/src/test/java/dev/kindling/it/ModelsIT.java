package dev.kindling.it;

import static dev.kindling.Functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.kindling.FunctionException;
import dev.kindling.QueryException;
import dev.kindling.Table;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Checkout;
import dev.kindling.it.support.Models;
import dev.kindling.it.support.Shell;
import dev.kindling.it.support.SparkTest;
import dev.kindling.pins.Board;
import dev.kindling.pins.PinOptions;
import dev.kindling.pins.Vetiver;
import dev.kindling.pins.VetiverModel;
import dev.kindling.testing.FakeConnect;
import dev.kindling.testing.Installed;
import dev.kindling.testing.WebServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scores on the cluster. What R or Python predicts in one piece is the oracle. */
class ModelsIT extends SparkTest {
  private static final Path BOARD = Checkout.ROOT.resolve("pins/src/test/resources/board");

  @TempDir Path folder;

  @BeforeAll
  static void needsThisMachine() {
    ScriptSupport.assumeExecutorsHere();
  }

  private static VetiverModel carsModel() {
    Installed.r();
    return Vetiver.model(Board.folder(BOARD), "cars_model");
  }

  private static Table cars() {
    return spark.sql("select id, 4 + id % 3 * 2 cyl, 1 + id / 7 wt from range(0, 20, 1, 3)");
  }

  @Test
  void aModelOnConnectIsFetchedOnceAndGivesRsPredictionsForEachRow() throws Exception {
    try (FakeConnect connect = new FakeConnect()) {
      Board board = Board.connect(connect.uri(), FakeConnect.KEY).cacheIn(folder);
      Frame expected =
          Models.pinInR(
              board,
              "rates",
              """
              fit <- lm(mpg ~ wt + cyl, transform(mtcars, cyl = factor(cyl)))
              rows <- data.frame(id = 1:20000)
              rows <- transform(rows, cyl = as.character(4 + id %% 3 * 2), wt = ifelse(id %% 11 == 0, NA, id / 999))
              rows$.pred <- unname(predict(fit, rows))
              list(pinned = list(model = fit, prototype = fit$model[0, -1]), rows = rows)
              """);
      Table scored =
          spark.copyTo(expected.drop(".pred")).repartition(2).apply(Vetiver.model(board, "rates"));
      int requests = connect.server().requests().size();
      Frame result = scored.collect().arrange("id");
      assertThat(result.drop(".pred")).isEqualTo(expected.drop(".pred"));
      assertThat(result.doubles(".pred", -1))
          .containsExactly(expected.doubles(".pred", -1), within(1e-12));
      assertThat(connect.server().requests()).hasSize(requests);
      assertThat(connect.server().count("rates.rds")).isEqualTo(1);
    }
  }

  @Test
  void theInputIsCheckedBeforeAnythingRuns() {
    VetiverModel model = Vetiver.model(Board.folder(BOARD), "cars_model").interpreter("no-such-r");
    assertThatThrownBy(() -> cars().drop("wt").applyColumns("mpg double", model))
        .isInstanceOf(QueryException.class)
        .hasMessageContaining("`wt` is missing");
  }

  @Test
  void aMissingPackageIsNamedBeforeTheJob() {
    Installed.r();
    Board board = Board.folder(folder);
    board.upload(
        "m",
        Board.folder(BOARD).download("cars_model").get(0),
        PinOptions.defaults()
            .type("rds")
            .user("required_pkgs", List.of("stats", "kindlingAbsent")));
    assertThatThrownBy(() -> cars().applyColumns("mpg double", Vetiver.model(board, "m")))
        .isInstanceOf(FunctionException.class)
        .hasMessageContaining("the executors lack the R package `kindlingAbsent`");
  }

  @Test
  void aBoardAndItsKeyCannotTravel() {
    try (FakeConnect connect = new FakeConnect()) {
      Board board = Board.connect(connect.uri(), FakeConnect.KEY);
      assertThatThrownBy(() -> cars().apply("x long", f -> board.read("p")))
          .isInstanceOf(FunctionException.class)
          .hasMessageContaining("Board")
          .hasMessageNotContaining(FakeConnect.KEY);
    }
  }

  @Test
  void anEndpointKeepsRowsInStepAndItsMissingValuesGetTheDeclaredType() {
    try (WebServer api = new WebServer(ModelsIT::tripleFromFifty)) {
      Frame scored =
          spark
              .sql("select id from range(0, 100, 1, 2)")
              .applyColumns("pred long", Vetiver.endpoint(api.uri()).batchSize(7))
              .collect();
      assertThat(scored.rows())
          .hasSize(100)
          .allSatisfy(
              row ->
                  assertThat(row.get("pred"))
                      .isEqualTo(row.getLong("id") < 50 ? null : 3 * row.getLong("id")));
      assertThat(api.count("/predict")).isEqualTo(16);
    }
  }

  /** Answers as R does for a workflow, which leaves a missing value out. */
  private static WebServer.Response tripleFromFifty(WebServer.Request request) {
    if (!request.path().equals("/predict")) {
      return WebServer.Response.of(404, "");
    }
    List<String> rows = new ArrayList<>();
    for (JsonElement row : JsonParser.parseString(request.text()).getAsJsonArray()) {
      long id = row.getAsJsonObject().get("id").getAsLong();
      rows.add(id < 50 ? "{}" : "{\".pred\": " + 3 * id + "}");
    }
    return WebServer.Response.ok(rows.toString());
  }

  @Test
  @Tag("soak")
  void applyColumnsNamesThePredictionAndKeepsGroupsAndOrder() throws Exception {
    Table rows = cars().arrange(col("id").desc()).groupBy("cyl");
    assertThat(rows.applyColumns("mpg double", carsModel()).collect())
        .isEqualTo(carsModel().apply(rows.collect()).rename(".pred", "mpg"));
  }

  @Test
  @Tag("soak")
  void tryApplyKeepsTheGroupsThatTheModelKnows() {
    Frame scored =
        spark
            .sql("select * from values (4, 2.0), (5, 2.0) t(cyl, wt)")
            .groupBy("cyl")
            .tryApply(carsModel())
            .collect()
            .arrange("cyl");
    assertThat(scored.doubles(".pred", -1))
        .containsExactly(new double[] {27.579568, -1}, within(1e-6));
    assertThat(scored.strings("error")[1]).contains("has never seen");
  }

  @Test
  @Tag("soak")
  void aJavaFunctionMayCallAModel() throws Exception {
    VetiverModel model = carsModel();
    Table thrifty = cars().apply(f -> model.apply(f).filter(row -> row.getDouble(".pred") > 25));
    assertThat(thrifty.collect().arrange("id"))
        .isEqualTo(model.apply(cars().collect()).filter(row -> row.getDouble(".pred") > 25));
  }

  @Test
  @Tag("soak")
  void aPythonModelGivesItsOwnPredictions() throws Exception {
    Frame expected =
        Models.pinInPython(
            Board.folder(folder),
            "m",
            "{\"0\": 1.0, \"1\": 1.0}",
            """
            import numpy as np, pandas as pd
            from sklearn.tree import DecisionTreeRegressor

            x = np.random.default_rng(1).random((500, 2))
            model = DecisionTreeRegressor(random_state=1).fit(x, x * [2, 3])
            rows = pd.DataFrame({"b": x[:, 0], "a": x[:, 1], "predict": model.predict(x).tolist()})
            """);
    Table scored =
        spark
            .copyTo(expected.drop("predict"))
            .repartition(2)
            .apply(Vetiver.model(Board.folder(folder), "m").interpreter(Installed.python()));
    assertThat(scored.collect().arrange("b")).isEqualTo(expected.arrange("b"));
  }

  @Test
  @Tag("soak")
  void theCommandPinsAFileOnConnectAndScoresIt() throws Exception {
    Installed.r();
    try (FakeConnect connect = new FakeConnect()) {
      connect.publish("ben", "mpg", Board.folder(BOARD).download("cars_model").get(0).getParent());
      Path cars = Files.writeString(folder.resolve("cars.csv"), "car,cyl,wt\na,4,2\nb,8,\n");
      onConnect(connect, "pins", "write", "cars", cars);
      assertThat(onConnect(connect, "pins", "ls", "--format", "csv"))
          .isEqualTo("name\nana/cars\nben/mpg\n");
      assertThat(onConnect(connect, "score", "--model", "mpg", "--pin", "cars", "--format", "csv"))
          .matches("car,cyl,wt,\\.pred\na,4,2,27\\.57956\\d+\nb,8,,\n");
    }
  }

  private String onConnect(FakeConnect connect, Object... arguments) throws Exception {
    Shell command = Shell.kindling(arguments).env("XDG_CACHE_HOME", folder);
    connect.environment().forEach(command::env);
    Shell.Exit exit = command.run();
    assertThat(exit.err()).doesNotContain(FakeConnect.KEY);
    return exit.ok();
  }

  @Test
  @Tag("soak")
  void applyAndUploadTakeAPin() throws Exception {
    String table = freshName();
    Shell.kindling("upload", "--board", BOARD, "--pin", "air", table).run().ok();
    assertThat(spark.table(table).count()).isEqualTo(153);
    spark.sql("drop table " + table).collect();
    String first = Board.folder(BOARD).versions("air").get(0).version();
    assertThat(
            Shell.kindling(
                    "apply",
                    "--board",
                    BOARD,
                    "--pin",
                    "air",
                    "--pin-version",
                    first,
                    "--group-by",
                    "Month",
                    "--fn",
                    "f -> Frame.row(\"n\", f.rowCount())",
                    "--format",
                    "csv")
                .run()
                .ok())
        .isEqualTo("Month,n\n5,10\n");
  }
}
