package dev.kindling.internal.task;

import dev.kindling.frame.Frame;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.loader.CodeStore;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.udf.Part;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a function on each part in turn, and reports what goes wrong as a {@link Failure}. */
final class Invoker {
  /** Makes output of one result, or null if it gives none. */
  interface Finisher {
    @Nullable StructVector finish(StructVector result, StructVector key);
  }

  private final Code code;
  private final Job.Shape shape;
  private final Parts parts;
  private final Host host;
  private final ClassLoader session = Thread.currentThread().getContextClassLoader();
  private CodeStore.@Nullable Lease lease;
  private @Nullable FunctionRunner runner;
  private @Nullable Stream<Frame> open;
  private Iterator<Frame> results = Collections.emptyIterator();
  private Iterator<Frame> slices = Collections.emptyIterator();

  Invoker(Code code, Job.Shape shape, Parts parts, Host host) {
    this.code = code;
    this.shape = shape;
    this.parts = parts;
    this.host = host;
  }

  /** The next output, or null when all parts are done. */
  @Nullable StructVector next(Finisher finisher) {
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try {
      while (true) {
        for (Frame result = nextResult(); result != null; result = nextResult()) {
          StructVector output = finisher.finish(Frames.unwrap(result), parts.key());
          if (output != null) {
            return output;
          }
        }
        closeResults();
        enterSpark();
        if (!parts.nextPart()) {
          return null;
        }
        runOnPart();
      }
    } catch (Throwable e) {
      if (lease != null) {
        lease.spoil();
      }
      parts.rethrowInputFailure();
      throw Failure.of(e, code, parts.description(), parts.id()).toException();
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  private @Nullable Frame nextResult() {
    enterFunction();
    if (!slices.hasNext() && results.hasNext()) {
      slices = inBatches(nonNull(results.next()));
    }
    return slices.hasNext() ? slices.next() : null;
  }

  private void runOnPart() throws Exception {
    if (runner == null) {
      CodeStore.Lease leased = host.lease(code);
      lease = leased;
      host.atEnd().accept(this::end);
      enterFunction();
      runner = JavaRunners.open(leased.function(), shape, host);
    }
    try (WholePart whole = new WholePart()) {
      enterFunction();
      open = nonNull(runner.run(new PartInput(whole)));
      results = open.iterator();
    }
  }

  /** A large result leaves in batches, which are often those that its columns came in. */
  private static Iterator<Frame> inBatches(Frame result) {
    int rows = result.rowCount();
    return rows <= Job.BATCH_ROWS
        ? List.of(result).iterator()
        : IntStream.rangeClosed(0, (rows - 1) / Job.BATCH_ROWS)
            .map(batch -> batch * Job.BATCH_ROWS)
            .mapToObj(from -> result.slice(from, from + Math.min(Job.BATCH_ROWS, rows - from)))
            .iterator();
  }

  private void enterFunction() {
    if (lease != null) {
      Thread.currentThread().setContextClassLoader(lease.loader());
    }
  }

  /** Spark's own operators, which reading the input pulls on, expect the session's class loader. */
  private void enterSpark() {
    Thread.currentThread().setContextClassLoader(session);
  }

  private void closeResults() {
    Stream<Frame> closing = open;
    open = null;
    results = Collections.emptyIterator();
    slices = Collections.emptyIterator();
    if (closing != null) {
      closing.close();
    }
  }

  @SuppressWarnings("try") // The resources are there only to be closed, whatever the others throw.
  private void end() {
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try (CodeStore.Lease leased = lease;
        FunctionRunner opened = runner) {
      enterFunction();
      closeResults();
    } finally {
      // Spark may hold this task's objects for a long time.
      lease = null;
      runner = null;
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  private static <T> T nonNull(@Nullable T result) {
    if (result == null) {
      throw new Refusal("the function returned null", "For no rows, return Frame.of().");
    }
    return result;
  }

  private final class PartInput implements FunctionRunner.Input {
    private final WholePart whole;

    PartInput(WholePart whole) {
      this.whole = whole;
    }

    @Override
    public Part part() {
      return parts.part();
    }

    @Override
    public Frame whole() throws InterruptedException {
      return Frames.wrap(gather());
    }

    @Override
    public List<Frame> sides() throws InterruptedException {
      StructVector rows = gather();
      return List.of(Cogroups.left(rows), Cogroups.right(rows));
    }

    @Override
    public Stream<Frame> batches() {
      return Lookahead.of(this::nextBatch).stream();
    }

    private StructVector gather() throws InterruptedException {
      enterSpark();
      try {
        return whole.gather(parts);
      } finally {
        enterFunction();
      }
    }

    private @Nullable Frame nextBatch() {
      enterSpark();
      try {
        StructVector batch = parts.nextBatch();
        return batch == null ? null : Frames.wrap(batch);
      } finally {
        enterFunction();
      }
    }
  }
}
