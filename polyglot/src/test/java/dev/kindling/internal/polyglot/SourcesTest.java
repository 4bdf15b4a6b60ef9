package dev.kindling.internal.polyglot;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which packages and files a script names. */
class SourcesTest {
  @TempDir Path folder;

  @Test
  void rNamesPackagesInCodeButNotInCommentsOrText() {
    Sources sources =
        Sources.of(
            Language.R,
            """
        library(dplyr); suppressMessages(library("data.table", quietly = TRUE))
        # library(commented)
        x <- "quoted::f and library(quoted)"; y <- r"(raw::f ")"; `a::b` <- 1
        for (p in names) library(p, character.only = TRUE)
        if (requireNamespace("fast")) fast::f() else broom:::tidy(x)
        """);
    assertThat(sources.needed()).containsExactly("broom", "data.table", "dplyr");
    assertThat(sources.optional()).containsExactly("fast");
  }

  @Test
  void pythonNeedsOnlyWhatItImportsWithoutACondition() {
    Sources sources =
        Sources.of(
            Language.PYTHON,
            """
        '''import docstring'''
        import os.path, numpy as np; from sklearn.linear_model import (
            Lasso, Ridge)
        try:
            import ujson as json
        except ImportError:
            json = None
        if TYPE_CHECKING: import typing_only
        def f(df):
            import scipy  # import commented
            return important("import quoted")
        """);
    assertThat(sources.needed())
        .containsExactly("numpy", "os", "pandas", "pyarrow", "scipy", "sklearn");
    assertThat(sources.optional()).containsExactly("typing_only", "ujson");
  }

  @Test
  void onlyTheFilesThatAScriptNamesInItsFolderTravel() throws IOException {
    for (String name :
        List.of(
            "outside.txt",
            "app/.env",
            "app/data/big.csv",
            "app/data/rates.csv",
            "app/R/a.R",
            "app/other.R")) {
      Files.writeString(Folders.placeIn(folder, name), "");
    }
    Path script =
        Files.writeString(
            folder.resolve("app/main.R"),
            "c('../outside.txt', '.', '', 'data', file.path('data', 'rates.csv'), 'R')");
    assertThat(Sources.read(Language.R, script).files())
        .containsOnlyKeys("main.R", "R/a.R", "data/rates.csv");
  }

  @Test
  void aFolderThatAScriptListsTravelsWhole() throws IOException {
    for (String name : List.of("data/a.csv", "data/old/b.csv", "data/.token", "other/c.csv")) {
      Files.writeString(Folders.placeIn(folder, name), "");
    }
    Path script = Files.writeString(folder.resolve("main.py"), "glob.glob('data/*.csv')");
    assertThat(Sources.read(Language.PYTHON, script).files())
        .containsOnlyKeys("main.py", "data/a.csv", "data/old/b.csv");
  }

  @Test
  void aLongLiteralIsScanned() {
    assertThat(Sources.of(Language.R, "'" + "a\\n".repeat(200_000) + "'; b::c").needed())
        .containsExactly("b");
    assertThat(
            Sources.of(Language.PYTHON, "'''" + "a'\\n".repeat(200_000) + "'''\nimport b").needed())
        .contains("b");
  }
}
