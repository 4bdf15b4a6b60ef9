package dev.kindling.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.frame.Frame;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormulaWatchTest {
  private static List<String> warnings(String text) {
    Frame frame = Frame.row("n", -1, "note", text);
    List<String> warnings = new ArrayList<>();
    List<Frame> passed = new ArrayList<>();
    FormulaWatch.over(frame.schema(), List.of(frame, frame), warnings::add).forEach(passed::add);
    assertThat(passed).containsExactly(frame, frame);
    return warnings;
  }

  @ParameterizedTest
  @ValueSource(strings = {"=1+1", "+49 30 1234", "-2+3", "@SUM(A1)", "\t=A1\n"})
  void aFormulaGivesOneWarningThatPointsToXlsx(String text) {
    assertThat(warnings(text)).singleElement().asString().contains("Column `note`", ".xlsx");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a=b", "-", "--", "-1.5", ""})
  void otherTextGivesNone(String text) {
    assertThat(warnings(text)).isEmpty();
  }
}
