package dev.kindling.internal.task;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.internal.loader.CodeStore;
import dev.kindling.internal.loader.Keeper;
import dev.kindling.internal.report.TaskLog;
import dev.kindling.internal.vector.ConversionException;
import dev.kindling.internal.vector.Vector;
import dev.kindling.internal.vector.VectorBuilder;
import dev.kindling.udf.Scalar;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Calls a scalar function for one task, and reports what goes wrong as a {@link Failure}. */
public final class ScalarInvoker implements AutoCloseable {
  /** Gives the function's arguments, as plain Java values of their declared types. */
  public interface Converter {
    /** Throws {@link ConversionException} if the value would change. */
    @Nullable Object convert(@Nullable Object value, DataType type);
  }

  private final Job.Call job;
  private final Path scratch;
  private final boolean onDriver;
  private final Converter converter;
  private final TaskLog log;
  private CodeStore.@Nullable Lease lease;
  private boolean abandoned;

  public ScalarInvoker(
      Job.Call job, Path scratch, boolean onDriver, Converter converter, TaskLog log) {
    this.job = job;
    this.scratch = scratch;
    this.onDriver = onDriver;
    this.converter = converter;
    this.log = log;
    // The task's rows are its one part.
    log.begin(log.part(0, null));
  }

  /** The function's result, as the one value of a vector. */
  @SuppressWarnings({"unchecked", "NullAway"}) // The declared types say what the arguments are.
  public Vector call(@Nullable Object[] arguments) {
    Thread thread = Thread.currentThread();
    ClassLoader session = thread.getContextClassLoader();
    try {
      for (int i = 0; i < arguments.length; i++) {
        arguments[i] = asArgument(arguments[i], job.input().field(i));
      }
      if (lease == null) {
        lease = Keeper.lease(job.code(), scratch, onDriver);
      }
      thread.setContextClassLoader(lease.loader());
      log.enter();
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
      if (lease != null) {
        lease.spoil();
      }
      abandon();
      throw Failure.of(e, job.code(), "", 0).after(log.lastLines()).toException();
    } finally {
      log.leave();
      thread.setContextClassLoader(session);
    }
  }

  private @Nullable Object asArgument(@Nullable Object value, Field declared) {
    try {
      return converter.convert(value, declared.type());
    } catch (ConversionException e) {
      throw new Refusal(
          "the argument `" + declared.name() + "` would change: " + e.getMessage(),
          "Declare the type that it has, or cast it in the call.");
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

  /** Says that the task has failed, and so has not come to the end of its rows. */
  public void abandon() {
    abandoned = true;
  }

  @Override
  public void close() {
    if (!abandoned) {
      log.end();
    }
    if (lease != null) {
      lease.close();
      lease = null;
    }
  }
}
