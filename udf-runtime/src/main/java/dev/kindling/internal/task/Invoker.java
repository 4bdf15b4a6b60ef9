package dev.kindling.internal.task;

import dev.kindling.frame.Frame;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.loader.LoadedCode;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.udf.BatchFunction;
import dev.kindling.udf.CogroupFunction;
import dev.kindling.udf.FrameFunction;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Calls the user's function on each part in turn, and reports what goes wrong as a {@link Failure}.
 */
final class Invoker {
  /** Makes output of one result, or null if it gives none. */
  interface Finisher {
    @Nullable StructVector finish(StructVector result, StructVector key);
  }

  private final Code code;
  private final Job.Shape shape;
  private final Parts parts;
  private final Host host;
  private LoadedCode.@Nullable Lease lease;
  private @Nullable Stream<Frame> open;
  private Iterator<Frame> results = Collections.emptyIterator();

  Invoker(Code code, Job.Shape shape, Parts parts, Host host) {
    this.code = code;
    this.shape = shape;
    this.parts = parts;
    this.host = host;
  }

  /** The next output, or null when all parts are done. */
  @Nullable StructVector next(Finisher finisher) {
    Thread thread = Thread.currentThread();
    ClassLoader session = thread.getContextClassLoader();
    try {
      while (true) {
        if (lease != null) {
          thread.setContextClassLoader(lease.loader());
        }
        while (results.hasNext()) {
          StructVector output =
              finisher.finish(Frames.unwrap(nonNull(results.next())), parts.key());
          if (output != null) {
            return output;
          }
        }
        closeResults();
        thread.setContextClassLoader(session);
        if (!parts.nextPart()) {
          return null;
        }
        call(session);
      }
    } catch (Throwable e) {
      parts.rethrowInputFailure();
      throw Failure.of(e, code, parts.description(), parts.id()).toException();
    } finally {
      thread.setContextClassLoader(session);
    }
  }

  private void call(ClassLoader session) throws Exception {
    if (lease == null) {
      lease = LoadedCode.lease(code, host.scratch());
      host.atEnd().accept(lease::close);
      host.atEnd().accept(this::closeResults);
    }
    Object function = lease.function();
    ClassLoader shipped = lease.loader();
    Thread thread = Thread.currentThread();
    if (shape == Job.Shape.BATCHES || shape == Job.Shape.BATCHES_WITH_PART) {
      Stream<Frame> batches = Lookahead.of(() -> nextBatch(session, shipped)).stream();
      thread.setContextClassLoader(shipped);
      open =
          nonNull(
              shape == Job.Shape.BATCHES
                  ? ((BatchFunction) function).apply(batches)
                  : ((BatchFunction.WithPart) function).apply(batches, parts.part()));
      results = open.iterator();
      return;
    }
    try (WholePart whole = new WholePart()) {
      StructVector rows = whole.gather(parts);
      thread.setContextClassLoader(shipped);
      Frame result =
          switch (shape) {
            case FRAME -> ((FrameFunction) function).apply(Frames.wrap(rows));
            case FRAME_WITH_PART ->
                ((FrameFunction.WithPart) function).apply(Frames.wrap(rows), parts.part());
            default ->
                ((CogroupFunction) function)
                    .apply(Cogroups.left(rows), Cogroups.right(rows), parts.part());
          };
      results = inBatches(nonNull(result));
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

  /** Spark's own operators, which this pulls on, expect the session's class loader. */
  private @Nullable Frame nextBatch(ClassLoader session, ClassLoader shipped) {
    Thread.currentThread().setContextClassLoader(session);
    try {
      StructVector batch = parts.nextBatch();
      return batch == null ? null : Frames.wrap(batch);
    } finally {
      Thread.currentThread().setContextClassLoader(shipped);
    }
  }

  private void closeResults() {
    Stream<Frame> closing = open;
    open = null;
    results = Collections.emptyIterator();
    if (closing != null) {
      closing.close();
    }
  }

  private static <T> T nonNull(@Nullable T result) {
    if (result == null) {
      throw new Refusal("the function returned null", "For no rows, return Frame.of().");
    }
    return result;
  }
}
