package dev.kindling.internal.task;

import dev.kindling.internal.loader.LoadedCode;
import dev.kindling.internal.vector.ConversionException;
import dev.kindling.internal.vector.Vector;
import dev.kindling.internal.vector.VectorBuilder;
import dev.kindling.udf.Scalar;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Calls a scalar function for one task, and reports what goes wrong as a {@link Failure}. */
public final class ScalarInvoker implements AutoCloseable {
  private final Job.Call job;
  private final Path scratch;
  private LoadedCode.@Nullable Lease lease;

  public ScalarInvoker(Job.Call job, Path scratch) {
    this.job = job;
    this.scratch = scratch;
  }

  /** The function's result for plain Java arguments, as the one value of a vector. */
  @SuppressWarnings({"unchecked", "NullAway"}) // The declared types say what the arguments are.
  public Vector call(@Nullable Object[] arguments) {
    Thread thread = Thread.currentThread();
    ClassLoader session = thread.getContextClassLoader();
    try {
      if (lease == null) {
        lease = LoadedCode.lease(job.code(), scratch);
      }
      thread.setContextClassLoader(lease.loader());
      Object function = lease.function();
      return asResult(
          switch (arguments.length) {
            case 1 -> ((Scalar.Of1<Object>) function).apply(arguments[0]);
            case 2 -> ((Scalar.Of2<Object, Object>) function).apply(arguments[0], arguments[1]);
            default ->
                ((Scalar.Of3<Object, Object, Object>) function)
                    .apply(arguments[0], arguments[1], arguments[2]);
          });
    } catch (Throwable e) {
      throw Failure.of(e, job.code(), "", 0).toException();
    } finally {
      thread.setContextClassLoader(session);
    }
  }

  private Vector asResult(@Nullable Object value) {
    VectorBuilder result = VectorBuilder.of(job.output().field(0).type(), 1);
    try {
      result.add(value);
    } catch (ConversionException e) {
      throw new Refusal(
          "the function's result would change: " + e.getMessage(),
          "Declare another type, or convert the value in the function.");
    }
    return result.build();
  }

  @Override
  public void close() {
    if (lease != null) {
      lease.close();
      lease = null;
    }
  }
}
