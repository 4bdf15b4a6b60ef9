package dev.kindling.internal.session;

import dev.kindling.Progress;
import dev.kindling.internal.proto.ExecutePlanResponse;
import dev.kindling.internal.transport.Transport;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Responses whose progress reports also go to a listener. */
final class Watched implements Transport.Responses {
  private final Transport.Responses responses;
  private final Consumer<Progress> listener;
  private final AtomicReference<@Nullable Progress> last = new AtomicReference<>();

  Watched(Transport.Responses responses, Consumer<Progress> listener) {
    this.responses = responses;
    this.listener = listener;
  }

  @Override
  public @Nullable ExecutePlanResponse next() {
    ExecutePlanResponse response = responses.next();
    if (response != null && response.getExecutionProgress().getStagesCount() > 0) {
      var stages = response.getExecutionProgress().getStagesList();
      Progress progress =
          new Progress(
              response.getOperationId(),
              stages.stream().mapToLong(stage -> stage.getNumCompletedTasks()).sum(),
              stages.stream().mapToLong(stage -> stage.getNumTasks()).sum(),
              false);
      last.set(progress);
      listener.accept(progress);
    }
    return response;
  }

  @Override
  public void cancel(String reason) {
    responses.cancel(reason);
  }

  @Override
  public void close() {
    responses.close();
    Progress progress = last.getAndSet(null);
    if (progress != null) {
      listener.accept(
          new Progress(progress.operationId(), progress.tasksDone(), progress.tasks(), true));
    }
  }
}
