package dev.kindling.local;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import java.util.List;
import org.junit.jupiter.api.Test;

class FrameAssertTest {
  private static final Frame EXPECTED =
      Frame.of(Column.ofStrings("k", "a", "b"), Column.ofDoubles("x", 1, Double.NaN));

  @Test
  void differencesAreListedByCell() {
    Frame actual =
        Frame.of(
            Column.ofStrings("k", "a ", null, "c"), Column.ofDoubles("x", 1.001, Double.NaN, 3));
    assertThatThrownBy(() -> FrameAssert.assertFrame(actual).within(1e-4).isEqualTo(EXPECTED))
        .isInstanceOf(AssertionError.class)
        .hasMessage(
            """
        The frames differ (expected 2 rows, actual 3).
          row 0, column k: expected "a", actual "a "
          row 0, column x: expected 1.0, actual 1.001
          row 1, column k: expected "b", actual null
          row 2 is extra: {k: c, x: 3.0}""");
  }

  @Test
  void inAnyOrderRowsAreStillCounted() {
    Frame near =
        Frame.of(Column.ofStrings("k", "b", "a"), Column.ofDoubles("x", Double.NaN, 1.001));
    FrameAssert.assertFrame(near).ignoringRowOrder().within(0.01).isEqualTo(EXPECTED);
    assertThatThrownBy(
            () ->
                FrameAssert.assertFrame(Frame.concat(List.of(EXPECTED.head(1), EXPECTED.head(1))))
                    .ignoringRowOrder()
                    .isEqualTo(EXPECTED))
        .hasMessage(
            """
        The frames differ (expected 2 rows, actual 2).
          missing: {k: b, x: NaN}
          extra:   {k: a, x: 1.0}""");
  }

  @Test
  void typesCount() {
    assertThatThrownBy(
            () -> FrameAssert.assertFrame(Frame.row("x", 1)).isEqualTo(Frame.row("x", 1L)))
        .hasMessage("The columns differ.\n  expected: x long\n  actual:   x int");
  }
}
