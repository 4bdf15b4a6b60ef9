package dev.kindling.it.support;

import static dev.kindling.Functions.col;
import static dev.kindling.Functions.sum;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.ConnectionException;
import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;

/** Runs queries, uploads and writes through a proxy that breaks each at seeded, random bytes. */
public final class SeededFaults {
  private static final int ROWS = 30_000;

  /** Later faults of a turn strike the recovery from the earlier ones. */
  private static final int FAULTS_IN_A_TURN = 5;

  /**
   * What a run came through.
   *
   * @param dropped the turns that ended in the error for a query that Spark dropped as it started
   */
  public record Tally(int faults, int turns, int writes, int dropped) {}

  private final Random random;
  private final Spark spark;
  private final String path;
  private final Set<Long> stored = new HashSet<>();
  private long writes;
  private int dropped;

  private SeededFaults(Random random, Spark spark, String path) {
    this.random = random;
    this.spark = spark;
    this.path = path;
  }

  /** Goes on until the given number of faults have sprung, checking every result. */
  public static Tally survive(int faults, long seed, Path folder) throws IOException {
    try (FaultProxy proxy = new FaultProxy(Servers.local());
        Spark spark =
            Spark.builder().remote(proxy.url()).maxSilence(Duration.ofMillis(400)).connect()) {
      return new SeededFaults(new Random(seed), spark, folder.resolve("log").toString())
          .run(faults, proxy);
    }
  }

  private Tally run(int faults, FaultProxy proxy) {
    // The first write also uploads Kindling's classes, so its size is not typical.
    attempt(this::write);
    List<Runnable> work = List.of(this::write, this::upload, this::collect);
    long[][] bytes = new long[work.size()][];
    for (int kind = 0; kind < bytes.length; kind++) {
      proxy.takeBytesSent();
      proxy.takeBytesReceived();
      attempt(work.get(kind));
      bytes[kind] = new long[] {2 + proxy.takeBytesSent(), 2 + proxy.takeBytesReceived()};
    }
    int sprung = 0;

    int turn = 0;
    for (; sprung < faults; turn++) {
      assertThat(turn).as("turns needed to spring %d faults", faults).isLessThan(3 * faults);
      int kind = Math.min(turn % 6, 2);
      for (int left = FAULTS_IN_A_TURN; left > 0; left--) {
        boolean upward = random.nextBoolean();
        long whole = bytes[kind][upward ? 0 : 1];
        proxy.arm(
            List.of(FaultProxy.Fault.values()).get(random.nextInt(3)),
            upward,
            random.nextLong(left == 1 ? whole : whole / 2));
      }
      attempt(work.get(kind));
      sprung += FAULTS_IN_A_TURN - proxy.disarm();
    }
    // A write that ended in an error may be there or not, but no write may be there twice.
    assertThat(Arrays.stream(spark.read().parquet(path).collect().longs("n")).boxed().toList())
        .doesNotHaveDuplicates()
        .containsAll(stored)
        .hasSizeLessThanOrEqualTo(stored.size() + dropped);
    assertThat(dropped).as("queries that Spark dropped").isLessThanOrEqualTo(3 + faults / 100);
    return new Tally(sprung, turn, stored.size(), dropped);
  }

  private void attempt(Runnable work) {
    try {
      work.run();
    } catch (ConnectionException e) {
      if (!e.getMessage().contains("just as one starts")) {
        throw e;
      }
      dropped++;
    }
  }

  private void collect() {
    long[] ids = spark.sql("select id from range(0, " + ROWS + ", 1, 3)").collect().longs("id");
    assertThat(Arrays.mismatch(ids, LongStream.range(0, ROWS).toArray())).isEqualTo(-1);
  }

  private void upload() {
    long[] numbers = random.longs(140_000, 0, 1000).toArray();
    Table total = spark.copyTo(Frame.of(Column.ofLongs("x", numbers))).summarise(sum(col("x")));
    assertThat(total.collect().column(0).get(0)).isEqualTo(Arrays.stream(numbers).sum());
  }

  private void write() {
    long n = writes++;
    spark.copyTo(Frame.row("n", n)).write().append().parquet(path);
    stored.add(n);
  }
}
