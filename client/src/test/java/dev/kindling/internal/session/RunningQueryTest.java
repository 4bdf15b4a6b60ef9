package dev.kindling.internal.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;
import dev.kindling.CancelledException;
import dev.kindling.ConnectionException;
import dev.kindling.FunctionLog;
import dev.kindling.Progress;
import dev.kindling.QueryException;
import dev.kindling.QueryState;
import dev.kindling.internal.proto.ExecutePlanResponse;
import dev.kindling.internal.report.Channel;
import dev.kindling.internal.report.Report;
import dev.kindling.internal.report.ReportPage;
import dev.kindling.internal.transport.Transport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class RunningQueryTest {
  private static final Object END = new Object();
  private static final Report REPORT =
      new Report(
          new Report.Origin("step", "pass", "slot", false),
          new Report.Work(true, 1, false, 0),
          Map.of("rows", 5L),
          "",
          1,
          List.of(
              new Report.PartLines(
                  0, "partition 0", true, List.of(new Report.Line(Channel.STDOUT, "hello")))));

  /** Responses, errors to throw, and the end. */
  private final BlockingQueue<Object> script = new LinkedBlockingQueue<>();

  private final List<FunctionLog> heard = new CopyOnWriteArrayList<>();
  private final List<Progress> progress = new CopyOnWriteArrayList<>();
  private final AtomicInteger fetches = new AtomicInteger();
  private Consumer<FunctionLog> listener = heard::add;
  private Supplier<Optional<ReportPage>> driver =
      () -> Optional.of(new ReportPage(0, false, List.of(REPORT)));

  private final class Server implements Transport.Responses, ReportFeed.Source {
    @Override
    public ExecutePlanResponse next() {
      Object next;
      try {
        next = script.take();
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
      if (next instanceof RuntimeException error) {
        throw error;
      }
      return next instanceof ExecutePlanResponse response ? response : null;
    }

    @Override
    public void cancel(String reason) {
      script.clear();
      script.add(new CancelledException("The query was cancelled: " + reason + "."));
    }

    @Override
    public void close() {}

    @Override
    public Optional<ReportPage> fetch(String query, long received) {
      fetches.incrementAndGet();
      return driver.get();
    }

    @Override
    public void forget(String query) {}
  }

  private RunningQuery query(ReportFeed.Mode mode, Object... responses) {
    script.addAll(List.of(responses));
    Server server = new Server();
    ReportFeed feed =
        new ReportFeed(
            "id", mode, server, task -> new Thread(task).start(), line -> listener.accept(line));
    return new RunningQuery("id", server, feed, progress::add, (error, arrived) -> error);
  }

  private static ExecutePlanResponse rows(int bytes) {
    var response = ExecutePlanResponse.newBuilder();
    response.getArrowBatchBuilder().setData(ByteString.copyFrom(new byte[bytes]));
    return response.build();
  }

  private static ExecutePlanResponse tasks(int done, int all) {
    var response = ExecutePlanResponse.newBuilder();
    response
        .getExecutionProgressBuilder()
        .addStagesBuilder()
        .setNumCompletedTasks(done)
        .setNumTasks(all);
    return response.build();
  }

  private static Thread fill(ReadAhead ahead) {
    Thread thread = new Thread(ahead::fill);
    thread.start();
    return thread;
  }

  /** Waits until the thread has taken all but so many responses, and has stopped for room. */
  private void awaitFull(Thread filler, int left) throws InterruptedException {
    while (script.size() > left || filler.getState() != Thread.State.TIMED_WAITING) {
      Thread.sleep(1);
    }
  }

  @Test
  void theEndComesAfterTheLastLineAndTheLastCount() {
    RunningQuery query = query(ReportFeed.Mode.ALWAYS, END);
    assertThat(query.next()).isNull();
    assertThat(heard).extracting(FunctionLog::text).containsExactly("hello");
    assertThat(query.counters()).isEqualTo(Map.of("rows", 5L));
    assertThat(query.state()).isEqualTo(QueryState.FINISHED);
  }

  @Test
  void aRowDoesNotWaitForReports() throws InterruptedException {
    BlockingQueue<Object> answer = new LinkedBlockingQueue<>();
    driver =
        () -> {
          Object unused = Uninterruptibles.takeUninterruptibly(answer);
          answer.add(END);
          return Optional.empty();
        };
    RunningQuery query = query(ReportFeed.Mode.ALWAYS, rows(1));
    assertThat(query.next()).isEqualTo(rows(1));
    answer.put(END);
    query.close();
  }

  @Test
  void aQueryWithNoFunctionAsksForNothing() {
    RunningQuery query = query(ReportFeed.Mode.NEVER, END);
    query.next();
    assertThat(query.counters()).isEmpty();
    assertThat(fetches).hasValue(0);
  }

  @Test
  void aTrialThatSucceedsIsSilent() {
    query(ReportFeed.Mode.ON_FAILURE, END).next();
    assertThat(fetches).hasValue(0);
  }

  @Test
  void aTrialThatFailsIsHeardBeforeItsError() {
    RunningQuery query = query(ReportFeed.Mode.ON_FAILURE, new QueryException("broke"));
    assertThatThrownBy(query::next).hasMessage("broke");
    assertThat(heard).hasSize(1);
    assertThat(query.state()).isEqualTo(QueryState.FAILED);
  }

  @Test
  void countersThatCouldNotBeFetchedAreAnErrorAndNeverZero() {
    driver =
        () -> {
          throw new ConnectionException(ConnectionException.Reason.NETWORK, "Cannot reach it.");
        };
    RunningQuery query = query(ReportFeed.Mode.ALWAYS, END);
    assertThat(query.next()).isNull();
    assertThatThrownBy(query::counters)
        .hasMessageContaining("could not be fetched: Cannot reach it.");
  }

  @Test
  void aListenerThatThrowsLosesNoRowAndNoCount() {
    listener =
        line -> {
          throw new IllegalStateException("the listener's own fault");
        };
    RunningQuery query = query(ReportFeed.Mode.ALWAYS, END);
    assertThat(query.next()).isNull();
    assertThat(query.counters()).containsKey("rows");
  }

  @Test
  void aListenerMayCancelItsQueryWhileItRuns() {
    RunningQuery query = query(ReportFeed.Mode.ALWAYS);
    listener = line -> query.cancel("it said " + line.text());
    assertThatThrownBy(query::next).hasMessage("The query was cancelled: it said hello.");
  }

  @Test
  void theLastReportOfProgressComesOnceHoweverTheQueryEnds() {
    RunningQuery query = query(ReportFeed.Mode.NEVER, tasks(1, 4), new QueryException("broke"));
    query.next();
    assertThatThrownBy(query::next).hasMessage("broke");
    query.close();
    assertThat(progress)
        .containsExactly(new Progress("id", 1, 4, false), new Progress("id", 1, 4, true));
  }

  @Test
  void aStartedQueryFinishesUnreadAndThenKeepsItsRowsThroughCancel() throws Exception {
    ReadAhead ahead = new ReadAhead(query(ReportFeed.Mode.NEVER, rows(1), END), null);
    fill(ahead).join();
    ahead.cancel("too late");
    assertThat(ahead.query().state()).isEqualTo(QueryState.FINISHED);
    assertThat(ahead.next()).isEqualTo(rows(1));
    assertThat(ahead.next()).isNull();
  }

  @Test
  void aStartedQueryHoldsOnlySoMuchForItsReader() throws Exception {
    ExecutePlanResponse large = rows(ReadAhead.HELD_BYTES + 1);
    ReadAhead ahead = new ReadAhead(query(ReportFeed.Mode.NEVER, large, rows(1), END), null);
    awaitFull(fill(ahead), 2);
    assertThat(script).hasSize(2);
    assertThat(ahead.next()).isSameAs(large);
    assertThat(ahead.next()).isEqualTo(rows(1));
  }

  @Test
  void cancelFreesTheThreadOfAQueryThatNobodyReads() throws Exception {
    ReadAhead ahead =
        new ReadAhead(query(ReportFeed.Mode.NEVER, rows(ReadAhead.HELD_BYTES + 1)), null);
    Thread filler = fill(ahead);
    awaitFull(filler, 0);
    ahead.cancel("enough");
    filler.join();
    assertThatThrownBy(ahead::next).hasMessage("The query was cancelled: enough.");
  }

  @Test
  void theTimeoutHoldsForAQueryThatNobodyReads() throws Exception {
    RunningQuery query = query(ReportFeed.Mode.NEVER, rows(ReadAhead.HELD_BYTES + 1));
    ReadAhead ahead = new ReadAhead(query, Duration.ofMillis(20));
    fill(ahead).join();
    assertThatThrownBy(ahead::next).hasMessageContaining("it passed its timeout of 0.02 s");
  }

  @Test
  void aCancelledQueryHasItsLastLinesWhenItsReaderIsTold() throws Exception {
    ReadAhead ahead = new ReadAhead(query(ReportFeed.Mode.ALWAYS, rows(1)), null);
    Thread filler = fill(ahead);
    assertThat(ahead.next()).isEqualTo(rows(1));
    Thread.currentThread().interrupt();
    assertThatThrownBy(ahead::next).isInstanceOf(CancelledException.class);
    assertThat(heard).hasSize(1);
    assertThat(Thread.interrupted()).isTrue();
    filler.join();
  }

  @Test
  void interruptingTheReaderCancelsTheQuery() throws Exception {
    ReadAhead ahead = new ReadAhead(query(ReportFeed.Mode.NEVER), null);
    Thread filler = fill(ahead);
    Thread.currentThread().interrupt();
    assertThatThrownBy(ahead::next).hasMessageContaining("its thread was interrupted");
    assertThat(Thread.interrupted()).isTrue();
    filler.join();
    assertThat(ahead.query().state()).isEqualTo(QueryState.CANCELLED);
  }
}
