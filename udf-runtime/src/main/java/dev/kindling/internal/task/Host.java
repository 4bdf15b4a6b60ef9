package dev.kindling.internal.task;

import dev.kindling.internal.loader.Code;
import dev.kindling.internal.loader.CodeStore;
import dev.kindling.internal.loader.Keeper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * What a task needs to know of the executor.
 *
 * @param partition the index of the task's partition
 * @param scratch a folder that Spark removes when the executor ends
 * @param atEnd takes what must run when the task ends, however it ends
 */
public record Host(int partition, Path scratch, Consumer<Runnable> atEnd) {
  CodeStore.Lease lease(Code code) throws IOException, ReflectiveOperationException {
    return Keeper.lease(code, scratch, false);
  }
}
