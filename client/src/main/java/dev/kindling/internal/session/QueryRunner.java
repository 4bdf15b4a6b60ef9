package dev.kindling.internal.session;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.kindling.Progress;
import dev.kindling.frame.Frame;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.transport.Transport;
import dev.kindling.internal.wire.ActionWriter;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes a {@link RunningQuery} of each plan or action that a session runs. Thread-safe. */
public final class QueryRunner {
  private final Transport transport;
  private final PlanSender plans;
  private final ActionWriter actions;
  private final ErrorExplainer errors;
  private final SessionOptions options;
  private final ReportSource reports;
  private final FunctionUses functions;
  private final Set<ReadAhead> started = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("kindling-query").build());

  QueryRunner(
      Transport transport, PlanSender plans, SessionOptions options, boolean sessionIsShared) {
    this.transport = transport;
    this.plans = plans;
    this.actions = new ActionWriter(plans.writer());
    this.options = options;
    this.reports = new ReportSource(transport, sessionIsShared);
    this.functions = new FunctionUses(sessionIsShared);
    this.errors = new ErrorExplainer(this, transport, plans);
  }

  ErrorExplainer errors() {
    return errors;
  }

  /** Notes a function that has been shipped. */
  void expect(Code code) {
    reports.expect(code);
  }

  /** The rows of a plan, which the thread that reads them fetches. */
  public Result stream(Plan plan) {
    return new Result(open(plan));
  }

  /** As {@link #stream}, for a plan of Kindling's own whose progress means nothing to the user. */
  public Result streamSilently(Plan plan) {
    return new Result(
        open(plans.plan(plan), plan, ReportFeed.Mode.NEVER, options.timeout(), progress -> {}));
  }

  /** The rows of a plan of Kindling's own, or of one whose functions have been heard already. */
  Frame collectQuietly(Plan plan) {
    return new Result(open(plan, ReportFeed.Mode.NEVER, options.timeout())).collect();
  }

  /** Runs a plan in the background. With no timeout, it has the connection's. */
  public ReadAhead start(Plan plan, @Nullable Duration timeout) {
    Duration limit = timeout != null ? timeout : options.timeout();
    ReadAhead query = new ReadAhead(open(plan, functions.of(plan), limit), limit);
    started.add(query);
    try {
      threads.execute(
          () -> {
            query.fill();
            started.remove(query);
          });
    } catch (RejectedExecutionException e) {
      query.cancel("its connection was closed");
    }
    return query;
  }

  /** The query behind {@link #stream}. */
  public RunningQuery open(Plan plan) {
    return open(plan, functions.of(plan), options.timeout());
  }

  private RunningQuery open(Plan plan, ReportFeed.Mode mode, @Nullable Duration timeout) {
    return open(plans.plan(plan), plan, mode, timeout, options.progress());
  }

  /** {@code input} is the plan that the action runs, if any. */
  RunningQuery open(Action action, @Nullable Plan input, boolean quietly) {
    if (input != null) {
      plans.prepare(input);
    }
    ReportFeed.Mode mode = quietly ? ReportFeed.Mode.NEVER : functions.of(action, input);
    return open(actions.action(action), input, mode, options.timeout(), options.progress());
  }

  private RunningQuery open(
      dev.kindling.internal.proto.Plan message,
      @Nullable Plan plan,
      ReportFeed.Mode mode,
      @Nullable Duration timeout,
      Consumer<Progress> progress) {
    String id = UUID.randomUUID().toString();
    return new RunningQuery(
        id,
        transport.execute(message, id, timeout),
        new ReportFeed(id, mode, reports, threads, options.log()),
        progress,
        (error, linesArrived) -> errors.explain(error, plan, linesArrived));
  }

  void cancelAll() {
    transport.cancelAll();
    cancelStarted("cancelAll() was called");
  }

  /** Ends the background threads. The transport has been closed, which cancelled their queries. */
  void close() {
    cancelStarted("its connection was closed");
    threads.shutdownNow();
  }

  /** One that is waiting for its reader would not notice that its execution has been cancelled. */
  private void cancelStarted(String reason) {
    for (ReadAhead query : List.copyOf(started)) {
      query.cancel(reason);
    }
  }
}
