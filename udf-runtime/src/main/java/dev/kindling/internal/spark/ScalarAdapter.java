package dev.kindling.internal.spark;

import dev.kindling.internal.task.Job;
import dev.kindling.internal.task.ScalarInvoker;
import java.io.Serializable;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/** The Scala function of one, two or three values that Spark calls for each row. */
final class ScalarAdapter implements Serializable {
  private static final long serialVersionUID = 1;

  private final Job.Call job;
  private transient @Nullable ScalarInvoker invoker;

  private ScalarAdapter(Job.Call job) {
    this.job = job;
  }

  static Object of(Job.Call job) {
    ScalarAdapter adapter = new ScalarAdapter(job);
    return switch (job.input().size()) {
      case 1 -> new One(adapter);
      case 2 -> new Two(adapter);
      default -> new Three(adapter);
    };
  }

  private @Nullable Object call(@Nullable Object... arguments) {
    TaskContext task = TaskContext.get();
    if (task == null) {
      // The driver is folding a constant.
      try (ScalarInvoker once = new ScalarInvoker(job, Hosts.scratch(), true, Arguments::convert)) {
        return RowWriter.value(once.call(arguments), 0, false);
      }
    }
    if (invoker == null) {
      invoker = new ScalarInvoker(job, Hosts.scratch(), false, Arguments::convert);
      Hosts.of(task).atEnd().accept(invoker::close);
    }
    return RowWriter.value(invoker.call(arguments), 0, false);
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
