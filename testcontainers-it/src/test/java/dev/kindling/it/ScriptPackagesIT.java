package dev.kindling.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.kindling.FunctionException;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.SparkTest;
import dev.kindling.polyglot.PythonFunction;
import dev.kindling.polyglot.RFunction;
import dev.kindling.testing.Installed;
import dev.kindling.udf.FrameFunction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Packages that the executors lack. One command stands for two machines' interpreters. */
class ScriptPackagesIT extends SparkTest {
  @TempDir Path folder;

  @BeforeAll
  static void needExecutorsHere() {
    ScriptSupport.assumeExecutorsHere();
  }

  /** An R whose executors have only R's own library, after any further lines of its profile. */
  private String bareR(String profile) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("profile"),
            ".libPaths(character(), include.site = FALSE)\n" + profile + "\n");
    return ScriptSupport.twoFaced(
        folder, Installed.r("broom"), "", "export R_PROFILE_USER=" + file);
  }

  private static String refusalOf(FrameFunction function) {
    return catchThrowableOfType(FunctionException.class, () -> numbers(1).apply("x int", function))
        .getMessage();
  }

  @Test
  void broomTravelsWithWhatItNeeds() throws Exception {
    RFunction fit =
        RFunction.of(
                "function(x) cbind(broom::tidy(lm(mpg ~ ., x)), from = find.package('broom'), vctrs = find.package('vctrs'))")
            .interpreter(bareR(""));
    Frame fits =
        spark
            .copyTo(ScriptSupport.mtcars())
            .groupBy("am")
            .apply(
                "am int, term string, estimate double, std_error double, statistic double, p_value double, `from` string, vctrs string",
                fit)
            .collect();
    ScriptSupport.assertFit(fits.filter(row -> row.getLong("am") == 1).drop("am"), "am=1");
    assertThat(fits.rows())
        .hasSize(22)
        .allMatch(
            row ->
                (row.get("from") + " " + row.get("vctrs"))
                    .matches(".*/packages-\\w+/broom .*/packages-\\w+/vctrs"));
  }

  @Test
  void compiledCodeForAnotherPlatformIsRefusedBeforeTheJob() throws Exception {
    RFunction tidy =
        RFunction.of("broom::tidy")
            .interpreter(bareR("R.version <- list(platform = 'sparc-sun-solaris')"));
    assertThat(refusalOf(tidy))
        .matches(
            "(?s)apply: the executors lack the R package `broom`, and `\\w+`, which it needs, has compiled code for another platform or version.*this machine: R 4.*executors: R 4\\S+ on sparc-sun-solaris.*Install `broom` on the executors.*");
  }

  @Test
  void aPackageThatNobodyHasIsRefusedBeforeTheJob() {
    assertThat(refusalOf(RFunction.of("library(nosuchpackage); nrow").interpreter(Installed.r())))
        .contains(
            "lack the R package `nosuchpackage`, and it is not installed on this machine either");
  }

  @Test
  void aMissingInterpreterIsRefusedBeforeTheJob() {
    assertThat(refusalOf(PythonFunction.of("len").interpreter("no-such-python")))
        .startsWith(
            "apply: Python was not found on the executors: there is no program `no-such-python`");
  }

  private void install(String name, String version, String library, String source, String requires)
      throws IOException {
    Path info =
        Files.createDirectories(
            folder.resolve(library).resolve(name + "-" + version + ".dist-info"));
    Files.writeString(info.resolveSibling(name + ".py"), source);
    Files.writeString(
        info.resolve("METADATA"),
        "Metadata-Version: 2.1\nName: %s\nVersion: %s\n%s\n".formatted(name, version, requires));
    Files.writeString(
        info.resolve("RECORD"), "%s.py,,\n%s/METADATA,,\n".formatted(name, info.getFileName()));
  }

  private String twoPythons() throws IOException {
    return ScriptSupport.twoFaced(
        folder,
        Installed.python(),
        "export PYTHONPATH=" + folder.resolve("here"),
        "export PYTHONPATH=" + folder.resolve("there"));
  }

  @Test
  void aDependencyTravelsOnlyIfTheExecutorsVersionWillNotDo() throws Exception {
    install(
        "scorer",
        "1.0",
        "here",
        "import old, fine",
        "Requires-Dist: old>=2\nRequires-Dist: fine>=1\nRequires-Dist: absent; extra == 'docs'");
    for (String name : List.of("old", "fine")) {
      install(name, "2.0", "here", "FROM = 'here'", "");
      install(name, "1.0", "there", "FROM = 'there'", "");
    }
    PythonFunction origins =
        PythonFunction.of(
            "import scorer\ntry: import nosuchmodule\nexcept ImportError: pass\nlambda df: [scorer.old.FROM, scorer.fine.FROM]");
    assertThat(rows(numbers(1).apply("x string", origins.interpreter(twoPythons()))))
        .containsExactly("here", "there");
  }

  @Test
  void aPackageThatDoesNotLoadThereIsRefusedBeforeTheJob() throws Exception {
    install("needy", "1.0", "here", "raise ImportError('libfoo.so is missing')", "");
    assertThat(refusalOf(PythonFunction.of("import needy\nlen").interpreter(twoPythons())))
        .contains("`needy`", "does not load there: ImportError: libfoo.so is missing");
  }
}
