package dev.kindling.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kindling.Table;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import dev.kindling.local.LocalSpark;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs where executors are JVMs of their own: {@code -Dit.master=local-cluster[2,1,1024]}. */
@Tag("contract")
class ExecutorLossIT extends SparkTest {
  private static final String IDS = "select id, id % 40 k from range(0, 200000, 1, 8)";

  @TempDir Path marks;

  @Test
  void packedGroupsArriveOnceWhenAnExecutorIsKilledMidJob() throws Exception {
    assertEachIdArrivesOnce(spark.sql(IDS));
  }

  /**
   * A task reads its own executor's shuffle blocks first, so the rows of one that runs again
   * elsewhere come in another order. Spark must not find that its output has changed.
   */
  @Test
  void soDoGroupsOfRowsThatWereShuffledBefore() throws Exception {
    assertEachIdArrivesOnce(spark.sql(IDS).repartition(4, "id"));
  }

  private void assertEachIdArrivesOnce(Table rows) throws Exception {
    assumeTrue(Servers.MASTER.startsWith("local-cluster"), "needs separate executors");
    LocalSpark server = Servers.local();
    spark.conf().set("spark.sql.adaptive.coalescePartitions.enabled", false);
    spark.conf().set("spark.sql.shuffle.partitions", 8);
    String folder = marks.toString();
    Table ids =
        rows.groupBy("k")
            .apply(
                "k long, id long",
                (f, part) -> {
                  // The first partitions finish, and the later ones wait for the loss.
                  if (part.partition() >= 4) {
                    Observe.mark(folder, "pid" + ProcessHandle.current().pid());
                    while (!Files.exists(Path.of(folder, "killed"))) {
                      Thread.sleep(20);
                    }
                  }
                  return f;
                });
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
    assertThat(Arrays.equals(arrived, LongStream.range(0, 200_000).toArray()))
        .as("each id once")
        .isTrue();
  }
}
