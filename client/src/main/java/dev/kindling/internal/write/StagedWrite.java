package dev.kindling.internal.write;

import dev.kindling.CancelledException;
import dev.kindling.ConnectionException;
import dev.kindling.QueryException;
import dev.kindling.internal.driver.AbortWrite;
import dev.kindling.internal.driver.BeginWrite;
import dev.kindling.internal.driver.CommitWrite;
import dev.kindling.internal.driver.WriteMode;
import dev.kindling.internal.plan.Action;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A write whose files Spark puts in a hidden folder, from where one call to the driver moves them
 * into place. Until that call, the target is not touched.
 */
record StagedWrite(WriteRun run, BeginWrite begin, BeginWrite.Begun begun) {
  /** Nothing if the driver cannot make the folder. */
  static Optional<StagedWrite> begin(WriteRun run, BeginWrite begin) {
    try {
      return run.driver().attempt(begin).map(begun -> new StagedWrite(run, begin, begun));
    } catch (CancelledException | QueryException e) {
      // The driver finishes a task that it has begun, though nobody waits for it.
      run.tidy(() -> run.driver().attempt(abort(begin)));
      throw e;
    }
  }

  private static AbortWrite abort(BeginWrite begin) {
    return new AbortWrite(begin.destination(), begin.ticket());
  }

  /** Lets {@code fill} write the files, and commits them. */
  OptionalLong finish(
      Shape shape,
      Action.Rows given,
      WriteMode mode,
      CommitWrite.Contents contents,
      Function<BeginWrite.Begun, OptionalLong> fill) {
    List<Boolean> numeric =
        shape.partitionColumns().stream()
            .map(name -> shape.columns().find(name).orElseThrow().type().isNumeric())
            .toList();
    OptionalLong rows = OptionalLong.empty();
    boolean committing = false;
    try {
      rows = fill.apply(begun);
      committing = true;
      run.targetMayChange("");
      Function<@Nullable String, Boolean> commit =
          view ->
              run.driver()
                  .run(
                      new CommitWrite(
                          begin.destination(), begun.id(), mode, numeric, contents, view));
      if (!commit.apply(null)) {
        run.withView(given, commit);
      }
      return rows;
    } catch (ConnectionException e) {
      throw e;
    } catch (RuntimeException e) {
      AtomicReference<AbortWrite.Outcome> outcome = new AtomicReference<>();
      run.tidy(() -> outcome.set(run.driver().run(abort(begin))));
      if (outcome.get() == AbortWrite.Outcome.ABORTED) {
        run.targetIsUnchanged();
      } else if (outcome.get() == AbortWrite.Outcome.OVER
          && committing
          && e instanceof CancelledException) {
        // The cancellation came too late to stop the commit.
        return rows;
      }
      throw e;
    }
  }
}
