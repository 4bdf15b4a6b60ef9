package dev.kindling.internal.write;

import dev.kindling.ConnectionException;
import dev.kindling.internal.plan.Action;
import java.util.OptionalLong;
import java.util.function.Function;

/**
 * For a target that Spark empties before it fills it. The rows first go to a {@link SafetyCopy},
 * which stays if the second step fails. So a whole copy exists at all times.
 */
final class CopiedWrite {
  private CopiedWrite() {}

  /** {@code replace} writes the target from the copy. */
  static OptionalLong run(
      WriteRun run, Action.Rows rows, Function<Action.Rows, OptionalLong> replace) {
    SafetyCopy copy = new SafetyCopy(run, rows);
    long count;
    try {
      count = copy.fill();
    } catch (ConnectionException e) {
      throw e;
    } catch (RuntimeException e) {
      run.tidy(copy::drop);
      throw e;
    }
    run.targetMayChange(
        "%s may be incomplete. All the new rows are in the table %s of the current schema: write it again from there, then drop that."
            .formatted(run.target(), copy.name()));
    OptionalLong unused = replace.apply(copy.rows());
    run.tidy(copy::drop);
    return OptionalLong.of(count);
  }
}
