package dev.kindling.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ColumnNamesTest {
  private final ColumnNames start = ColumnNames.of(List.of("a"));

  @Test
  void aListDoesNotSeeWhatExtendsIt() {
    assertThat(start.plus("b")).containsExactly("a", "b");
    assertThat(start).containsExactly("a");
    assertThat(start.ignoringCase("B")).isNull();
  }

  @Test
  void twoExtensionsOfOneListStayApart() {
    ColumnNames first = start.plus("b");
    ColumnNames second = start.plus("c").plus("B");
    assertThat(first).containsExactly("a", "b");
    assertThat(second).containsExactly("a", "c", "B");
  }
}
