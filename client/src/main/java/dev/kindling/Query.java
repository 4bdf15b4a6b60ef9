package dev.kindling;

import dev.kindling.frame.Frame;
import dev.kindling.internal.session.ReadAhead;
import dev.kindling.internal.session.Result;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * One run of a table's query, which goes on in the background from {@link Table#start} until it
 * ends or is closed. Its rows can be read once. Thread-safe.
 *
 * <pre>{@code
 * try (Query query = models.start()) {
 *   Frame fits = query.collect();
 *   long skipped = query.counters().getOrDefault("skipped", 0L);
 * }
 * }</pre>
 */
public final class Query implements AutoCloseable {
  private final ReadAhead responses;
  private final AtomicBoolean taken = new AtomicBoolean();

  Query(ReadAhead responses) {
    this.responses = responses;
  }

  /** The operation's id, as the server's log and UI show it. */
  public String id() {
    return responses.query().id();
  }

  /** Where the query stands now. */
  public QueryState state() {
    return responses.query().state();
  }

  /** The last report of progress. It has no tasks before the first, and on Spark 3.5. */
  public Progress progress() {
    return responses.query().progress();
  }

  /**
   * Waits for the end, and gives all rows.
   *
   * @throws IllegalStateException if the rows have been asked for before
   * @throws CancelledException if the query is cancelled, or this thread is interrupted
   */
  public Frame collect() {
    return take("collect").collect();
  }

  /**
   * Streams the rows in bounded memory. Closing the batches closes this query.
   *
   * @throws IllegalStateException if the rows have been asked for before
   */
  public Batches batches() {
    return new Batches(take("batches"));
  }

  private Result take(String call) {
    if (taken.getAndSet(true)) {
      throw new IllegalStateException(
          call + ": this query's rows have been read. Call start() again to run it again.");
    }
    return new Result(responses);
  }

  /**
   * The lines that its functions have printed, logged and warned of so far, up to the query's cap.
   * A task's lines arrive when it ends.
   */
  public List<FunctionLog> log() {
    return responses.query().log();
  }

  /**
   * The sums of its functions' {@code part.count} calls, in order of their names. This does not
   * wait: they are those of the tasks that have ended, and exact once the query has {@link
   * QueryState#FINISHED finished}, as it has when its last row was read.
   *
   * @throws QueryException rather than give a wrong sum, as when the server has no way to send it
   */
  public Map<String, Long> counters() {
    return responses.query().counters();
  }

  /** Stops this query, and no other, if it is running. Its reader gets a CancelledException. */
  public void cancel() {
    responses.cancel("cancel() was called");
  }

  /** Cancels the query if it is running, and drops any rows that were not read. */
  @Override
  public void close() {
    responses.close();
  }

  /** The id and the state. */
  @Override
  public String toString() {
    return "Query " + id() + " (" + state() + ")";
  }
}
