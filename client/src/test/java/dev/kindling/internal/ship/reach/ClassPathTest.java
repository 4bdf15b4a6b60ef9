package dev.kindling.internal.ship.reach;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClassPathTest {
  @ParameterizedTest
  @CsvSource({
    "jar:file:/my%20libs/caf%c3%a9%201+2.jar!/, café 1+2.jar",
    "jar:file:/libs/a:b.jar!/, a:b.jar",
    "jar:file:/libs/100% made by hand.jar!/, 100% made by hand.jar"
  })
  void aJarsNameHasNoEscapes(String root, String name) {
    assertThat(ClassPath.fileName(root)).isEqualTo(name);
  }
}
