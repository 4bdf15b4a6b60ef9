package dev.kindling.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.it.support.Checkout;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.Shell;
import dev.kindling.it.support.SparkTest;
import dev.kindling.testing.Installed;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The example programs, through {@code kindling run}. */
class ExamplesIT extends SparkTest {
  private static String run(String example, Object... arguments) throws Exception {
    return Shell.kindling(
            Stream.concat(
                    Stream.of("run", Checkout.ROOT.resolve("examples").resolve(example)),
                    Stream.of(arguments))
                .toArray())
        .run()
        .ok()
        .replaceAll(" +", " ");
  }

  @Test
  void mtcarsPrintsAllThirteenSteps() throws Exception {
    Servers.singleJvm();
    assertMtcarsOutput(run("Mtcars.java"));
  }

  static void assertMtcarsOutput(String output) {
    assertThat(output.replaceAll(" +", " "))
        .containsSubsequence(
            IntStream.rangeClosed(1, 13).mapToObj(step -> "\n" + step + ". ").toList())
        .contains(
            "\n 8\n 8\n 8\n 8\n",
            "no place for the key am",
            " 0 19\n 1 13\n",
            " 4 11\n 6 7\n 8 14\n",
            " 33.9 4.0 71.1\n",
            " 26.0 5.0 120.3\n",
            "\n(Intercept) -18.57724 NaN NaN NaN\n",
            " 1.0 wt -10.5419 4.995806 -2.11015 0.1253493\n");
  }

  @Test
  void manyModelsKeepsTheGoodRoutesAndShowsWhatItsFunctionSaid() throws Exception {
    Shell.Exit result =
        Shell.kindling("run", Checkout.ROOT.resolve("examples/ManyModels.java")).run();
    assertThat(result.ok().replaceAll(" +", " "))
        .contains(
            "\n-3.176967 0.7557658\n",
            "\n{cancelled=1019, flights=60478}\n386 models\n",
            "\nR001 -3.176967 0.7557658\n",
            "\nR387: java.lang.IllegalArgumentException: a line needs 3 flights, and there are 1 (",
            "\nR000 21.0 15.0 11.41431\n",
            "\nR111 114 7.522934\n");
    assertThat(result.err())
        .contains(
            "[group route = R000] a busy route, with 1960 flights",
            "[group route = R385] warning: only 6 flights");
  }

  @Test
  @Tag("slow")
  void lendingScoresGeneratedLoansAndFetchesItsModelOnce() throws Exception {
    Servers.singleJvm();
    Installed.r();
    assertThat(run("Lending.java"))
        .contains("1. Generated loans", "\n130772 ", "equal its local ones: true")
        .contains("Requests: 1\n")
        .endsWith("Downloads of the model: 1. Scoring row by row would take 130772 requests.\n");
  }

  @Test
  void lendingGivesRsFiguresOnTheRealFile() throws Exception {
    Servers.singleJvm();
    Installed.r();
    assertThat(run("Lending.java", Checkout.realData("lending_club.csv")))
        .contains(
            "\n2193 95100.0 122900.1 28190366.0 127381.0\n",
            " 548\n 548\n 548\n 549\n",
            "(intercept) 2.861935 ",
            "term 0.1839764 ",
            "bc_util 0.006970942 ",
            "bc_open_to_buy -0.00005323269 ",
            "all_util 0.0361148 ",
            " 149 8 20.20509\n",
            "\n2193 149 20.20509\n",
            "equal its local ones: true");
  }
}
