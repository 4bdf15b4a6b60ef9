package dev.kindling.internal.task;

import dev.kindling.internal.loader.Code;
import dev.kindling.internal.loader.CodeStore;
import dev.kindling.internal.loader.Keeper;
import dev.kindling.internal.report.TaskLog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * What a task needs to know of the executor.
 *
 * @param partition the index of the task's partition
 * @param scratch a folder that Spark removes when the executor ends
 * @param atEnd takes what must run when the task ends, however it ends
 * @param cancelled tells any thread whether Spark has asked the task to stop
 * @param log takes what the function prints, warns of and counts
 */
public record Host(
    int partition, Path scratch, Consumer<Runnable> atEnd, BooleanSupplier cancelled, TaskLog log) {
  /** A task that nobody cancels. */
  public Host(int partition, Path scratch, Consumer<Runnable> atEnd) {
    this(partition, scratch, atEnd, () -> false, new TaskLog("partition " + partition));
  }

  CodeStore.Lease lease(Code code) throws IOException, ReflectiveOperationException {
    return Keeper.lease(code, scratch, false);
  }
}
