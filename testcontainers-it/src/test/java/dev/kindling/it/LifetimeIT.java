package dev.kindling.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.Spark;
import dev.kindling.Udf;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import dev.kindling.udf.FrameFunction;
import dev.kindling.udf.PerExecutor;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Closing a connection frees what it has on the executors. */
@Tag("contract")
class LifetimeIT extends SparkTest {
  /** It leaves a mark when it is built, and another when it is closed. */
  static final class Handle implements AutoCloseable {
    private final String folder;

    Handle(String folder) throws IOException {
      this.folder = folder;
      Observe.mark(folder, "built");
    }

    @Override
    public void close() throws IOException {
      Observe.mark(folder, "closed");
    }
  }

  static long executorHeapMiB(Spark on) {
    FrameFunction measure =
        f -> {
          System.gc();
          return Frame.row(
              "used",
              (Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory()) >> 20);
        };
    return (Long) value(on.sql("select 1").apply("used long", measure));
  }

  static void useModelsInTurn(int connections) {
    for (int i = 0; i < connections; i++) {
      try (Spark own = Servers.connection().connect()) {
        PerExecutor<byte[]> model = PerExecutor.of(() -> new byte[50 << 20]);
        assertThat(
                value(own.sql("select 1").apply("n int", f -> Frame.row("n", model.get().length))))
            .isEqualTo(50 << 20);
      }
    }
  }

  @Test
  void everyValueThatWasBuiltIsClosed(@TempDir Path marks) throws Exception {
    Servers.local();
    String folder = marks.toString();
    try (Spark own = Servers.connection().connect()) {
      for (int i = 0; i < 3; i++) {
        PerExecutor<Handle> handle = PerExecutor.of(() -> new Handle(folder));
        own.sql("select id from range(0, 4, 1, 4)")
            .apply("n int", f -> Frame.row("n", handle.get().folder.length()))
            .collect();
        // Spark computes this one on the driver.
        own.sql("select * from values 1 t(x)")
            .select(
                Udf.of("x int", "int", (Integer x) -> x + handle.get().folder.length())
                    .call(dev.kindling.Functions.col("x"))
                    .as("n"))
            .collect();
      }
      assertThat(Observe.marks(marks, "built")).isGreaterThanOrEqualTo(3);
    }
    Observe.until(
        "all are closed", () -> Observe.marks(marks, "closed") == Observe.marks(marks, "built"));
  }

  @Test
  void anOpenConnectionKeepsItsValueWhileItIsIdle(@TempDir Path marks) throws Exception {
    Servers.local();
    String folder = marks.toString();
    PerExecutor<Handle> handle = PerExecutor.of(() -> new Handle(folder));
    numbers(1).apply("n int", f -> Frame.row("n", handle.get().folder.length())).collect();
    useModelsInTurn(1);
    // The executor looks every two seconds whether the session is still there.
    Thread.sleep(2500);
    assertThat(Observe.marks(marks, "closed")).isZero();
  }

  @Test
  void closedConnectionsKeepNoModels() {
    Servers.singleJvm();
    long before = executorHeapMiB(spark);
    useModelsInTurn(4);
    assertThat(executorHeapMiB(spark) - before).isLessThan(50);
  }
}
