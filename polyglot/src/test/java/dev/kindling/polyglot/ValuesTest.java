package dev.kindling.polyglot;

import static dev.kindling.polyglot.Calls.ONE;
import static dev.kindling.polyglot.Calls.python;
import static dev.kindling.polyglot.Calls.r;
import static dev.kindling.polyglot.Calls.stderrOf;
import static dev.kindling.polyglot.Calls.text;
import static dev.kindling.polyglot.Calls.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code with} passes. */
class ValuesTest {
  private static final String SECRET = "s3cr3t/\"'); quit() #";

  @TempDir Path folder;

  record Settings(int depth, List<String> names) {}

  private Map<String, Object> everything() throws IOException {
    Map<String, Object> all = new LinkedHashMap<>();
    all.put("text", "a\"b");
    all.put("numbers", List.of(1, 2.5));
    all.put("mixed", Arrays.asList("a", 1, null));
    all.put("settings", new Settings(3, List.of("x", "y")));
    all.put("day", LocalDate.of(2020, 1, 2));
    all.put("bytes", new byte[] {7});
    all.put("table", Frame.of(Column.ofInts("n", 4, 5)));
    all.put("file", write(folder, "model.txt", "weights\n"));
    return all;
  }

  @Test
  void rGetsEveryKindOfValue() throws Exception {
    RFunction show =
        r("function(x, v) { v$file <- readLines(v$file); deparse1(v) }").with("v", everything());
    assertThat(show.apply(ONE).column(0).get(0))
        .isEqualTo(
            "list(text = \"a\\\"b\", numbers = c(1, 2.5), mixed = list(\"a\", 1L, NULL), settings = list(depth = 3L, names = c(\"x\", \"y\")), day = structure(18263, class = \"Date\"), bytes = as.raw(0x07), table = structure(list(n = 4:5), class = \"data.frame\", row.names = c(NA, -2L)), file = \"weights\")");
  }

  @Test
  void pythonGetsEveryKindOfValue() throws Exception {
    PythonFunction show =
        python(
                "lambda df, v: repr({**v, 'file': open(v['file']).read(), 'table': v['table'].n.tolist()})")
            .with("v", everything());
    assertThat(show.apply(ONE).column(0).get(0))
        .isEqualTo(
            "{'text': 'a\"b', 'numbers': [1.0, 2.5], 'mixed': ['a', 1, None], 'settings': {'depth': 3, 'names': ['x', 'y']}, 'day': datetime.date(2020, 1, 2), 'bytes': b'\\x07', 'table': [4, 5], 'file': 'weights\\n'}");
  }

  @Test
  void aValueReplacesItsTopLevelDefaultAndReachesTopLevelCode() throws Exception {
    assertThat(
            text(
                r("a <- 1; b <- b * a; function(x, c = 0) c(a, b, c)")
                    .with("a", 2)
                    .with("b", 3)
                    .with("c", 4)
                    .apply(ONE)))
        .isEqualTo("x int = [2] [6] [4]");
    assertThat(
            text(
                python("a = 1\nb = b * a\nlambda df, c=0: [a, b, c]")
                    .with("a", 2)
                    .with("b", 3)
                    .with("c", 4)
                    .apply(ONE)))
        .isEqualTo("x long = [2] [6] [4]");
  }

  @Test
  void aDefaultMayStandInAnyTopLevelAssignment() throws Exception {
    String inR =
        "p <- a <- 10; b <- q <- 10; if (TRUE) { c <- 10; r <- c }; d <- list(d = 10)$d; function(x) c(a, b, c, d, p, q, r)";
    String inPython =
        "a, p = 10, 10\nb = q = 10\nif True:\n  c = 10\n  r = c\nd: int = 10\nlambda df: [a, b, c, d, p, q, r]";
    for (ScriptFunction function : List.of(r(inR), python(inPython))) {
      assertThat(
              function.with("a", 1).with("b", 2).with("c", 3).with("d", 4).apply(ONE).doubles("x"))
          .containsExactly(1, 2, 3, 4, 10, 10, 3);
    }
  }

  @Test
  void aSecretThatDoesNotFitItsColumnIsNotQuoted() {
    RFunction function = r("function(x, token) token");
    assertThatThrownBy(() -> Calls.declared(function.with("token", SECRET), "n int", ONE))
        .hasMessageContaining("column `n`: \"<token>\" does not fit int");
  }

  @Test
  void aMisspeltNameIsRefused() {
    RFunction function = r("function(x, threshold = 1) threshold");
    assertThatThrownBy(() -> function.with("treshold", 2).apply(ONE))
        .hasMessageContaining("with(\"treshold\", ...) has no use")
        .hasMessageContaining("x, threshold");
  }

  @Test
  void aValueWithNoTypeIsRefusedAtOnce() {
    assertThatThrownBy(() -> RFunction.of("nrow").with("v", new Object()))
        .hasMessageContaining("with(\"v\", ...): ")
        .hasMessageContaining("java.lang.Object");
  }

  private static void assertKeepsSecret(ScriptFunction leaky) throws Exception {
    String printed =
        stderrOf(
            () ->
                System.err.println(
                    catchThrowableOfType(ScriptException.class, () -> leaky.apply(ONE))
                        + " "
                        + leaky));
    assertThat(printed)
        .doesNotContain("s3cr3t")
        .contains("said <token>", "warned <token>", "refused <token>");
    assertThat(
            ProcessHandle.current()
                .descendants()
                .map(child -> child.info().commandLine().orElse("")))
        .isNotEmpty()
        .noneMatch(line -> line.contains("s3cr3t"));
  }

  @Test
  void rShowsNoSecret() throws Exception {
    assertKeepsSecret(
        r("function(x, token) { print(paste('said', token)); warning('warned ', token); do.call(function(t) stop('refused ', t), list(token)) }")
            .with("token", SECRET));
  }

  @Test
  void pythonShowsNoSecret() throws Exception {
    assertKeepsSecret(
        python(
                "import warnings\ndef f(df, token):\n  print(['said ' + token])\n  warnings.warn('warned ' + token)\n  raise KeyError('refused ' + token)")
            .with("token", SECRET));
  }
}
