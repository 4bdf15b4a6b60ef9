package dev.kindling.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.task.FunctionRunner;
import dev.kindling.internal.task.Host;
import dev.kindling.internal.task.Job;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A runner that takes several groups at once, as one in another process does. */
class ReadAheadTest {
  private static final Schema COLUMNS = Schema.parse("k long, rows long, announced long");

  private final Engine engine = new Engine();

  @AfterEach
  void close() {
    engine.close();
  }

  /** Tells how many parts were announced together with each, and fails on the key 2. */
  record Announced() implements FunctionRunner.Opener {
    @Override
    public FunctionRunner open(Job.Shape shape, Schema declared, Host host) {
      return new FunctionRunner() {
        private List<Input> expected = List.of();

        @Override
        public int readAhead() {
          return 3;
        }

        @Override
        public void expect(List<Input> parts) {
          expected = parts;
        }

        @Override
        public Stream<Frame> run(Input input) throws InterruptedException {
          if (input.part().key().getLong("k") == 2) {
            throw new IllegalStateException("two");
          }
          long announced = expected.contains(input) ? expected.size() : 0;
          return Stream.of(Frame.row("rows", input.whole().rowCount(), "announced", announced));
        }
      };
    }
  }

  private Frame run(Frame... batches) {
    return engine.run(
        new Job.TryApply(
            "test",
            Engine.source(batches[0], "k"),
            engine.ship(new Announced()),
            Job.Shape.FRAME,
            COLUMNS),
        batches);
  }

  private static Frame keys(long... keys) {
    return Frame.of(Column.ofLongs("k", keys));
  }

  @Test
  void groupsAreAnnouncedWholeAndOneThatFailsTakesNoOtherWithIt() {
    Frame result = run(keys(1, 2, 3), keys(3, 4, 5, 5), keys(6, 7));
    assertThat(result.longs("k")).containsExactly(1, 2, 3, 4, 5, 6, 7);
    assertThat(result.column("rows").values()).containsExactly(1L, null, 2L, 1L, 2L, 1L, 1L);
    assertThat(result.column("announced").values()).containsExactly(3L, null, 3L, 3L, 3L, 3L, 0L);
  }

  @Test
  void aLargeGroupEndsTheReading() {
    Frame large = keys(LongStream.generate(() -> 4).limit(70_000).toArray());
    assertThat(run(keys(3), large, keys(5)).longs("announced")).containsExactly(2, 2, 0);
  }
}
