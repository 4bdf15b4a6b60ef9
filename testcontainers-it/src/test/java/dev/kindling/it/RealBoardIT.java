package dev.kindling.it;

import static dev.kindling.Functions.col;
import static dev.kindling.Functions.everything;
import static dev.kindling.Functions.ifAny;
import static dev.kindling.Functions.not;
import static dev.kindling.Functions.substring;
import static dev.kindling.Functions.trim;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kindling.Csv;
import dev.kindling.Expr;
import dev.kindling.Table;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Checkout;
import dev.kindling.it.support.SparkTest;
import dev.kindling.pins.Board;
import dev.kindling.pins.Vetiver;
import dev.kindling.pins.VetiverModel;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** A board with a model of LendingClub's loans, which may not be redistributed. */
class RealBoardIT extends SparkTest {
  private static Board board() {
    return Board.folder(Checkout.realData("board_r"));
  }

  @Test
  void mtcarsIsAllDoublesWithItsRowNames() {
    Frame cars = board().read("mtcars_rds");
    Frame expected = Csv.read(Checkout.realData("mtcars.csv"));
    assertThat(cars.drop("rowname").columns())
        .hasSize(11)
        .allSatisfy(
            column ->
                assertThat(column.values())
                    .isEqualTo(Arrays.stream(expected.doubles(column.name())).boxed().toList()));
    assertThat(cars.strings("rowname")).startsWith("Mazda RX4");
  }

  @Test
  void airHasTwoVersions() {
    assertThat(board().versions("air"))
        .extracting(version -> board().read("air", version.version()).rowCount())
        .containsExactly(10, 153);
    assertThat(board().read("air").column("Ozone").nullCount()).isEqualTo(37);
  }

  @Test
  void irisIsJson() {
    assertThat(board().read("iris_json"))
        .extracting(Frame::rowCount, Frame::columnCount)
        .containsExactly(6, 5);
  }

  @Test
  void mixedKeepsEveryAwkwardValue() {
    assertThat(board().read("mixed"))
        .isEqualTo(
            Frame.builder(
                    "i int, d double, s string, l boolean, f string, day date, at timestamp, n string")
                .add(
                    1,
                    1.5,
                    "a",
                    true,
                    "lo",
                    LocalDate.of(2018, 3, 25),
                    Instant.parse("2015-11-01T08:30:00Z"),
                    "1")
                .add(2, null, null, false, "hi", null, Instant.parse("2015-11-01T09:30:00Z"), "2")
                .add(3, Double.NaN, "", null, null, LocalDate.EPOCH, null, "3")
                .add(
                    4,
                    Double.POSITIVE_INFINITY,
                    "é😀",
                    true,
                    "lo",
                    LocalDate.of(1969, 12, 31),
                    Instant.EPOCH,
                    "4")
                .build());
  }

  /** The property names an Rscript that has workflows, parsnip and recipes. */
  @Test
  @EnabledIfSystemProperty(named = "it.tidymodels", matches = ".+")
  void theWorkflowGivesRsFigures() {
    Table loans =
        spark
            .copyTo(Csv.read(Checkout.realData("lending_club.csv")))
            .select("term", "bc_util", "bc_open_to_buy", "all_util")
            .mutate("term", trim(substring(col("term"), 1, 4)).tryCast("double"))
            .filter(not(ifAny(everything(), Expr::isNull)));
    VetiverModel model =
        Vetiver.model(board(), "lending_club_model")
            .interpreter(System.getProperty("it.tidymodels"));
    double[] rates = loans.apply(model).collect().doubles(".pred");
    assertThat(rates).hasSize(2193);
    assertThat(Arrays.stream(rates).filter(rate -> rate >= 17)).hasSize(149);
    assertThat(Arrays.stream(rates).filter(rate -> rate >= 18)).hasSize(8);
    assertThat(Arrays.stream(rates).max().orElseThrow()).isCloseTo(20.20509237, within(1e-8));
  }
}
