package dev.kindling.internal.task;

import dev.kindling.frame.Frame;
import dev.kindling.internal.loader.CodeStore;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.vector.StructVector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a function on each part in turn, and reports what goes wrong as a {@link Failure}. */
final class Invoker extends Lookahead<StructVector> {
  private final Job.OfFunction job;
  private final GroupCursor cursor;
  private final PartQueue parts;
  private final Finisher finisher;
  private final Host host;
  private final ClassLoader session = Thread.currentThread().getContextClassLoader();
  private CodeStore.@Nullable Lease lease;
  private @Nullable FunctionRunner runner;

  /** The part that the function is working on, or whose output is being read. */
  private @Nullable PartInput running;

  private @Nullable Stream<Frame> results;
  private Iterator<StructVector> output = Collections.emptyIterator();

  Invoker(Job.OfFunction job, GroupCursor cursor, Finisher finisher, Host host) {
    this.job = job;
    this.cursor = cursor;
    this.parts = new PartQueue(cursor);
    this.finisher = finisher;
    this.host = host;
  }

  @Override
  protected @Nullable StructVector advance() {
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try {
      enterFunction();
      while (!output.hasNext()) {
        closeResults();
        host.log().end();
        PartInput part = parts.next();
        if (part == null) {
          return null;
        }
        if (running == null) {
          host.atEnd().accept(this::end);
        }
        running = part;
        host.log().begin(part.log());
        host.log().enter();
        output = runOn(part);
      }
      return output.next();
    } catch (Throwable e) {
      if (lease != null) {
        lease.spoil();
      }
      cursor.rethrowInputFailure();
      PartInput part = running != null ? running : new PartInput(cursor);
      throw Failure.of(e, job.code(), part.description(), part.id())
          .after(host.log().lastLines())
          .toException();
    } finally {
      host.log().leave();
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  private Iterator<StructVector> runOn(PartInput part) throws Exception {
    FunctionRunner function = runner != null ? runner : open();
    try {
      if (function.readAhead() > 1 && job.mayReadAhead() && !part.isRead()) {
        List<FunctionRunner.Input> expected = parts.readAhead(part, function.readAhead());
        if (expected.size() > 1) {
          function.expect(expected);
        }
      }
      return finisher instanceof Finisher.Lenient lenient
          ? attempt(function, part, lenient).iterator()
          : call(function, part);
    } finally {
      part.release();
    }
  }

  private Iterator<StructVector> call(FunctionRunner function, PartInput part) throws Exception {
    results = nonNull(function.run(part));
    Iterator<Frame> frames = results.iterator();
    return finisher.finish(
        Lookahead.of(() -> frames.hasNext() ? Frames.unwrap(nonNull(frames.next())) : null), part);
  }

  /** A part gives all of its output or none, so nothing leaves before the last row is checked. */
  private List<StructVector> attempt(
      FunctionRunner function, PartInput part, Finisher.Lenient lenient) throws Exception {
    try {
      List<StructVector> all = new ArrayList<>();
      call(function, part).forEachRemaining(all::add);
      closeResults();
      return all;
    } catch (Exception | Error e) {
      cursor.rethrowInputFailure();
      if (PartErrors.stopsQuery(e)) {
        throw e;
      }
      String error = PartErrors.describe(e);
      part.part().warn("failed: " + error);
      if (lease != null && !(lease.function() instanceof FunctionRunner.Opener)) {
        // The function may have left its values half changed, so the next part gets a fresh copy.
        lease.spoil();
        closeFunction();
      }
      return lenient.failed(part, error);
    }
  }

  private FunctionRunner open() throws Exception {
    Thread.currentThread().setContextClassLoader(session);
    CodeStore.Lease leased = host.lease(job.code());
    lease = leased;
    enterFunction();
    runner = JavaRunners.open(leased.function(), job, host);
    if (job instanceof Job.AddColumns) {
      runner.keepRowsInStep();
    }
    return runner;
  }

  private void enterFunction() {
    host.log().enter();
    if (lease != null) {
      Thread.currentThread().setContextClassLoader(lease.loader());
    }
  }

  private void closeResults() {
    Stream<Frame> closing = results;
    results = null;
    output = Collections.emptyIterator();
    if (closing != null) {
      closing.close();
    }
  }

  @SuppressWarnings("try") // The resources are there only to be closed, whatever the others throw.
  private void closeFunction() {
    try (CodeStore.Lease leased = lease;
        FunctionRunner opened = runner) {
      closeResults();
    } finally {
      // Spark may hold this task's objects for a long time.
      lease = null;
      runner = null;
    }
  }

  private void end() {
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try {
      parts.release();
      enterFunction();
      closeFunction();
    } finally {
      host.log().leave();
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  private static <T> T nonNull(@Nullable T result) {
    if (result == null) {
      throw new Refusal("the function returned null", "For no rows, return Frame.of().");
    }
    return result;
  }
}
