package dev.kindling.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class SqlScriptTest {
  private static List<String> split(String script) {
    return SqlScript.split(script).stream()
        .map(statement -> statement.line() + ": " + statement.text())
        .toList();
  }

  @Test
  void semicolonsInQuotesAndCommentsDoNotSplit() {
    assertThat(
            split(
                "\uFEFF-- a;\r\nselect ';\\';', `a;``b`, \";\", r'\\'; ;\n/* x /* ; */ ; */ select /*+ h; */ 2;\n-- end"))
        .containsExactly("2: select ';\\';', `a;``b`, \";\", r'\\'", "3: select /*+ h; */ 2");
  }

  @Test
  void aCompoundStatementStaysWhole() {
    String block =
        "begin if x then select case when a then 1 end; end if; begin select 1; end; end";
    assertThat(split(block + "; select 1 as end; select 2"))
        .containsExactly("1: " + block, "1: select 1 as end", "1: select 2");
  }

  @Test
  void anOpenCommentDoesNotSwallowTheRestSilently() {
    assertThatThrownBy(() -> split("select 1;\n/* oops; select 2"))
        .hasMessage("the comment on line 2 is never closed.");
  }

  @Test
  void dependenciesAreReadAsJbangReadsThem() {
    assertThat(
            Program.directive(
                "DEPS",
                "//DEPS a:b:1, c:d:[1,2) // why\n// DEPS no:no:1\n//DEPS e:f:2@pom\n  //DEPS x:y:1"))
        .containsExactly("a:b:1", "c:d:[1,2)", "e:f:2@pom");
  }
}
