package dev.kindling.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kindling.Table;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import dev.kindling.local.LocalSpark;
import dev.kindling.udf.FrameFunction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs where executors are JVMs of their own: {@code -Dit.master=local-cluster[2,1,1024]}. */
@Tag("contract")
class ExecutorLossIT extends SparkTest {
  /** The order in which a shuffle gives its rows may differ on each run. This makes sure of it. */
  private static Frame inAnyOrder(Frame rows) {
    long salt = System.nanoTime() | 1;
    return rows.sort(Comparator.comparingLong(row -> row.getLong("id") * salt % 1009));
  }

  /**
   * Half of the rows come from a scan, and are packed. The others have been through a shuffle, and
   * Spark must not take their new order for a change in the output of a task that ran again.
   */
  @Test
  void everyRowArrivesOnceWhenAnExecutorIsKilledMidJob(@TempDir Path marks) throws Exception {
    assumeTrue(Servers.MASTER.startsWith("local-cluster"), "needs separate executors");
    LocalSpark server = Servers.local();
    spark.conf().set("spark.sql.adaptive.coalescePartitions.enabled", false);
    spark.conf().set("spark.sql.shuffle.partitions", 8);
    String folder = marks.toString();
    FrameFunction.WithPart waiting =
        (f, part) -> {
          // The first partitions finish, and the later ones wait for the loss.
          if (part.partition() >= 4) {
            Observe.mark(folder, "pid" + ProcessHandle.current().pid());
            while (!Files.exists(Path.of(folder, "killed"))) {
              Thread.sleep(20);
            }
          }
          return f;
        };
    Table scanned = spark.sql("select id % 40 k, id from range(0, 20000, 1, 4)");
    Table shuffled =
        spark
            .sql("select id % 40 k, id from range(20000, 40000, 1, 2)")
            .repartition(4, "id")
            .apply("k long, id long", ExecutorLossIT::inAnyOrder);
    Table ids =
        scanned
            .groupBy("k")
            .apply("k long, id long", waiting)
            .unionAll(shuffled.groupBy("k").apply("k long, id long", waiting));
    CompletableFuture<Frame> result = CompletableFuture.supplyAsync(ids::collect);
    Observe.until("a later partition has begun", () -> marks.toFile().list().length > 0);
    // The victim has run tasks before, and what they wrote for the shuffle is lost with it.
    long pid = Long.parseLong(marks.toFile().list()[0].replaceAll("pid|-.*", ""));
    ProcessHandle victim =
        server
            .process()
            .descendants()
            .filter(child -> child.pid() == pid)
            .findFirst()
            .orElseThrow();
    victim.destroyForcibly();
    Observe.until("the executor is gone", () -> !victim.isAlive());
    Files.createFile(marks.resolve("killed"));
    long[] arrived = Arrays.stream(result.get().longs("id")).sorted().toArray();
    assertThat(Arrays.equals(arrived, LongStream.range(0, 40_000).toArray()))
        .as("each id once")
        .isTrue();
  }
}
