package dev.kindling.internal.session;

import dev.kindling.CancelledException;
import dev.kindling.ConnectionException;
import dev.kindling.FunctionLog;
import dev.kindling.KindlingException;
import dev.kindling.Progress;
import dev.kindling.QueryException;
import dev.kindling.QueryState;
import dev.kindling.internal.proto.ExecutePlanResponse;
import dev.kindling.internal.transport.Transport;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One operation on the server, whether it gives rows or runs a command: its responses, its
 * progress, its functions' reports and its end. The plan is sent when the first response is asked
 * for.
 *
 * <p>One thread at a time reads the responses. The rest is thread-safe.
 */
public final class RunningQuery implements Transport.Responses {
  /** Words the server's error for the user. */
  interface Explainer {
    /** {@code linesArrived} tells whether the lines of a failed task came by the usual way. */
    KindlingException explain(QueryException error, boolean linesArrived);
  }

  private final String id;
  private final Transport.Responses responses;
  private final ReportFeed reports;
  private final Consumer<Progress> listener;
  private final Explainer explainer;
  private volatile boolean ending;
  private volatile QueryState state = QueryState.RUNNING;
  private volatile Progress progress;

  RunningQuery(
      String id,
      Transport.Responses responses,
      ReportFeed reports,
      Consumer<Progress> listener,
      Explainer explainer) {
    this.id = id;
    this.responses = responses;
    this.reports = reports;
    this.listener = listener;
    this.explainer = explainer;
    this.progress = new Progress(id, 0, 0, false);
  }

  public String id() {
    return id;
  }

  public QueryState state() {
    return state;
  }

  public Progress progress() {
    Progress last = progress;
    return state == QueryState.RUNNING ? last : finalProgress(last, state);
  }

  public List<FunctionLog> log() {
    return reports.log();
  }

  public Map<String, Long> counters() {
    if (state == QueryState.FINISHED) {
      reports.requireComplete();
    }
    return reports.counters();
  }

  /** The functions' lines have all been handed on by the time that this gives null or throws. */
  @Override
  public @Nullable ExecutePlanResponse next() {
    ExecutePlanResponse response;
    try {
      reports.start();
      response = responses.next();
      if (response != null && response.getExecutionProgress().getStagesCount() > 0) {
        report(response.getExecutionProgress());
      }
    } catch (QueryException e) {
      end(QueryState.FAILED);
      throw explainer.explain(e, reports.hasFailedTask());
    } catch (RuntimeException e) {
      if (e instanceof ConnectionException) {
        reports.abandon();
      }
      end(e instanceof CancelledException ? QueryState.CANCELLED : QueryState.FAILED);
      throw e;
    }
    if (response == null) {
      end(QueryState.FINISHED);
    }
    return response;
  }

  private void report(ExecutePlanResponse.ExecutionProgress stages) {
    long done = 0;
    long tasks = 0;
    for (var stage : stages.getStagesList()) {
      done += stage.getNumCompletedTasks();
      tasks += stage.getNumTasks();
    }
    Progress now = new Progress(id, done, tasks, false);
    // The listener must hear nothing after the last report, or a bar would be drawn again.
    synchronized (this) {
      if (!ending) {
        progress = now;
        listener.accept(now);
      }
    }
  }

  @Override
  public void recycle(ExecutePlanResponse response) {
    responses.recycle(response);
  }

  @Override
  public void cancel(String reason) {
    if (!ending) {
      responses.cancel(reason);
    }
    end(QueryState.CANCELLED);
  }

  @Override
  public void close() {
    end(QueryState.CANCELLED);
  }

  /** The first outcome stands. */
  private void end(QueryState outcome) {
    if (!beginsToEnd(outcome)) {
      if (state == QueryState.CANCELLED) {
        // The canceller and the reader get here together, and both must find the last lines.
        reports.finish(QueryState.CANCELLED);
      }
      return;
    }
    try {
      responses.close();
      reports.finish(outcome);
    } finally {
      state = outcome;
      if (progress.tasks() > 0) {
        listener.accept(finalProgress(progress, outcome));
      }
    }
  }

  private synchronized boolean beginsToEnd(QueryState outcome) {
    if (ending) {
      return false;
    }
    ending = true;
    // The other states promise that all reports have arrived.
    if (outcome == QueryState.CANCELLED) {
      state = outcome;
    }
    return true;
  }

  /** The server's last report may be older than the last tasks. */
  private static Progress finalProgress(Progress last, QueryState outcome) {
    long done = outcome == QueryState.FINISHED ? last.tasks() : last.tasksDone();
    return new Progress(last.operationId(), done, last.tasks(), true);
  }
}
