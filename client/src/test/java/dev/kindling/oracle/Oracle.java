package dev.kindling.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import dev.kindling.FunctionException;
import dev.kindling.internal.loader.Code;
import dev.kindling.udf.Scalar;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.Callable;

/** Holds a shipped function to its direct call: it gives the same, or it is refused. */
final class Oracle {
  private Oracle() {}

  /** Fails if the two differ. Gives the refusal, or nothing if they are equal. */
  static Optional<String> compare(Cluster cluster, Scalar.Of1<Object> function) {
    Code code;
    try {
      code = cluster.ship(function);
    } catch (FunctionException refusal) {
      return Optional.of(refusal.getMessage());
    }
    // The direct call comes after shipping, since it may change what it captured.
    String here = outcome(() -> function.apply(1L));
    assertThat(here).as("a case must work here to show anything").doesNotStartWith("threw");
    assertThat(outcome(() -> cluster.run(code))).as("on the cluster").isEqualTo(here);
    return Optional.empty();
  }

  private static String outcome(Callable<Object> call) {
    try {
      return Arrays.deepToString(new Object[] {call.call()});
    } catch (Exception | LinkageError e) {
      return "threw " + Throwables.getStackTraceAsString(e);
    }
  }
}
