package dev.kindling.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kindling.Table;
import dev.kindling.frame.Frame;
import dev.kindling.it.support.Observe;
import dev.kindling.it.support.Servers;
import dev.kindling.it.support.SparkTest;
import dev.kindling.local.LocalSpark;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs where executors are JVMs of their own: {@code -Dit.master=local-cluster[2,1,1024]}. */
class ExecutorLossIT extends SparkTest {
  @Test
  void everyRowArrivesOnceWhenAnExecutorIsKilledMidJob(@TempDir Path marks) throws Exception {
    assumeTrue(Servers.MASTER.startsWith("local-cluster"), "needs separate executors");
    LocalSpark server = Servers.local();
    String folder = marks.toString();
    Table ids =
        spark
            .sql("select id, id % 40 k from range(0, 200000, 1, 8)")
            .groupBy("k")
            .apply(
                "k long, id long",
                f -> {
                  Observe.mark(folder, "pid" + ProcessHandle.current().pid());
                  Thread.sleep(100);
                  return f;
                });
    CompletableFuture<Frame> result = CompletableFuture.supplyAsync(ids::collect);
    Observe.until("some groups are done", () -> marks.toFile().list().length >= 5);
    // The victim holds half of the packed blocks, so their tasks have to run again too.
    ProcessHandle victim =
        server
            .process()
            .descendants()
            .filter(
                child ->
                    marks
                            .toFile()
                            .list((parent, name) -> name.startsWith("pid" + child.pid() + "-"))
                            .length
                        > 0)
            .findFirst()
            .orElseThrow();
    assertThat(result).isNotDone();
    victim.destroyForcibly();
    assertThat(
            Arrays.equals(
                Arrays.stream(result.get().longs("id")).sorted().toArray(),
                LongStream.range(0, 200_000).toArray()))
        .as("each id once")
        .isTrue();
    assertThat(marks.toFile().list().length)
        .as("calls, with those that were repeated")
        .isGreaterThan(40);
  }
}
