package dev.kindling.frame;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Columns as the arrays and records that models take. */
class ModelInputsTest {
  private static final Frame CARS =
      Frame.builder("name string, mpg double, cyl int, weight_kg long")
          .add("a", 21.5, 6, 1200)
          .add(null, null, 8, 1700)
          .add("c", Double.NaN, 4, 900)
          .build();

  @Test
  void doublesReplacesNullsAndLeavesNaN() {
    assertThat(CARS.doubles("mpg", -1)).containsExactly(21.5, -1, Double.NaN);
  }

  @Test
  void doublesRefusesTextEvenIfAllOfItIsNull() {
    assertThatThrownBy(() -> CARS.slice(1, 2).doubles("name", 0))
        .hasMessage("`name` holds string, which is not a double");
  }

  @Test
  void aMatrixHasARowForEachRow() {
    assertThat(CARS.matrix("weight_kg", "cyl"))
        .isDeepEqualTo(new double[][] {{1200, 6}, {1700, 8}, {900, 4}});
  }

  @Test
  void aMatrixRefusesANull() {
    assertThatThrownBy(() -> CARS.matrix("cyl", "mpg"))
        .hasMessageStartingWith("`mpg` is null in row 1");
  }

  @Test
  void aMatrixNeedsAColumn() {
    assertThatThrownBy(() -> CARS.matrix(List.of()))
        .hasMessage("matrix: name at least one column.\n  columns: name, mpg, cyl, weight_kg");
  }

  @Test
  void stringsKeepsNulls() {
    assertThat(CARS.strings("name")).containsExactly("a", null, "c");
  }

  @Test
  void stringsRefusesNumbers() {
    assertThatThrownBy(() -> CARS.strings("cyl"))
        .hasMessage("`cyl` holds int, which is not a string. Cast it, or use values().");
  }

  record Car(long weightKg) {}

  @Test
  void aComponentTakesTheColumnThatDiffersOnlyInCaseAndSeparators() {
    assertThat(CARS.toRecords(Car.class))
        .containsExactly(new Car(1200), new Car(1700), new Car(900));
  }

  @Test
  void aComponentPrefersItsExactName() {
    assertThat(Frame.row("weight_kg", 1L, "weightKg", 2L).toRecords(Car.class))
        .containsExactly(new Car(2));
  }

  @Test
  void aComponentThatMatchesTwoColumnsIsRefused() {
    assertThatThrownBy(() -> Frame.row("weight_kg", 1L, "Weight.KG", 2L).toRecords(Car.class))
        .hasMessage("`weightKg` could mean `weight_kg` or `Weight.KG`. Rename one of them.");
  }

  record Maybe(Optional<Long> cyl) {}

  @Test
  void aComponentThatNoValueFitsIsRefusedEvenWithNoRows() {
    assertThatThrownBy(() -> CARS.head(0).toRecords(Maybe.class))
        .hasMessageStartingWith(
            "`cyl` holds int, which does not fit a component of type Optional.");
  }

  record Loose(Number cyl, CharSequence name, Object weightKg) {}

  @Test
  void aComponentMayBeOfASupertype() {
    assertThat(CARS.head(1).toRecords(Loose.class)).containsExactly(new Loose(6, "a", 1200L));
  }

  record Lag(long x10) {}

  @Test
  void aSeparatorBetweenDigitsCounts() {
    assertThat(Frame.row("x_1_0", 1L, "x_10", 2L).toRecords(Lag.class)).containsExactly(new Lag(2));
  }

  @Test
  void aNullAmongRecordsIsRefused() {
    assertThatThrownBy(() -> Frame.fromRecords(Car.class, Arrays.asList(new Car(1), null)))
        .hasMessage("a frame has no row for null, which is among the Car records");
  }
}
