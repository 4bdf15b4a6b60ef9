package dev.kindling.internal.polyglot;

import dev.kindling.frame.Frame;
import dev.kindling.internal.task.FunctionRunner;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.task.Refusal;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.polyglot.ScriptException;
import dev.kindling.udf.Part;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls a script as a task does, on frames that are already here. */
public final class DirectCalls {
  private DirectCalls() {}

  private record Given(Part part, List<Frame> sides, Stream<Frame> batches)
      implements FunctionRunner.Input {
    @Override
    public Frame whole() {
      return sides.get(0);
    }
  }

  public static Frame whole(Script script, List<Frame> sides, Part part)
      throws InterruptedException {
    try (ScriptRunner runner =
        new ScriptRunner(
            script, sides.size() == 1 ? Job.Shape.FRAME : Job.Shape.COGROUP, null, () -> false)) {
      return runner.run(new Given(part, sides, Stream.of())).findFirst().orElseThrow();
    } catch (Refusal | ScriptException e) {
      throw forCaller(e);
    }
  }

  public static Stream<Frame> batches(Script script, Stream<Frame> batches)
      throws InterruptedException {
    ScriptRunner runner = new ScriptRunner(script, Job.Shape.BATCHES, null, () -> false);
    Iterator<Frame> results;
    try {
      results = runner.run(new Given(Part.ofPartition(0), List.of(), batches)).iterator();
    } catch (RuntimeException | InterruptedException e) {
      runner.close();
      if (e instanceof RuntimeException unchecked) {
        throw forCaller(unchecked);
      }
      throw e;
    }
    return Lookahead.of(() -> next(results, runner)).stream().onClose(runner::close);
  }

  private static @Nullable Frame next(Iterator<Frame> results, ScriptRunner runner) {
    Frame next = null;
    try {
      next = results.hasNext() ? results.next() : null;
      return next;
    } catch (Refusal | ScriptException e) {
      throw forCaller(e);
    } finally {
      if (next == null) {
        runner.close();
      }
    }
  }

  private static RuntimeException forCaller(RuntimeException error) {
    if (error instanceof Refusal refusal) {
      return refusal.getCause() instanceof ScriptException cause
          ? forCaller(cause)
          : new IllegalArgumentException(
              "apply: " + refusal.getMessage() + ".\n  " + refusal.fix());
    }
    if (error instanceof ScriptException) {
      error.setStackTrace(
          Stream.of(new Throwable().getStackTrace())
              .filter(
                  frame ->
                      !frame
                          .getClassName()
                          .matches(
                              "dev\\.kindling\\.(internal\\.polyglot|polyglot\\.Script)\\.?\\w*"))
              .toArray(StackTraceElement[]::new));
    }
    return error;
  }
}
