package dev.kindling.it.support;

import static dev.kindling.Functions.col;
import static dev.kindling.Functions.sum;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.Spark;
import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;

/** Runs queries, uploads and writes through a proxy that breaks each at a seeded, random byte. */
public final class SeededFaults {
  private static final int ROWS = 30_000;

  private SeededFaults() {}

  /** Goes on until the given number of faults have sprung, checking every result. */
  public static void survive(int faults, long seed, Path folder) throws IOException {
    Random random = new Random(seed);
    try (FaultProxy proxy = new FaultProxy(Servers.local());
        Spark spark =
            Spark.builder().remote(proxy.url()).maxSilence(Duration.ofMillis(400)).connect()) {
      String path = folder.resolve("log").toString();
      AtomicInteger writes = new AtomicInteger();
      List<Runnable> work =
          List.of(
              () ->
                  assertThat(
                          Arrays.equals(
                              spark
                                  .sql("select id from range(0, " + ROWS + ", 1, 3)")
                                  .collect()
                                  .longs("id"),
                              LongStream.range(0, ROWS).toArray()))
                      .isTrue(),
              () -> {
                long[] numbers = random.longs(140_000, 0, 1000).toArray();
                assertThat(
                        spark
                            .copyTo(Frame.of(Column.ofLongs("x", numbers)))
                            .summarise(sum(col("x")))
                            .collect()
                            .column(0)
                            .get(0))
                    .isEqualTo(Arrays.stream(numbers).sum());
              },
              () ->
                  spark
                      .copyTo(Frame.row("n", writes.getAndIncrement()))
                      .write()
                      .append()
                      .parquet(path));
      long[][] bytes = new long[work.size()][];
      for (int kind = 0; kind < bytes.length; kind++) {
        proxy.takeBytesSent();
        proxy.takeBytesReceived();
        work.get(kind).run();
        bytes[kind] = new long[] {proxy.takeBytesSent(), proxy.takeBytesReceived()};
      }
      int sprung = 0;
      for (int turn = 0; sprung < faults; turn++) {
        assertThat(turn).as("turns needed to spring %d faults", faults).isLessThan(3 * faults);
        int kind = turn % work.size();
        boolean upward = random.nextBoolean();
        proxy.arm(
            List.of(FaultProxy.Fault.values()).get(random.nextInt(3)),
            upward,
            random.nextLong(bytes[kind][upward ? 0 : 1]));
        work.get(kind).run();
        sprung += proxy.disarm() ? 1 : 0;
      }
      assertThat(spark.read().parquet(path).collect().longs("n"))
          .containsExactlyInAnyOrder(LongStream.range(0, writes.get()).toArray());
    }
  }
}
