package dev.kindling.cli;

import dev.kindling.Spark;
import dev.kindling.frame.Row;
import dev.kindling.polyglot.Interpreters;
import dev.kindling.probe.Probes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code doctor} says of R and Python. Neither is needed, so a missing one is no failure. */
final class InterpreterReport {
  private InterpreterReport() {}

  /** The details of the checks "R" and "Python", in that order. */
  static List<String> of(Spark spark) {
    Row there =
        spark
            .range(1)
            .apply("r string, python string", Probes.interpreters())
            .collect()
            .rows()
            .get(0);
    try {
      return List.of(
          detail(there.get("r"), Interpreters.describeR()),
          detail(there.get("python"), Interpreters.describePython()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("doctor was interrupted", e);
    }
  }

  private static String detail(@Nullable Object there, String here) {
    return "on the cluster: " + there + "\nhere: " + here;
  }
}
