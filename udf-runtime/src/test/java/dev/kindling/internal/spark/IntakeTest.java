package dev.kindling.internal.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.task.Source;
import dev.kindling.internal.vector.Frames;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Stands in for a server that runs the filter apart from its job, which Apache Spark never does.
 */
class IntakeTest {
  private static final int ROWS = 20_000;

  private static final class Id extends FlatRows.In {
    private final long id;

    Id(long id) {
      this.id = id;
      this.present = 1;
    }

    @Override
    public void store(FlatBatch batch, Object[] arrays, int row) {
      ((long[]) arrays[0])[row] = id;
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"with its job", "on another thread", "for another step"})
  @SuppressWarnings("deprecation")
  void everyRowArrivesInOrderWhereverTheFilterRuns(String where) {
    Intake intake = new Intake(where.equals("for another step") ? "other" : "step");
    ExecutorService elsewhere = Executors.newSingleThreadExecutor();
    AtomicInteger passed = new AtomicInteger();
    Iterator<Object> rows =
        LongStream.range(0, ROWS)
            .mapToObj(Id::new)
            .filter(
                row ->
                    where.equals("on another thread")
                        ? CompletableFuture.supplyAsync(() -> intake.apply(row), elsewhere).join()
                        : intake.apply(row))
            .<Object>map(
                row -> {
                  passed.incrementAndGet();
                  return row;
                })
            .iterator();
    Source source = new Source(Schema.parse("id long"), 1, List.of(), List.of(), false);

    RowReader reader =
        new RowReader(
            scala.collection.JavaConverters.asScalaIterator(rows),
            new Job.Replay("step", source, 0));

    assertThat(Frame.concat(reader.stream().map(Frames::wrap).toList()).longs("id"))
        .isEqualTo(LongStream.range(0, ROWS).toArray());
    assertThat(passed).hasValue(where.equals("with its job") ? ROWS / Job.BATCH_ROWS : ROWS);
    elsewhere.shutdown();
  }
}
