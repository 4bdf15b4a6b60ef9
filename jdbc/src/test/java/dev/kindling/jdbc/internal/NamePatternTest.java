package dev.kindling.jdbc.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamePatternTest {
  @ParameterizedTest
  @CsvSource({
    "my\\_table, my_table, true",
    "my\\_table, myxtable, false",
    "my_table, myxtable, true",
    "MY%, my_table, true",
    "100\\%, 100%, true",
    "100\\%, 1000, false",
    "a\\\\b, a\\b, true",
    "a.*, ab, false",
    "_, 😀, true",
    "'', a, false",
    ", a, true"
  })
  void aPatternIsThatOfLike(String pattern, String name, boolean matches) {
    assertThat(new NamePattern(pattern).matches(name)).isEqualTo(matches);
  }

  @Test
  void aPatternAgreesWithARegularExpression() {
    Random random = new Random(2);
    for (int run = 0; run < 5000; run++) {
      String pattern = text(random, "ab%_");
      String name = text(random, "ab");
      assertThat(new NamePattern(pattern).matches(name))
          .as("%s like %s", name, pattern)
          .isEqualTo(name.matches(pattern.replace("%", ".*").replace('_', '.')));
    }
  }

  private static String text(Random random, String letters) {
    return random
        .ints(random.nextInt(7), 0, letters.length())
        .mapToObj(i -> letters.substring(i, i + 1))
        .collect(Collectors.joining());
  }
}
