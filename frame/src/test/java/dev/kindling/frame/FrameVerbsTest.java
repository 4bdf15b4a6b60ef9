package dev.kindling.frame;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The verbs that a frame shares with a table. FrameVerbsIT holds them to Spark's answers. */
class FrameVerbsTest {
  private static Frame numbered(String type, Object... keys) {
    return Frame.of(
        Column.of("k", type, Arrays.asList(keys)),
        Column.ofLongs("row", LongStream.range(0, keys.length).toArray()));
  }

  private static List<List<Object>> rowsOf(List<Frame> groups) {
    return groups.stream().map(group -> group.column("row").values()).toList();
  }

  private static final Frame AWKWARD = numbered("double", null, 0.0, NaN, -0.0, 2.0, null, -1.0);

  @Test
  void arrangePutsNullsAndNaNLastAndKeepsTies() {
    assertThat(AWKWARD.arrange("k").longs("row")).containsExactly(6, 1, 3, 4, 0, 2, 5);
  }

  @Test
  void arrangeDescendingAlsoPutsThemLast() {
    assertThat(AWKWARD.arrangeDescending("k").longs("row")).containsExactly(4, 1, 3, 6, 0, 2, 5);
  }

  @Test
  void textGoesByCodePointsAndNotByUtf16() {
    assertThat(numbered("string", "\uD83D\uDE00", "\uFF5E", "a", "B").arrange("k").longs("row"))
        .containsExactly(3, 2, 1, 0);
  }

  @Test
  void wideDecimalsCompareByValue() {
    Frame decimals =
        numbered(
            "decimal(38,0)",
            new BigDecimal("1e30"),
            new BigDecimal("-1e30"),
            new BigDecimal("9223372036854775808"),
            BigDecimal.ONE);
    assertThat(decimals.arrange("k").longs("row")).containsExactly(1, 3, 2, 0);
  }

  @Test
  void arrangeRefusesMaps() {
    assertThatThrownBy(() -> Frame.row("m", Map.of(1, 2)).arrange("m"))
        .hasMessage("arrange: `m` is of type map<int,int>, and maps have no order.");
  }

  @Test
  void groupsJoinTheZerosAndKeepNaNApartFromNull() {
    assertThat(rowsOf(AWKWARD.groups("k")))
        .containsExactly(List.of(6L), List.of(1L, 3L), List.of(4L), List.of(2L), List.of(0L, 5L));
  }

  @Test
  void mapsGroupWhateverTheOrderOfTheirEntries() {
    Map<Integer, Integer> forwards = new LinkedHashMap<>(Map.of(1, 1));
    forwards.put(2, 2);
    Map<Integer, Integer> backwards = new LinkedHashMap<>(Map.of(2, 2));
    backwards.put(1, 1);
    assertThat(rowsOf(numbered("map<int,int>", forwards, Map.of(3, 3), backwards).groups("k")))
        .containsExactly(List.of(0L, 2L), List.of(1L));
  }

  @Test
  void aFrameOfNoRowsHasNoGroups() {
    assertThat(AWKWARD.head(0).groups("k")).isEmpty();
  }

  @Test
  void renameKeepsTheColumnInItsPlace() {
    assertThat(Frame.row("a", 1, "b", 2).rename("a", "c")).isEqualTo(Frame.row("c", 1, "b", 2));
  }

  @Test
  void renameTakesAFunction() {
    assertThat(AWKWARD.rename(name -> name.toUpperCase(Locale.ROOT)).columnNames())
        .containsExactly("K", "ROW");
  }

  @Test
  void renameRefusesAnUnknownColumn() {
    assertThatThrownBy(() -> AWKWARD.rename("rows", "n"))
        .hasMessageStartingWith("there is no column `rows`. Did you mean `row`?");
  }

  @Test
  void renameRefusesANameThatIsTaken() {
    assertThatThrownBy(() -> AWKWARD.rename("k", "row")).hasMessage("two columns are named `row`");
  }

  @Test
  void summaryDescribesEachColumn() {
    Frame frame =
        Frame.builder("x int, s string")
            .add(1, "b")
            .add(null, "a")
            .add(3, null)
            .add(5, null)
            .build();
    assertThat(frame.summary().rows().stream().map(Row::values))
        .containsExactly(
            Arrays.asList("x", "int", 3L, 1L, 3.0, 2.0, "1", "5"),
            Arrays.asList("s", "string", 2L, 2L, null, null, "a", "b"));
  }
}
