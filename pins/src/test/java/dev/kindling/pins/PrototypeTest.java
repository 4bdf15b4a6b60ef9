package dev.kindling.pins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.scoring.Prototype;
import dev.kindling.internal.scoring.Prototype.Input;
import dev.kindling.internal.scoring.Prototype.Kind;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PrototypeTest {
  private static Prototype numbers(String... names) {
    return new Prototype(Stream.of(names).map(name -> new Input(name, Kind.NUMBER, true)).toList());
  }

  @Test
  void theModelGetsItsColumnsInItsOrderNamesAndTypes() {
    Frame rows =
        Frame.builder("id string, sepal_width decimal(3,1), n long, gone void")
            .add("a", new BigDecimal("0.1"), 3L, null)
            .build();
    assertThat(numbers("n", "Sepal.Width", "gone").select(rows, "m"))
        .isEqualTo(
            Frame.builder("n double, `Sepal.Width` double, gone double").add(3, 0.1, null).build());
  }

  @Test
  void oneColumnNeverFillsTwoInputs() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> numbers("a.b", "a_b").match(Schema.parse("a_b double"), "m"))
        .withMessageContaining("`a.b` is missing");
  }

  @Test
  void aModelOfABareMatrixTakesExactlyItsNumberOfColumns() {
    assertThat(numbers("0", "1").match(Schema.parse("b int, a int"), "m"))
        .containsExactly("b", "a");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> numbers("0", "1").match(Schema.parse("id int, b int, a int"), "m"))
        .withMessageContaining("takes 2 columns by position, and the table has 3");
  }

  @Test
  void everyProblemIsNamedAtOnceAndWithNoR() {
    VetiverModel model =
        Vetiver.model(Board.folder(Fixtures.fromR()), "cars_model").interpreter("no-such-r");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> model.apply(Frame.row("wt", "heavy", "id", 1)))
        .withMessage(
            """
            the input does not fit the prototype of %s: `wt` is string, and must be a number; `cyl` is missing.
              it takes: wt, cyl
              columns: wt, id
              Add, rename or cast them first.""",
            model);
  }

  @Test
  void readsThePrototypeInPythonsMetadata(@TempDir Path folder) throws IOException {
    Fixtures.pin(
        folder,
        """
        file: p.csv
        type: joblib
        user:
          vetiver_meta:
            prototype: '{"b": 1.5, "a": "x", "gap": NaN}'
            required_pkgs: [scikit-learn==1.3.0, vetiver]
        """);
    VetiverModel model = Vetiver.model(Board.folder(folder), "p");
    assertThat(model.inputs()).containsExactly("b", "a", "gap");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> model.apply(Frame.row("b", 1, "a", 2, "gap", 3)))
        .withMessageContaining(": `a` is int, and must be a string.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"rds", "joblib"})
  void aPackageNameThatIsCodeIsRefused(String type, @TempDir Path folder) throws IOException {
    Path file = Fixtures.versions("cars_model").get(0).resolve("cars_model.rds");
    Board board = Board.folder(folder);
    board.upload(
        "m", file, PinOptions.defaults().type(type).user("required_pkgs", "stats\"); quit(\""));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Vetiver.model(board, "m"))
        .withMessageContaining("is no name of a package");
  }

  @ParameterizedTest
  @CsvSource({"cars,is a data frame", "air,is of type csv"})
  void aTableIsNoModel(String name, String problem) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Vetiver.model(Board.folder(Fixtures.fromR()), name))
        .withMessageContaining(problem);
  }
}
