package dev.kindling.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.loader.Guards;
import dev.kindling.internal.task.Failure;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.udf.FrameFunction;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TryApplyTest {
  private static final Frame ROWS = Frame.of(Column.ofLongs("k", 1, 2, 2, 3));

  private final Engine engine = new Engine();

  @AfterEach
  void close() {
    engine.close();
  }

  private Job.TryApply job(String columns, FrameFunction function) {
    return new Job.TryApply(
        "test",
        Engine.source(ROWS, "k"),
        engine.ship(function),
        Job.Shape.FRAME,
        Schema.parse(columns));
  }

  private Frame tryApply(String columns, FrameFunction function) {
    return engine.run(job(columns, function), ROWS);
  }

  private Failure failureOf(FrameFunction function) {
    return Failure.find(catchThrowable(() -> tryApply("k long, n long", function)).getMessage())
        .orElseThrow();
  }

  private static long key(Frame group) {
    return group.longs("k")[0];
  }

  @Test
  void aFailedGroupGivesItsKeyNullsAndTheError() {
    Frame result = tryApply("k long, n long", f -> Frame.row("n", 6 / (key(f) - 2)));
    assertThat(result.column("k").values()).containsExactly(1L, 2L, 3L);
    assertThat(result.column("n").values()).containsExactly(-6L, null, 6L);
    assertThat(result.column("error").nullCount()).isEqualTo(2);
    assertThat(result.strings("error")[1])
        .matches("java.lang.ArithmeticException: / by zero \\(TryApplyTest.java:\\d+\\)");
  }

  @Test
  void aKeyUnderAnotherNameIsFilledInAFailedGroupToo() {
    Frame result = tryApply("group int, n long", f -> null);
    assertThat(result.column("group").values()).containsExactly(1, 2, 3);
    assertThat(result.strings("error"))
        .containsOnly("the function returned null. For no rows, return Frame.of().");
  }

  @Test
  void aKeyThatTheFunctionConvertsIsNamedInTheErrorOfAFailedGroup() {
    Frame result = tryApply("k string", f -> Frame.row("k", "g" + 6 / (key(f) - 2)));
    assertThat(result.strings("k")).containsExactly("g-6", null, "g6");
    assertThat(result.strings("error")[1]).startsWith("group k = 2: java.lang.ArithmeticException");
  }

  @Test
  void aColumnNamedErrorGetsAdviceThatWorks() {
    assertThat(tryApply("k long", f -> Frame.row("error", "mine")).strings("error"))
        .containsOnly(
            "the function returned a column `error`, but tryApply adds that column by itself. Give yours another name.");
  }

  @Test
  void aGroupWhoseLastValueDoesNotFitGivesNoneOfItsRows() {
    Frame result =
        tryApply(
            "k long, n long",
            f -> {
              double[] values = new double[key(f) == 2 ? 3 * Job.BATCH_ROWS : 1];
              values[values.length - 1] = key(f) == 2 ? 0.5 : 7;
              return Frame.of(Column.ofDoubles("n", values));
            });
    assertThat(result.column("n").values()).containsExactly(7L, null, 7L);
    assertThat(result.strings("error")[1]).startsWith("a result would change");
  }

  @Test
  void theNextGroupDoesNotSeeWhatAFailedOneLeftHalfDone() {
    List<Long> scratch = new ArrayList<>();
    Frame result =
        tryApply(
            "k long, n long",
            f -> {
              Arrays.stream(f.longs("k")).forEach(scratch::add);
              long n = scratch.size() + 0 / (key(f) - 2);
              scratch.clear();
              return Frame.row("n", n);
            });
    assertThat(result.column("n").values()).containsExactly(1L, null, 1L);
  }

  @Test
  void theErrorNamesTheRootCauseAndIsValidText() {
    Frame result =
        tryApply(
            "k long",
            f -> {
              throw new IllegalStateException("no fit \uD83D", new IOException("singular"));
            });
    assertThat(result.strings("error")[0])
        .startsWith(
            "java.lang.IllegalStateException: no fit ?; caused by java.io.IOException: singular (");
  }

  @Test
  void aFailedAssertionIsTheGroupsOwn() {
    Frame result =
        tryApply(
            "k long",
            f -> {
              throw new AssertionError("too few rows");
            });
    assertThat(result.strings("error")).hasSize(3).allMatch(text -> text.contains("too few rows"));
  }

  @Test
  void aJvmErrorStopsTheQueryEvenIfALibraryWrappedIt() {
    Failure failure =
        failureOf(
            f -> {
              throw new IllegalStateException(new StackOverflowError());
            });
    assertThat(failure.where()).isEqualTo("group k = 1");
  }

  @Test
  void anAttemptToExitStopsTheQuery() {
    Failure failure =
        failureOf(
            f -> {
              System.exit(3);
              return f;
            });
    assertThat(failure.chain().get(0).message()).contains("tried to end the JVM");
  }

  @Test
  void whateverACancelledTaskThrowsStopsIt() {
    Runnable unwatch = Guards.watch(() -> true);
    try {
      Failure failure =
          failureOf(
              f -> {
                throw new IOException("interrupted while reading");
              });
      assertThat(failure.chain().get(0).className()).isEqualTo("java.io.IOException");
    } finally {
      unwatch.run();
    }
  }

  @Test
  void aKeyWithNoPlaceStopsTheQuery() {
    Throwable thrown = catchThrowable(() -> tryApply("n long", f -> Frame.row("n", 1)));
    assertThat(Failure.find(thrown.getMessage()).orElseThrow().problem())
        .isEqualTo("`columns` has no place for the key k");
  }

  @Test
  void aFailureToReadTheInputReachesSparkUnchanged() {
    RuntimeException lost = new IllegalStateException("the shuffle is lost");
    Iterator<StructVector> input =
        Stream.of(ROWS, ROWS.head(0))
            .map(
                batch -> {
                  if (batch.rowCount() == 0) {
                    throw lost;
                  }
                  return Frames.unwrap(batch);
                })
            .iterator();
    assertThatThrownBy(() -> engine.run(job("k long", f -> f), input)).isSameAs(lost);
    assertThat(Frame.concat(engine.given).longs("k")).containsExactly(1, 2, 2);
  }

  @Test
  void theTrialPassesOverGroupsThatFail() {
    FrameFunction function = f -> Frame.row("n", 6 / (key(f) - 1));
    Job.Trial trial =
        new Job.Trial(
            "test", Engine.source(ROWS, "k"), engine.ship(function), Job.Shape.FRAME, true);
    assertThat(engine.run(trial, ROWS).strings("columns")).containsExactly("k long, n long");
  }
}
