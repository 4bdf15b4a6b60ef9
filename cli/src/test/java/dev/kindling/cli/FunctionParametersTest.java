package dev.kindling.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.frame.Frame;
import dev.kindling.udf.FrameFunction;
import dev.kindling.udf.Part;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FunctionParametersTest {
  private static final String SCORE =
      """
      import dev.kindling.frame.*;
      class Score {
        static double threshold = 1;
        static final int LIMIT = 2;
        static Frame apply(Frame f) { return Frame.row("x", threshold); }
      }
      """;

  @TempDir Path folder;

  private static Frame call(String function, Map<String, Object> values) throws Exception {
    try (Program program = FunctionSource.compile(function, values)) {
      assertThat(FunctionSource.assign(program, values)).isEqualTo(values.keySet());
      Object loaded = FunctionSource.load(program);
      return loaded instanceof FrameFunction.WithPart withPart
          ? withPart.apply(Frame.of(), Part.ofPartition(7))
          : ((FrameFunction) loaded).apply(Frame.of());
    }
  }

  private String file() throws Exception {
    return Files.writeString(folder.resolve("Score.java"), SCORE).toString();
  }

  @Test
  void aLambdaSeesTypedVariablesAndTextStaysText() throws Exception {
    assertThat(call("f -> Frame.row(label, n + 1)", Map.of("label", "\"); exit(1", "n", 2)))
        .isEqualTo(Frame.row("\"); exit(1", 3));
  }

  @Test
  void aFileHasItsStaticFieldSet() throws Exception {
    assertThat(call(file(), Map.of("threshold", 2.5))).isEqualTo(Frame.row("x", 2.5));
  }

  @Test
  void staticInitializersSeeTheParameters() throws Exception {
    String source =
        """
        package models;
        import dev.kindling.frame.*;
        class Rate {
          static double rate = 0.5;
          static String unit, other;
          static final String LABEL = rate * 2 + unit;
          static Frame apply(Frame f, dev.kindling.udf.Part part) {
            return Frame.row(LABEL, part.partition());
          }
        }
        """;
    String file = Files.writeString(folder.resolve("Rate.java"), source).toString();
    assertThat(call(file, Map.of("rate", 0.75, "unit", "%"))).isEqualTo(Frame.row("1.5%", 7));
  }

  @Test
  void aLambdaMayTakeItsPart() throws Exception {
    assertThat(call("(f, p) -> Frame.row(\"p\", p.partition())", Map.of()))
        .isEqualTo(Frame.row("p", 7));
  }

  @Test
  void aValueOfAnotherTypeIsRefusedWithTheFix() {
    assertThatThrownBy(() -> call(file(), Map.of("threshold", "2.5")))
        .hasMessage(
            "--param threshold: the field Score.threshold is of type double, but the value is of type String. Give its type, as in --param threshold:double=...");
  }

  @Test
  void aConstantIsRefused() {
    assertThatThrownBy(() -> call(file(), Map.of("LIMIT", 3)))
        .hasMessage("--param LIMIT: the field Score.LIMIT must be static, and not final.");
  }
}
