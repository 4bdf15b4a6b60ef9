package dev.kindling.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RenameTest extends VerbTest {
  @Test
  void goesByName() {
    assertPlan(
        t.rename("k", "key"),
        """
        Table t
        Project g, k as key, x
        """);
  }

  @Test
  void goesByPositionWhereNamesRepeat() {
    List<String> names = new ArrayList<>(List.of("first", "second"));
    assertPlan(
        twins.rename(name -> names.remove(0)),
        """
        Table t
        Rename [first, second]
        """);
  }

  @Test
  void renamesTheGroups() {
    assertThat(t.groupBy("g").rename("g", "h").groups()).containsExactly("h");
  }

  @Test
  void letsTheUsersExceptionThrough() {
    assertThatThrownBy(() -> t.rename(name -> "" + Integer.parseInt(name)))
        .isExactlyInstanceOf(NumberFormatException.class);
  }

  @Test
  void refusesANameThatIsTaken() {
    assertRefused(
        () -> t.rename("k", "x"), "rename: two columns would be named `x`. Give one another name.");
  }

  @Test
  void refusesANameThatDiffersOnlyInCase() {
    assertRefused(
        () -> t.rename("k", "X"),
        "rename: Spark cannot tell the columns `X` and `x` apart. Give one another name.");
  }
}
