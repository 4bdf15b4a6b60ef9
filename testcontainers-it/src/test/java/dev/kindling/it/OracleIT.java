package dev.kindling.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.Spark;
import dev.kindling.it.oracle.RandomPipelines;
import dev.kindling.it.support.Servers;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Seeded random pipelines on Spark against an interpreter of the verbs. {@code -Doracle.pipelines}
 * and {@code -Doracle.firstSeed} choose others, or repeat one that failed.
 */
@Tag("contract")
class OracleIT {
  private static final int SESSIONS = 4;
  private static final int FIRST_SEED = Integer.getInteger("oracle.firstSeed", 0);

  /** The default server gets the full count. The others get fewer. */
  private static final int PIPELINES =
      Integer.getInteger(
          "oracle.pipelines",
          System.getProperty("it.spark") == null && System.getProperty("it.master") == null
              ? 100
              : 30);

  private final AtomicInteger next = new AtomicInteger();
  private final AtomicInteger agreed = new AtomicInteger();
  private final Queue<String> failures = new ConcurrentLinkedQueue<>();

  @Test
  void randomPipelinesGiveWhatTheInterpreterGives() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(SESSIONS);
    try {
      List<Callable<Void>> sessions = new ArrayList<>();
      for (int i = 0; i < SESSIONS; i++) {
        sessions.add(this::runPipelines);
      }
      for (Future<Void> session : threads.invokeAll(sessions)) {
        session.get();
      }
    } finally {
      threads.shutdownNow();
    }
    assertThat(String.join("\n\n", failures)).isEmpty();
    assertThat(agreed).hasValue(PIPELINES);
  }

  private Void runPipelines() {
    try (Spark spark = Servers.connection().connect()) {
      // Compiling code for a dozen rows takes most of a query's time, and changes no meaning.
      spark.conf().set("spark.sql.codegen.wholeStage", false);
      spark.conf().set("spark.sql.codegen.factoryMode", "NO_CODEGEN");
      spark.conf().set("spark.sql.shuffle.partitions", 2);
      spark.conf().set("spark.sql.leafNodeDefaultParallelism", 2);
      for (int i = next.getAndIncrement(); i < PIPELINES; i = next.getAndIncrement()) {
        // Without these, Spark keeps partitions apart and shuffles both sides of a join.
        boolean adaptive = (FIRST_SEED + i) % 4 == 0;
        spark.conf().set("spark.sql.adaptive.enabled", adaptive);
        spark.conf().set("spark.sql.autoBroadcastJoinThreshold", adaptive ? "10m" : "-1");
        try {
          RandomPipelines.of(spark, FIRST_SEED + i).check();
          agreed.incrementAndGet();
        } catch (AssertionError | RuntimeException e) {
          failures.add("seed " + (FIRST_SEED + i) + ": " + e);
        }
      }
    }
    return null;
  }
}
