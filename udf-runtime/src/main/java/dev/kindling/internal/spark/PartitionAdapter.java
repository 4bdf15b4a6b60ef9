package dev.kindling.internal.spark;

import dev.kindling.internal.task.Job;
import dev.kindling.internal.task.Tasks;
import dev.kindling.internal.vector.StructVector;
import java.util.Iterator;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/** The Scala function from rows to rows that Spark calls for each partition. */
final class PartitionAdapter
    extends StepFunction<scala.collection.Iterator<Object>, scala.collection.Iterator<Object>> {
  private static final long serialVersionUID = 1;

  private final Job.OfTable job;

  private final @Nullable String beanShape;
  private final Reporter reporter;

  /** {@code beanShape} is null if the output goes to Spark as plain rows. */
  PartitionAdapter(Job.OfTable job, @Nullable String beanShape, Reporter reporter) {
    super(job.name());
    this.job = job;
    this.beanShape = beanShape;
    this.reporter = reporter;
  }

  @Override
  @SuppressWarnings("deprecation") // The one converter that Scala 2.12 and 2.13 both have.
  public scala.collection.Iterator<Object> apply(scala.collection.Iterator<Object> rows) {
    TaskContext task = TaskContext.get();
    Iterator<StructVector> output =
        Tasks.run(job, new RowReader(rows, job), Hosts.of(task, reporter.open(task)));
    return scala.collection.JavaConverters.asScalaIterator(new RowWriter(output, beanShape));
  }
}
