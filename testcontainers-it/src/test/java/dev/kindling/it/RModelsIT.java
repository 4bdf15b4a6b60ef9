package dev.kindling.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.kindling.frame.Frame;
import dev.kindling.it.support.Checkout;
import dev.kindling.it.support.Models;
import dev.kindling.pins.Board;
import dev.kindling.pins.Vetiver;
import dev.kindling.pins.VetiverModel;
import dev.kindling.polyglot.ScriptException;
import dev.kindling.testing.Installed;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** R's own predict is the oracle. */
@Tag("soak")
class RModelsIT {
  private static final Path BOARD = Checkout.ROOT.resolve("pins/src/test/resources/board");

  @TempDir Path folder;

  private Frame pin(String code) throws Exception {
    return Models.pinInR(Board.folder(folder), "m", code);
  }

  private VetiverModel model() {
    return Vetiver.model(Board.folder(folder), "m");
  }

  private static void assertScores(VetiverModel model, Frame expected, String... added)
      throws InterruptedException {
    assertThat(model.apply(expected.drop(added))).isEqualTo(expected);
  }

  @Test
  void aModelThatVetiverPinnedGivesRsPredictions() throws Exception {
    Frame expected =
        pin(
            """
            cars <- transform(mtcars, cyl = factor(cyl))
            rows <- data.frame(id = 1:4, cyl = c(8, 4, NA, 6), wt = c(3.5, 2, 3, NA))
            rows$.pred <- unname(predict(lm(mpg ~ wt + cyl, cars), transform(rows, cyl = factor(cyl))))
            list(rows = rows)
            """);
    Frame scored = Vetiver.model(Board.folder(BOARD), "cars_model").apply(expected.drop(".pred"));
    assertThat(scored.doubles(".pred", -1))
        .containsExactly(expected.doubles(".pred", -1), within(1e-12))
        .endsWith(-1, -1);
  }

  @Test
  void aLevelThatTheModelNeverSawIsNamed() {
    Installed.r();
    VetiverModel model = Vetiver.model(Board.folder(BOARD), "cars_model");
    assertThatThrownBy(() -> model.apply(Frame.row("wt", 1, "cyl", 5)))
        .isInstanceOf(ScriptException.class)
        .hasMessageContaining("`cyl` has the value \"5\"", "4, 6, 8");
  }

  @Test
  void aFormulaGetsTheVariablesOfItsTermsAndOffsets() throws Exception {
    Frame expected =
        pin(
            """
            fit <- glm(carb ~ log(hp) + qsec + offset(log(wt)), poisson, mtcars)
            rows <- mtcars[c("wt", "qsec", "hp", "mpg")]
            rows$.pred <- unname(predict(fit, rows, type = "response"))
            rownames(rows) <- NULL
            list(pinned = list(model = fit, prototype = fit$model[0, c("log(hp)", "qsec")]), rows = rows)
            """);
    assertScores(model().type("response"), expected, ".pred");
  }

  @Test
  void aBundleIsRestoredWithoutThePackage() throws Exception {
    Frame expected =
        pin(
            """
            fit <- lm(cbind(mpg, hp) ~ wt, mtcars)
            bundle <- function(object, situate) structure(list(object = object, situate = situate), class = "bundle")
            inner <- bundle(unclass(fit), function(object) structure(object, class = c("mlm", "lm")))
            outer <- bundle(list(a = list(b = inner)), function(object) bundle::swap_element(object, "a", "b")$a$b)
            rows <- data.frame(wt = c(2, 3))
            rows[c(".pred_mpg", ".pred_hp")] <- unname(predict(fit, rows))
            list(pinned = list(model = outer, prototype = rows[0, "wt", drop = FALSE]), rows = rows)
            """);
    assertScores(model(), expected, ".pred_mpg", ".pred_hp");
  }

