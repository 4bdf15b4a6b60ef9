package dev.kindling.internal.spark;

import dev.kindling.internal.report.TaskLog;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.task.ScalarInvoker;
import java.io.Serializable;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskFailureListener;
import org.jspecify.annotations.Nullable;

/** The Scala function of one, two or three values that Spark calls for each row. */
final class ScalarAdapter implements Serializable {
  private static final long serialVersionUID = 1;

  private final Job.Call job;
  private final Reporter reporter;
  private transient @Nullable ScalarInvoker invoker;

  private ScalarAdapter(Job.Call job, Reporter reporter) {
    this.job = job;
    this.reporter = reporter;
  }

  static Object of(Job.Call job, Reporter reporter) {
    ScalarAdapter adapter = new ScalarAdapter(job, reporter);
    return switch (job.input().size()) {
      case 1 -> new One(adapter);
      case 2 -> new Two(adapter);
      default -> new Three(adapter);
    };
  }

  private @Nullable Object call(@Nullable Object... arguments) {
    TaskContext task = TaskContext.get();
    if (task == null) {
      return callOnDriver(arguments);
    }
    if (invoker == null) {
      TaskLog log = reporter.open(task);
      ScalarInvoker opened =
          new ScalarInvoker(job, Hosts.scratch(), false, Arguments::convert, log);
      task.addTaskFailureListener((TaskFailureListener) (failed, error) -> opened.abandon());
      Hosts.of(task, log).atEnd().accept(opened::close);
      invoker = opened;
    }
    return RowWriter.value(invoker.call(arguments), 0, false);
  }

  /** Spark's optimizer computes a constant, or a projection of local rows, by itself. */
  private @Nullable Object callOnDriver(@Nullable Object[] arguments) {
    TaskLog log = new TaskLog("driver");
    boolean succeeded = false;
    try (ScalarInvoker once =
        new ScalarInvoker(job, Hosts.scratch(), true, Arguments::convert, log)) {
      Object result = RowWriter.value(once.call(arguments), 0, false);
      succeeded = true;
      return result;
    } finally {
      reporter.sendFromDriver(log, succeeded);
    }
  }

  private record One(ScalarAdapter adapter)
      implements scala.Function1<Object, Object>, Serializable {
    @Override
    @SuppressWarnings("NullAway") // Scala's functions may give null.
    public Object apply(Object a) {
      return adapter.call(a);
    }
  }

  private record Two(ScalarAdapter adapter)
      implements scala.Function2<Object, Object, Object>, Serializable {
    @Override
    @SuppressWarnings("NullAway")
    public Object apply(Object a, Object b) {
      return adapter.call(a, b);
    }
  }

  private record Three(ScalarAdapter adapter)
      implements scala.Function3<Object, Object, Object, Object>, Serializable {
    @Override
    @SuppressWarnings("NullAway")
    public Object apply(Object a, Object b, Object c) {
      return adapter.call(a, b, c);
    }
  }

  /** Spark finds a cached plan by equal functions. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ScalarAdapter that && job.name().equals(that.job.name());
  }

  @Override
  public int hashCode() {
    return job.name().hashCode();
  }

  @Override
  public String toString() {
    return job.name();
  }
}
