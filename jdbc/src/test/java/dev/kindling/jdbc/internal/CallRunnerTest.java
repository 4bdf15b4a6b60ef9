package dev.kindling.jdbc.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.CancelledException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class CallRunnerTest {
  private final CallRunner runner = new CallRunner();

  @AfterEach
  void close() {
    runner.close();
  }

  private static void waitForInterrupt() {
    try {
      new CountDownLatch(1).await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static String cancelledWrite() {
    waitForInterrupt();
    throw new CancelledException(
        "The query was cancelled: its thread was interrupted.\n  Nothing was written.");
  }

  @Test
  void aTimeoutSaysSoAndKeepsWhatBecameOfAWrite() {
    CallControl control = new CallControl(60);
    CallRunner.Work<String> work =
        () -> {
          control.stop(CallControl.Stop.TIMEOUT);
          return cancelledWrite();
        };
    assertThatThrownBy(() -> runner.run(control, 0, false, work))
        .isInstanceOf(SQLTimeoutException.class)
        .hasMessage(
            "The statement was cancelled: it passed its timeout of 60 s.\n  Nothing was written.");
  }

  @Test
  void theTimeOfEarlierWaitsCounts() {
    CallControl control = new CallControl(3600);
    control.spend(TimeUnit.HOURS.toNanos(1));
    assertThatThrownBy(() -> runner.run(control, 0, false, CallRunnerTest::cancelledWrite))
        .isInstanceOf(SQLTimeoutException.class);
  }

  @Test
  void workThatEndsWellAfterACancelIsNoFailure() throws SQLException {
    CallControl control = new CallControl(0);
    CallRunner.Work<String> work =
        () -> {
          control.stop(CallControl.Stop.CANCEL);
          waitForInterrupt();
          return "committed";
        };
    assertThat(runner.run(control, 0, false, work)).isEqualTo("committed");
    assertThat(Thread.interrupted()).isFalse();
  }

  @Test
  void workDoesNotBeginAfterACancel() {
    CallControl control = new CallControl(0);
    control.stop(CallControl.Stop.CANCEL);
    assertThatThrownBy(() -> runner.run(control, 0, false, () -> "ran"))
        .hasFieldOrPropertyWithValue("SQLState", "57014");
  }

  @Test
  void anInterruptStopsTheWorkAndStaysSet() {
    Thread.currentThread().interrupt();
    assertThatThrownBy(
            () -> runner.run(new CallControl(0), 0, false, CallRunnerTest::cancelledWrite))
        .hasMessageContaining("interrupted");
    assertThat(Thread.interrupted()).isTrue();
  }
}
