package dev.kindling.polyglot;

import static dev.kindling.polyglot.Calls.ONE;
import static dev.kindling.polyglot.Calls.groups;
import static dev.kindling.polyglot.Calls.python;
import static dev.kindling.polyglot.Calls.r;
import static dev.kindling.polyglot.Calls.stderrOf;
import static dev.kindling.polyglot.Calls.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import dev.kindling.testing.Installed;
import dev.kindling.udf.FrameFunction;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Errors, printing, and workers that end. */
class FailuresTest {
  @TempDir Path folder;

  private static ScriptException failureOf(FrameFunction function) {
    return catchThrowableOfType(ScriptException.class, () -> function.apply(ONE));
  }

  private static Frame[] keyed(int count) {
    return IntStream.range(0, count).mapToObj(k -> Frame.row("k", k)).toArray(Frame[]::new);
  }

  @Test
  void anRErrorHasItsMessageAndTheUsersLines() throws Exception {
    write(folder, "helpers.R", "model <- function(x) {\n  y <- 1\n  lm(nothing ~ id, x)\n}");
    Path script =
        write(
            folder, "fit.R", "source('helpers.R')\nfit <- function(x) {\n  m <- model(x)\n  m\n}");
    ScriptException failure = failureOf(RFunction.file(script).interpreter(Installed.r()));
    assertThat(failure.getMessage())
        .isEqualTo("object 'nothing' not found\n  at model (helpers.R:3)\n  at fit (fit.R:3)");
    assertThat(failure.getStackTrace())
        .extracting(StackTraceElement::getClassName)
        .contains(FailuresTest.class.getName());
  }

  @Test
  void aPythonErrorHasItsMessageAndTheUsersLines() throws Exception {
    write(folder, "helpers.py", "def pick(df):\n    return df['nothing']");
    Path script =
        write(folder, "fit.py", "import helpers\n\ndef fit(df):\n    return helpers.pick(df)");
    ScriptException failure =
        failureOf(PythonFunction.file(script).interpreter(Installed.python()));
    assertThat(failure.toString())
        .startsWith("KeyError: 'nothing'\n")
        .endsWith("\n  at pick (helpers.py:2)\n  at fit (fit.py:4)");
  }

  @Test
  void aSyntaxErrorHasItsLine() {
    assertThat(failureOf(r("x <- 1\nfunction(x) )"))).hasMessageContaining("inline.R:2:");
    assertThat(failureOf(python("x = 1\nlambda df: )"))).hasMessageContaining("inline.py:2");
  }

  @Test
  void anErrorAtTheTopLevelHasItsLine() {
    assertThat(failureOf(r("x <- 1\nstop('no')\nnrow")))
        .hasMessage("no\n  at top level (inline.R:2)");
  }

  @Test
  void anEndlessRecursionIsAnError() {
    assertThat(failureOf(r("f <- function(x) f(x)")).getMessage().lines()).hasSizeBetween(1, 12);
  }

  @Test
  void aMissingInterpreterIsNamedWithTheFix() {
    assertThatThrownBy(() -> RFunction.of("nrow").interpreter("no-such-R").apply(ONE))
        .hasMessage(
            "apply: R was not found on this machine: there is no program `no-such-R` on the PATH.\n  Install R 4.0 or later there, or give its path in interpreter(...), --interpreter or the variable KINDLING_RSCRIPT.");
  }

  @Test
  void aPythonWithoutPandasIsNamedWithTheFix() {
    String python = Installed.python();
    assertThatThrownBy(() -> PythonFunction.of("len").interpreter(python, "-S").apply(ONE))
        .hasMessageContaining("cannot import pandas and pyarrow");
  }

  @Test
  void theWrongInterpreterIsNamedWithWhatItSaid() {
    String python = Installed.python();
    assertThatThrownBy(() -> RFunction.of("nrow").interpreter(python).apply(ONE))
        .hasMessageContaining("did not start as R")
        .hasMessageContaining("SyntaxError");
  }

  @Test
  void eachOfRsGroupsFailsAlone() {
    RFunction risky =
        r(
            "function(x) switch(x$k + 1, 0L, stop('bad'), quit(status = 3), 3L, tools::pskill(Sys.getpid(), 9), list(x = sd), numeric(2^45), 7L)");
    List<String> outcomes = groups(risky, "x int", keyed(8));
    assertThat(outcomes.subList(0, 5))
        .containsExactly(
            "x int = [0]",
            "bad",
            "R exited with status 3, as quit() does",
            "x int = [3]",
            "R was killed (signal 9), which most often means that the machine ran out of memory");
    assertThat(outcomes.get(5)).contains("column `x`");
    assertThat(outcomes.get(6)).containsAnyOf("cannot allocate", "memory");
    assertThat(outcomes.get(7)).isEqualTo("x int = [7]");
  }

