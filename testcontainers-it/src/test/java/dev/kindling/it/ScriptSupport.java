package dev.kindling.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kindling.Csv;
import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Checkout;
import dev.kindling.it.support.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the tests of R and Python on a server share. */
final class ScriptSupport {
  private ScriptSupport() {}

  /** A container or a remote cluster has no reason to have this machine's interpreters. */
  static void assumeExecutorsHere() {
    if (!Servers.environment()
        .getOrDefault("SPARK_REMOTE", System.getenv().getOrDefault("SPARK_REMOTE", ""))
        .contains("//127.0.0.1:")) {
      Servers.local();
    }
  }

  /**
   * An interpreter that first runs one line of shell if this JVM starts it, and another if an
   * executor does.
   */
  static String twoFaced(Path folder, String interpreter, String onClient, String onExecutors)
      throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("interpreter"),
            "#!/bin/sh\nif [ $PPID = %s ]; then :\n%s\nelse :\n%s\nfi\nexec '%s' \"$@\"\n"
                .formatted(ProcessHandle.current().pid(), onClient, onExecutors, interpreter));
    assertThat(script.toFile().setExecutable(true)).isTrue();
    return script.toString();
  }

  static Frame mtcars() {
    Frame read = Csv.read(Checkout.ROOT.resolve("examples/data/mtcars.csv"));
    return Frame.of(
        read.columns().stream().map(c -> Column.ofDoubles(c.name(), c.doubles())).toList());
  }

  /**
   * Compares tidied terms with R's own figures for one fit. NA and NaN both mean that there is
   * none.
   */
  static void assertFit(Frame found, String fit) {
    Frame wanted =
        Csv.read(Checkout.ROOT.resolve("testcontainers-it/src/test/resources/r/mtcars_fits.csv"))
            .filter(row -> fit.equals(row.get("fit")))
            .drop("fit");
    assertThat(found.column("term")).isEqualTo(wanted.column("term"));
    for (int column = 1; column < 5; column++) {
      for (int row = 0; row < 11; row++) {
        assertThat(orNaN(found.column(column), row))
            .as("%s, row %s of %s", fit, row, wanted.column(column).name())
            .isCloseTo(orNaN(wanted.column(column), row), within(1e-6));
      }
    }
  }

  private static double orNaN(Column column, int row) {
    return column.isNull(row) ? Double.NaN : column.getDouble(row);
  }
}
