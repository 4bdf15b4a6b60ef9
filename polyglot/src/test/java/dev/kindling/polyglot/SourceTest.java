package dev.kindling.polyglot;

import static dev.kindling.polyglot.Calls.ONE;
import static dev.kindling.polyglot.Calls.python;
import static dev.kindling.polyglot.Calls.r;
import static dev.kindling.polyglot.Calls.text;
import static dev.kindling.polyglot.Calls.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import dev.kindling.testing.Installed;
import dev.kindling.udf.BatchFunction;
import dev.kindling.udf.Part;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The forms that a function may have, and how it is called. */
class SourceTest {
  private static final Frame TWO = Frame.of(Column.ofLongs("id", 1, 2));
  private static final Part GROUP = new Part(Frame.row("species", "setosa").rows().get(0), 0);

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "nrow",
        "base::nrow",
        "~ nrow(.x)",
        "half <- function(x) nrow(x) %/% 2L\nf <- function(x) 2L * half(x)\nunused <- 1"
      })
  void anRFunctionIsANameAFormulaOrTheLastDefinition(String source) throws Exception {
    assertThat(text(r(source).apply(TWO))).isEqualTo("x int = [2]");
  }

  @Test
  void aPythonFunctionMayBeAName() throws Exception {
    assertThat(text(python("len").apply(TWO))).isEqualTo("x long = [2]");
  }

  @Test
  void anRFileBringsItsHelpersAndRunsItsTopLevelOnce() throws Exception {
    write(folder, "R/util.R", "rate <- function() as.numeric(readLines('rate.txt'))");
    write(folder, "rate.txt", "2.5\n");
    write(folder, "unnamed.txt", "");
    Path script =
        write(
            folder,
            "fit.R",
            "\uFEFFsource(file.path('R', 'util.R'))\ncalls <- 0\nfit <- function(x) list(r = rate(), calls = calls <<- calls + 1, files = length(dir()))\nother <- nrow\n");
    RFunction fit = RFunction.file(script, "fit").interpreter(Installed.r());
    Files.delete(folder.resolve("rate.txt"));
    fit.apply(ONE);
    assertThat(text(fit.apply(ONE))).isEqualTo("r double, calls double, files int = [2.5, 2.0, 3]");
  }

  @Test
  void aPythonFileBringsItsHelpersAndRunsItsLastFunction() throws Exception {
    write(folder, "lib/__init__.py", "");
    write(folder, "lib/rates.py", "from . import names\nRATE = float(open(names.FILE).read())");
    write(folder, "lib/names.py", "FILE = 'rate.txt'");
    write(folder, "rate.txt", "2.5");
    Path script =
        write(
            folder,
            "score.py",
            """
        from lib.rates import RATE
        calls = []
        def first(df): return 0
        def score(df):
            calls.append(1)
            return {"r": RATE, "calls": len(calls)}
        if __name__ == "__main__":
            raise SystemExit
        """);
    PythonFunction score = PythonFunction.file(script).interpreter(Installed.python());
    score.apply(ONE);
    assertThat(text(score.apply(ONE))).isEqualTo("r double, calls long = [2.5, 2]");
  }

  @Test
  void aPickleFindsTheClassesThatItsScriptHadAsTheMainOne() throws Exception {
    PythonFunction load =
        python(
            "import pickle\nclass Model: rate = 7\nlambda df: pickle.loads(b'c__main__\\nModel\\n.').rate");
    assertThat(text(load.apply(ONE))).isEqualTo("x long = [7]");
  }

  @Test
  void anUnknownFunctionsErrorListsTheKnownOnes() throws Exception {
    RFunction missing =
        RFunction.file(write(folder, "fit.R", "fit <- nrow"), "fti").interpreter(Installed.r());
    assertThatThrownBy(() -> missing.apply(ONE))
        .hasMessage("apply: fit.R defines no function fti.\n  Its functions are: fit");
  }

  @Test
  void aFileNameIsNotTakenForSource() {
    assertThatThrownBy(() -> RFunction.of("fit.R")).hasMessageContaining("Use file(");
  }

  @Test
  void rGetsTheKeyByName() throws Exception {
    assertThat(text(r("function(x, species, key) paste(species, key)").apply(ONE, GROUP)))
        .isEqualTo("x string = [setosa setosa]");
  }

  @Test
  void aForgottenValueIsNotFilledWithTheKey() {
    RFunction function = r("function(x, threshold) threshold");
    assertThatThrownBy(() -> function.apply(ONE, GROUP))
        .hasMessageContaining("\"threshold\" is missing")
        .hasMessageContaining("with(name, value)");
  }

  @Test
  void pythonGetsTheKeyFirstAndBothSidesOfACogroup() throws Exception {
    assertThat(
            text(
                python("lambda key, a, b: {'k': key[0], 'n': len(a), 'b': str(b.id.dtype)}")
                    .apply(TWO, TWO.head(0), GROUP)))
        .isEqualTo("k string, n long, b string = [setosa, 2, int64]");
  }

  @Test
  void rGetsBothSidesOfACogroup() throws Exception {
    assertThat(
            text(r("function(a, b) c(nrow(a), nrow(b), ncol(b))").apply(TWO, TWO.head(0), GROUP)))
        .isEqualTo("x int = [2] [0] [1]");
  }

  private static List<String> onBatches(BatchFunction function) throws Exception {
    return function.apply(Stream.of(TWO, ONE)).map(Calls::text).toList();
  }

  @Test
  void aPlainFunctionIsCalledForEachBatch() throws Exception {
    assertThat(onBatches(r("nrow"))).containsExactly("x int = [2]", "x int = [1]");
    assertThat(onBatches(python("len"))).containsExactly("x long = [2]", "x long = [1]");
  }

  @Test
  void aGeneratorGetsAllBatches() throws Exception {
    PythonFunction total = python("def f(frames):\n  yield sum(map(len, frames))\n  yield 0");
    assertThat(onBatches(total)).containsExactly("x long = [3]", "x long = [0]");
    assertThat(text(total.apply(TWO))).isEqualTo("x long = [2] [0]");
  }

  @Test
  void aFunctionOfBatchesNeedNotYield() throws Exception {
    assertThat(onBatches(python("lambda batches: (len(b) for b in batches)")))
        .containsExactly("x long = [2]", "x long = [1]");
  }

  @Test
  void anRFunctionMayPullItsBatches() throws Exception {
    RFunction total =
        r(
            "function(next_batch, emit) { n <- 0L; while (!is.null(b <- next_batch())) emit(n <- n + nrow(b)); -n }");
    assertThat(onBatches(total)).containsExactly("x int = [2]", "x int = [3]", "x int = [-3]");
    assertThat(text(total.apply(TWO))).isEqualTo("x int = [2] [-2]");
  }

  @Test
  void textKeepsItsCharactersInAnAsciiLocale() throws Exception {
    RFunction upper =
        RFunction.of("function(x) list(`ü` = paste0(toupper(x[[1]]), 'ß'), n = nchar(x[[1]]))")
            .interpreter("env", "LC_ALL=C", Installed.r());
    assertThat(text(upper.apply(Frame.row("é", "é😀")))).isEqualTo("`ü` string, n int = [É😀ß, 2]");
  }
}
