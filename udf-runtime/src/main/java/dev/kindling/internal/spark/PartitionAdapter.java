package dev.kindling.internal.spark;

import dev.kindling.internal.task.Job;
import dev.kindling.internal.task.Tasks;
import dev.kindling.internal.vector.StructVector;
import java.io.Serializable;
import java.util.Iterator;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;
import scala.runtime.AbstractFunction1;

/** The Scala function from rows to rows that Spark calls for each partition. */
final class PartitionAdapter
    extends AbstractFunction1<scala.collection.Iterator<Object>, scala.collection.Iterator<Object>>
    implements Serializable {
  private static final long serialVersionUID = 1;

  private final Job.OfTable job;

  PartitionAdapter(Job.OfTable job) {
    this.job = job;
  }

  @Override
  @SuppressWarnings("deprecation") // The one converter that Scala 2.12 and 2.13 both have.
  public scala.collection.Iterator<Object> apply(scala.collection.Iterator<Object> rows) {
    Iterator<StructVector> output =
        Tasks.run(job, new RowReader(rows, job), Hosts.of(TaskContext.get()));
    return scala.collection.JavaConverters.asScalaIterator(new RowWriter(output, job.output()));
  }

  /** By name, so that Spark finds a cached plan even after it has rebuilt its class loader. */
  @Override
  @SuppressWarnings("EqualsUsingHashCode")
  public boolean equals(@Nullable Object other) {
    return other != null
        && other.getClass().getName().equals(getClass().getName())
        && other.toString().equals(toString());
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
