package dev.kindling.internal.spark;

import dev.kindling.internal.report.Report;
import dev.kindling.internal.report.ReportStore;
import dev.kindling.internal.report.TaskLog;
import java.io.Serializable;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.TaskContext;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.TaskCompletionListener;
import org.apache.spark.util.TaskFailureListener;
import org.jspecify.annotations.Nullable;

/**
 * Sends the reports of one use of a function in a plan. It is made on the driver, and each task
 * gets a copy.
 *
 * <p>A view or a registered function serves many queries, so a report's query is not in the
 * payload. It is read from the tag that Spark Connect gives the jobs of each operation.
 */
final class Reporter implements Serializable {
  private static final long serialVersionUID = 1;
  private static final String JOB_TAGS = "spark.job.tags";
  private static final Pattern OPERATION =
      Pattern.compile("SparkConnect_OperationTag_[^,]*_Operation_([0-9a-f-]{36})");

  private final String step;
  private final String use = UUID.randomUUID().toString();
  private final @Nullable CollectionAccumulator<Object[]> mailbox;

  /** A task that joins partitions runs the function once for each. */
  private transient long runs;

  Reporter(String step, @Nullable CollectionAccumulator<Object[]> mailbox) {
    this.step = step;
    this.mailbox = mailbox;
  }

  /** A log that is sent when the task ends, after all that is registered later has run. */
  TaskLog open(TaskContext task) {
    TaskLog log = new TaskLog("partition " + task.partitionId());
    // A sort that samples some partitions again numbers those from 0, so it is another pass.
    Report.Origin origin =
        new Report.Origin(
            step,
            use + "/" + task.numPartitions(),
            task.partitionId() + "/" + nextRun(),
            mailbox != null && isUnderCartesianProduct());
    AtomicBoolean failed = new AtomicBoolean();
    task.addTaskFailureListener((TaskFailureListener) (context, error) -> failed.set(true));
    task.addTaskCompletionListener(
        (TaskCompletionListener)
            context -> send(log, origin, !failed.get(), () -> context.getLocalProperty(JOB_TAGS)));
    return log;
  }

  /** Sends the log of a call that Spark made on the driver, as it planned a query. */
  void sendFromDriver(TaskLog log, boolean succeeded) {
    Report.Origin origin = new Report.Origin(step, use, "driver/" + nextRun(), false);
    send(
        log,
        origin,
        succeeded,
        () -> DriverContext.active().map(driver -> driver.localProperty(JOB_TAGS)).orElse(null));
  }

  /**
   * Spark's {@code CartesianRDD} computes a partition once for each partition of the other side,
   * and only the stack tells a task so. A cache on the way computes it once.
   */
  private static boolean isUnderCartesianProduct() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .takeWhile(frame -> !frame.getMethodName().equals("getOrCompute"))
                    .anyMatch(frame -> frame.getClassName().endsWith("CartesianRDD")));
  }

  private synchronized long nextRun() {
    return runs++;
  }

  private void send(
      TaskLog log, Report.Origin origin, boolean succeeded, Supplier<@Nullable String> tags) {
    Report report = log.close(origin, succeeded).orElse(null);
    if (report != null && mailbox != null) {
      Matcher operation = OPERATION.matcher(Objects.toString(tags.get(), ""));
      if (operation.find()) {
        mailbox.add(ReportStore.parcel(operation.group(1), report));
      }
    }
  }
}
