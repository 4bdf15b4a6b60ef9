package dev.kindling.internal.lowering;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HiddenColumnsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "[`__kindling_1`, `__kindling_2`, `a`, `b`]",
        "[`a`, `__kindling_1`, `b`]",
        "[`a`, `b`, `__kindling_1`, `__kindling_2`]"
      })
  void suggestionsLoseOnlyTheHiddenColumns(String suggestions) {
    assertThat(HiddenColumns.leftOutOf("Did you mean " + suggestions + "."))
        .isEqualTo("Did you mean [`a`, `b`].");
  }
}
