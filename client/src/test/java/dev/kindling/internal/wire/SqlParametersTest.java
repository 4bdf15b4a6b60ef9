package dev.kindling.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.internal.plan.Action;
import dev.kindling.internal.vector.Inference;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlParametersTest {
  private static String inline(String text, Object value) {
    var vector = Inference.single(value);
    return SqlParameters.inline(new Action.Sql(text, Map.of("x", vector), List.of(vector))).text();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'? :x \\' ?'",
        "\"? :x\"",
        "`? :x`",
        "r'\\' '?'",
        "-- ? :x\n",
        "/* /* ? */ :x */",
        "a::x",
        "v:x",
        "f(v):x",
        "struct<a:x>",
        ":xy"
      })
  void whatIsNoMarkerStays(String text) {
    assertThat(inline(text + ",?", 1)).isEqualTo(text + ", CAST('1' AS int) ");
  }

  @Test
  void noCharacterOfATextReachesTheStatement() {
    assertThat(inline("where a = :x", "'; --"))
        .isEqualTo("where a =  CAST(X'273b202d2d' AS STRING) ");
  }

  @Test
  void aMarkerWithNoValueIsLeftForTheServer() {
    assertThat(inline("?,?", true)).isEqualTo(" CAST('true' AS boolean) ,?");
  }
}
