package dev.kindling.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.QueryException;
import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.TableWriter;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.SeededFaults;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.Sources;
import dev.kindling.it.support.SparkTest;
import dev.kindling.local.LocalSpark;
import java.lang.management.ManagementFactory;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The long checks. They are outside {@code mvn verify}; {@code .ci/run} runs them. */
@Tag("soak")
@Timeout(600)
class SoakIT extends SparkTest {
  @TempDir Path folder;

  /** Several connections share the faults, so that their waits in silence overlap. */
  @Test
  @Timeout(value = 2, unit = TimeUnit.HOURS)
  void manyFaultsLoseAndDoubleNothing() throws Exception {
    int faults = Integer.getInteger("it.faults", 100);
    int count = faults < 2000 ? 4 : 16;
    // A cold server is silent for long enough to be taken for a fault.
    System.out.println(SeededFaults.survive(1, 0, folder.resolve("warm-up")));
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      CompletionService<SeededFaults.Tally> connections = new ExecutorCompletionService<>(threads);
      for (int i = 0; i < count; i++) {
        long seed = 20261231L + i;
        var unused =
            connections.submit(
                () -> SeededFaults.survive(faults / count, seed, folder.resolve("seed-" + seed)));
      }
      for (int i = 0; i < count; i++) {
        System.out.println(connections.take().get());
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private static long heapInUse() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  @Test
  void thousandsOfQueriesKeepMemoryAndThreadsFlat() {
    Table one = spark.copyTo(Frame.row("x", 1));
    IntConsumer query =
        count -> IntStream.range(0, count).forEach(i -> assertThat(value(one)).isEqualTo(1));
    query.accept(500);
    long heap = heapInUse();
    int threads = Thread.activeCount();
    int queries = Integer.getInteger("it.queries", 3000);
    query.accept(queries);
    System.out.println(
        "heap growth over "
            + queries
            + " queries: "
            + (heapInUse() - heap)
            + " bytes; threads: "
            + threads
            + " then "
            + Thread.activeCount());
    assertThat(heapInUse() - heap).isLessThan(1 << 20);
    // A pool adds a thread when work comes just before its last one is idle again, and keeps it for
    // a minute. So each of the connection's three pools may have a spare.
    assertThat(Thread.activeCount()).isLessThanOrEqualTo(threads + 3);
  }

  @Test
  void fiveHundredEditsDoNotPileUpOnTheExecutor() throws Exception {
    Servers.singleJvm();
    Path classes =
        Sources.compile(
            folder.resolve("app"),
            List.of(),
            """
        public class App {
          static byte[] ballast;
          public static FrameFunction get() {
            return f -> { ballast = new byte[8 << 20]; return Frame.row("x", "edit-000" + ballast.length); };
          }
        }""");
    String original = Files.readString(classes.resolve("App.class"), StandardCharsets.ISO_8859_1);
    // Each loader that stayed would hold 8 MiB, and 500 of them are more than twice the server's
    // heap.
    for (int edit = 0; edit < 500; edit++) {
      String name = "edit-%03d".formatted(edit);
      Files.writeString(
          classes.resolve("App.class"),
          original.replace("edit-000", name),
          StandardCharsets.ISO_8859_1);
      try (URLClassLoader loader = Sources.loader(List.of(classes))) {
        assertThat(
                value(
                    spark
                        .copyTo(Frame.row("a", 1))
                        .apply("x string", Sources.function(loader, "App"))))
            .isEqualTo(name + (8 << 20));
      }
    }
  }

  @Test
  void connectionsInTurnLeaveTheExecutorsHeapFlat() {
    Servers.singleJvm();
    int count = Integer.getInteger("it.connections", 60);
    LifetimeIT.useModelsInTurn(10);
    long before = LifetimeIT.executorHeapMiB(spark);
    LifetimeIT.useModelsInTurn(count);
    long after = LifetimeIT.executorHeapMiB(spark);
    System.out.println(
        "executor's heap before and after "
            + count
            + " connections: "
            + before
            + " and "
            + after
            + " MiB");
    // Spark keeps its own state for the last hundred sessions. One model that stayed would be 50
    // MiB.
    assertThat(after - before).isLessThan(50 + Math.min(count, 100));
  }

  @Test
  void aGibibyteUploadsWhole() {
    try (LocalSpark large = Servers.builder().memory("6g").start();
        Spark own = large.connect()) {
      DataIT.assertUploadsWhole(own, 1_075_000);
    }
  }

  @Test
  void deltaTablesAreWrittenAndRead() {
    try (LocalSpark delta =
            Servers.builder()
                .version("4.0.1")
                .dependency("io.delta:delta-spark_2.13:4.0.0")
                .conf("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
                .conf(
                    "spark.sql.catalog.spark_catalog",
                    "org.apache.spark.sql.delta.catalog.DeltaCatalog")
                .conf("spark.databricks.delta.snapshotPartitions", "1")
                .start();
        Spark own = delta.connect()) {
      String path = folder.resolve("delta").toString();
      TableWriter writer = own.range(3).write().format("delta");
      writer.save(path);
      assertThatThrownBy(() -> writer.save(path)).isInstanceOf(QueryException.class);
      writer.append().save(path);
      assertThat(own.read().load("delta", path).count()).isEqualTo(6);
      assertThat(own.read().option("versionAsOf", 0).load("delta", path).count()).isEqualTo(3);
    }
  }
}