  @Test
  void aModelTooDeepToReadHereIsCheckedAndScoredByR() throws Exception {
    Frame expected =
        pin(
            """
            fit <- lm(mpg ~ wt, mtcars)
            fit$deep <- Reduce(function(inner, i) list(inner), 1:400, 0)
            rows <- data.frame(wt = 2.5)
            rows$.pred <- unname(predict(fit, rows))
            list(pinned = list(model = fit, prototype = rows[0, "wt", drop = FALSE]), rows = rows)
            """);
    assertScores(model(), expected, ".pred");
    assertThatThrownBy(() -> model().apply(Frame.row("hp", 1)))
        .hasMessageContaining("prototype: wt");
  }

  @Test
  void aModelThatDropsRowsIsRefused() throws Exception {
    pin(
        """
        situate <- function(object) {
          registerS3method("predict", "dropping", function(object, rows) na.omit(rows$x), asNamespace("stats"))
          structure(list(), class = "dropping")
        }
        list(pinned = structure(list(object = 1, situate = situate), class = "bundle"))
        """);
    Frame rows = Frame.builder("x double").add(1).add((Object) null).build();
    assertThatThrownBy(() -> model().apply(rows))
        .hasMessageContaining("gave 1 predictions for 2 rows");
  }

  @Test
  void aRecipeThatMovesRowsIsRefused() throws Exception {
    pin(
        """
        step <- structure(list(skip = FALSE), class = c("step_arrange", "step"))
        flow <- list(pre = list(mold = list(blueprint = list(recipe = list(steps = list(step))))))
        situate <- function(object) structure(object, class = "workflow")
        list(pinned = structure(list(object = flow, situate = situate), class = "bundle"))
        """);
    assertThatThrownBy(() -> model().apply(Frame.row("x", 1)))
        .hasMessageContaining("moves rows in step_arrange");
  }

  @Test
  void aWorkflowAlsoGetsTheColumnsOfItsOtherRoles() throws Exception {
    pin(
        """
        roles <- list(ID = data.frame(id = integer()))
        flow <- list(pre = list(mold = list(blueprint = list(extra_role_ptypes = roles))))
        situate <- function(object) {
          registerS3method("predict", "naming", function(object, rows) toString(names(rows)), asNamespace("stats"))
          structure(object, class = c("naming", "workflow"))
        }
        model <- structure(list(object = flow, situate = situate), class = "bundle")
        list(pinned = list(model = model, prototype = data.frame(x = numeric())))
        """);
    assertThat(model().apply(Frame.row("id", 1, "other", 2, "x", 3)).strings(".pred"))
        .containsExactly("x, id");
  }

  @Test
  void aFormulaThatLooksAtOtherRowsIsRefused() throws Exception {
    Frame rows =
        pin("list(pinned = lm(mpg ~ I(wt - mean(wt)), mtcars), rows = data.frame(wt = 1:3))");
    assertThatThrownBy(() -> model().apply(rows)).hasMessageContaining("depends on the other rows");
  }

  @Test
  void aClockTimeNeedsItsZoneInThePrototype() throws Exception {
    String fit =
        """
        rows <- data.frame(at = as.POSIXct("2020-01-01", tz = "America/New_York") + 3600 * 1:9)
        fit <- lm(sqrt(1:9) ~ as.numeric(format(at, "%H")), rows)
        rows$.pred <- unname(predict(fit, rows))
        """;
    Frame expected = pin(fit + "list(pinned = fit, rows = rows)");
    assertThatThrownBy(() -> model().apply(expected.select("at")))
        .hasMessageContaining("time zone");
    pin(fit + "list(pinned = list(model = fit, prototype = rows[0, 'at', drop = FALSE]))");
    assertScores(model(), expected, ".pred");
  }

  @Test
  void aModelStaysAtItsVersionWhenThePinMovesOn() throws Exception {
    pin("list(pinned = lm(y ~ x, data.frame(x = 1:2, y = c(2, 4))))");
    VetiverModel first = model();
    pin("list(pinned = lm(y ~ x, data.frame(x = 1:2, y = c(3, 6))))");
    Files.delete(Board.folder(folder).download("m", first.version()).get(0));
    assertThat(first.apply(Frame.row("x", 10)).doubles(".pred")[0]).isCloseTo(20, within(1e-9));
    assertThat(model().apply(Frame.row("x", 10)).doubles(".pred")[0]).isCloseTo(30, within(1e-9));
  }
}
