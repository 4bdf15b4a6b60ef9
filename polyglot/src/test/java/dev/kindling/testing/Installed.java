package dev.kindling.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/**
 * Skips a test whose interpreter or package this machine lacks. If the variable {@code
 * KINDLING_REQUIRE_INTERPRETERS} is set, the test fails instead.
 */
public final class Installed {
  private static final Map<List<String>, Boolean> FOUND = new ConcurrentHashMap<>();

  private Installed() {}

  /** The command of an R that has these packages. */
  public static String r(String... packages) {
    String command = System.getenv().getOrDefault("KINDLING_RSCRIPT", "Rscript");
    String check =
        "stopifnot(getRversion() >= '4', vapply(commandArgs(TRUE), function(p) nzchar(system.file(package = p)), TRUE))";
    return require("R", List.of(command, "-e", check), List.of(packages));
  }

  /** The command of a Python that has pandas, pyarrow and these modules. */
  public static String python(String... modules) {
    String command = System.getenv().getOrDefault("KINDLING_PYTHON", "python3");
    String check =
        "import sys, importlib.util as u; sys.exit(not all(map(u.find_spec, sys.argv[1:])))";
    return require(
        "Python",
        List.of(command, "-c", check),
        Stream.concat(Stream.of("pandas", "pyarrow"), Stream.of(modules)).toList());
  }

  private static String require(String language, List<String> check, List<String> packages) {
    boolean found =
        FOUND.computeIfAbsent(
            Stream.concat(check.stream(), packages.stream()).toList(), Installed::succeeds);
    String reason =
        "needs "
            + language
            + (packages.isEmpty() ? "" : " with " + String.join(", ", packages))
            + " as `"
            + check.get(0)
            + "`; .ci/interpreters installs it";
    if (System.getenv("KINDLING_REQUIRE_INTERPRETERS") != null) {
      assertThat(found).as(reason).isTrue();
    }
    Assumptions.assumeTrue(found, reason);
    return check.get(0);
  }

  private static boolean succeeds(List<String> command) {
    try {
      return new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start()
              .onExit()
              .join()
              .exitValue()
          == 0;
    } catch (IOException absent) {
      return false;
    }
  }
}
