package dev.kindling.internal.spark;

import dev.kindling.internal.loader.Guards;
import dev.kindling.internal.report.TaskLog;
import dev.kindling.internal.task.Failure;
import dev.kindling.internal.task.Host;
import java.nio.file.Path;
import org.apache.spark.SparkFiles;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;

/** Describes the running task to the code that knows nothing of Spark. */
final class Hosts {
  private Hosts() {}

  static Host of(TaskContext task, TaskLog log) {
    task.addTaskFailureListener(
        (org.apache.spark.util.TaskFailureListener) (failed, error) -> Failure.bringForward(error));
    Runnable unwatch = Guards.watch(task::isInterrupted);
    task.addTaskCompletionListener((TaskCompletionListener) ended -> unwatch.run());
    return new Host(
        task.partitionId(),
        scratch(),
        action -> task.addTaskCompletionListener((TaskCompletionListener) ended -> action.run()),
        task::isInterrupted,
        log);
  }

  /** The driver and YARN give a folder that goes with the application; so does a worker. */
  static Path scratch() {
    return Path.of(SparkFiles.getRootDirectory(), "kindling").toAbsolutePath();
  }
}
