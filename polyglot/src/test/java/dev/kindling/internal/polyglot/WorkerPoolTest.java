package dev.kindling.internal.polyglot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.testing.Installed;
import dev.kindling.testing.Processes;
import dev.kindling.udf.Part;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which idle workers are kept. */
class WorkerPoolTest {
  private static Worker useOnce(WorkerPool pool, int script) throws Exception {
    Worker worker =
        pool.take(
            Script.of(Language.R, "function(x) " + script).interpreter(List.of(Installed.r())),
            Part.ofPartition(0),
            () -> false);
    pool.giveBack(worker);
    return worker;
  }

  @Test
  void anIdleWorkerEndsAfterTheLimit() throws Exception {
    Worker worker = useOnce(new WorkerPool(Duration.ofMillis(1)), 0);
    Processes.await("the worker ends", () -> !worker.isReady());
  }

  @Test
  void theLeastRecentlyUsedMakesRoomForAnotherScript() throws Exception {
    WorkerPool pool = new WorkerPool(Duration.ofHours(1));
    try {
      List<Worker> workers = new ArrayList<>();
      for (int script = 0; script < 5; script++) {
        workers.add(useOnce(pool, script));
      }
      Processes.await("the first ends", () -> !workers.get(0).isReady());
      assertThat(workers.subList(1, 5)).allMatch(Worker::isReady);
    } finally {
      pool.close();
    }
  }
}
