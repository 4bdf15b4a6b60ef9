package dev.kindling.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.internal.plan.Action;
import dev.kindling.internal.vector.Inference;
import java.time.Instant;
import java.util.Arrays;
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

  private static Action.Sql forPasting(String text, Object... values) {
    return SqlParameters.forPasting(
        new Action.Sql(text, Map.of(), Arrays.stream(values).map(Inference::single).toList()));
  }

  @Test
  void aPastedValueTouchesNoNeighbourThatItCouldJoin() {
    assertThat(forPasting("select 1-?d, f(?, ?) limit?", -1, 2, 3, 4).text())
        .isEqualTo("select 1- ? d, f(?, ?) limit ?");
  }

  @Test
  void aTimestampIsSpelledWithItsZoneAndTheOtherValuesKeepTheirOrder() {
    Action.Sql statement = forPasting("?,?,?", 1, Instant.EPOCH, 3);
    assertThat(statement.text()).isEqualTo("?, TIMESTAMP_LTZ'1970-01-01T00:00:00Z' ,?");
    assertThat(statement.positional()).extracting(value -> value.get(0)).containsExactly(1, 3);
  }

  @Test
  void aMarkerWithNoValueIsLeftForTheServer() {
    assertThat(inline("?,?", true)).isEqualTo(" CAST('true' AS boolean) ,?");
  }
}