  @Test
  void eachOfPythonsGroupsFailsAlone() {
    PythonFunction risky =
        python(
            "import os, sys\nlambda df: [lambda: 0, lambda: 1 // 0, lambda: sys.exit(2), lambda: os.kill(os.getpid(), 11), lambda: bytes(2**60), lambda: 5][df.k[0]]()");
    List<String> outcomes = groups(risky, "x long", keyed(6));
    assertThat(outcomes.get(1)).contains("by zero");
    outcomes.remove(1);
    assertThat(outcomes)
        .containsExactly(
            "x long = [0]",
            "the function called exit(2)",
            "Python crashed with a segmentation fault (signal 11)",
            "Python ran out of memory.",
            "x long = [5]");
  }

  @Test
  void aGroupThatRHasNoRoomForFailsAloneWithThatReason() {
    RFunction cramped = r("mem.maxVSize(70)\nnrow");
    Frame large = Frame.of(Column.ofDoubles("k", new double[10_000_000]));
    assertThat(groups(cramped, "x int", ONE, large, ONE))
        .containsExactly(
            "x int = [1]",
            "R could not read its input, most likely because it ran out of memory",
            "x int = [1]");
    assertThatThrownBy(() -> cramped.apply(Stream.of(large)).toList())
        .hasMessageContaining("ran out of memory");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aGroupThatPythonHasNoRoomForFailsAloneWithThatReason() {
    PythonFunction cramped =
        python(
            """
            import resource
            pa.array([1])  # Arrow reserves its memory before the limit is set.
            def f(df):
                used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
                resource.setrlimit(resource.RLIMIT_AS, (used + 10**7, -1))
                return pd.DataFrame({"x": [len(df)]})
            """);
    Frame large = Frame.of(Column.ofLongs("id", new long[10_000_000]));
    assertThat(groups(cramped, "x long", ONE, large))
        .containsExactly(
            "x long = [1]",
            "Python could not read its input, most likely because it ran out of memory");
  }

  @Test
  void aFailureLeavesNoTraceInTheNextOfRsGroups() throws Exception {
    RFunction risky =
        r(
            "n <- 0L\nfunction(x) { n <<- n + 1L; if (x$k == 1) { warning('odd'); stop('bad') }; n }");
    List<String> outcomes = new ArrayList<>();
    String printed = stderrOf(() -> outcomes.addAll(groups(risky, "x int", keyed(3))));
    assertThat(outcomes).containsExactly("x int = [1]", "bad", "x int = [3]");
    assertThat(printed.lines())
        .containsExactly("end of group", "warning: odd", "end of group", "end of group");
  }

  @Test
  void aCrashOfRShowsNoneOfTheWorkersCalls() {
    assertThat(failureOf(r("function(x) { tools::pskill(Sys.getpid(), 11); Sys.sleep(60) }")))
        .hasMessageContainingAll("segmentation fault", "pskill")
        .hasMessageNotContaining("run_parts");
  }

  @Test
  void aValueThatRCannotHoldFailsOnlyItsGroup() {
    assertThat(
            groups(
                r("nrow"),
                "x int",
                Frame.row("k", 0, "s", "a"),
                Frame.row("k", 1, "s", "\0"),
                Frame.row("k", 2, "s", "c")))
        .containsExactly(
            "x int = [1]",
            "a value would change on its way to R, in column `s`: R's text cannot hold the character U+0000",
            "x int = [1]");
  }

  private static void assertPrintsByGroup(ScriptFunction noisy, String warning) throws Exception {
    List<String> outcomes = new ArrayList<>();
    String printed = stderrOf(() -> outcomes.addAll(groups(noisy, "x int", keyed(3))));
    assertThat(outcomes).containsExactly("x int = [0]", "x int = [1]", "x int = [2]");
    List<String> groups = List.of(printed.split("end of group\n", -1));
    for (int k = 0; k < 3; k++) {
      assertThat(groups.get(k).lines().filter(line -> !line.contains(warning)))
          .containsExactly("out " + k, "child", "-".repeat(200_000), "err " + k);
      assertThat(groups.get(k)).containsOnlyOnce(warning);
    }
  }

  @Test
  void whatRPrintsGoesToItsGroupAndLeavesTheRowsAlone() throws Exception {
    assertPrintsByGroup(
        r(
            "function(x) { cat('out', x$k, fill = TRUE); system('echo child'); writeLines(strrep('-', 2e5)); readLines(file('stdin')); warning('careful'); cat('err', x$k, file = stderr()); x$k }"),
        "careful");
  }

  @Test
  void whatPythonPrintsGoesToItsGroupAndLeavesTheRowsAlone() throws Exception {
    assertPrintsByGroup(
        python(
            """
        import os, sys, warnings
        def f(df):
            print("out", df.k[0])
            os.system("echo child")
            print("-" * 200_000)
            sys.stdin.read()
            warnings.warn("careful")
            os.write(2, b"err %d" % df.k[0])
            return df.k.to_numpy()
        """),
        "UserWarning: careful");
  }
}
