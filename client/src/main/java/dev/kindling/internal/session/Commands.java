package dev.kindling.internal.session;

import com.google.common.base.Suppliers;
import dev.kindling.ConnectionException;
import dev.kindling.Progress;
import dev.kindling.QueryException;
import dev.kindling.frame.Frame;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.proto.ExecutePlanResponse;
import dev.kindling.internal.transport.Transport;
import dev.kindling.internal.vector.Inference;
import dev.kindling.internal.wire.ActionWriter;
import dev.kindling.internal.wire.PlanWriter;
import dev.kindling.internal.wire.SqlParameters;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a session's actions and SQL statements. Thread-safe. */
public final class Commands {
  private final Session session;
  private final Transport transport;
  private final ActionWriter writer;
  private final Consumer<Progress> progress;
  private final DriverTasks driver;
  private final Supplier<Boolean> bindsParameters = Suppliers.memoize(this::tryParameter);

  /** What the server said of an action: the plan of its result, and the rows that it wrote. */
  public record Outcome(Optional<Plan> result, OptionalLong rows) {}

  Commands(Session session, Transport transport, PlanWriter plans, Consumer<Progress> progress) {
    this.session = session;
    this.transport = transport;
    this.writer = new ActionWriter(plans);
    this.progress = progress;
    this.driver = new DriverTasks(session, transport, writer);
  }

  public DriverTasks driver() {
    return driver;
  }

  public Outcome run(Action action) {
    Plan input = null;
    if (action instanceof Action.Write write) {
      input = write.rows().plan();
    } else if (action instanceof Action.CreateView view) {
      input = view.plan();
    } else if (action instanceof Action.CreateRowsView view) {
      input = view.rows().plan();
    }
    return run(action, input);
  }

  /**
   * {@code input} is the plan that the action runs, in which a function's failure is looked for.
   */
  public Outcome run(Action action, @Nullable Plan input) {
    return session.explained(input == null ? null : session.prepared(input), () -> execute(action));
  }

  private Outcome execute(Action action) {
    Optional<Plan> result = Optional.empty();
    OptionalLong rows = OptionalLong.empty();
    try (var responses = new Watched(transport.execute(writer.action(action)), progress)) {
      for (var response = responses.next(); response != null; response = responses.next()) {
        if (response.hasSqlCommandResult()) {
          result =
              Optional.of(Plan.remote(response.getSqlCommandResult().getRelation().toByteArray()));
        }
        for (ExecutePlanResponse.ObservedMetrics metrics : response.getObservedMetricsList()) {
          if (metrics.getName().startsWith(ActionWriter.ROW_COUNT)
              && metrics.getValuesCount() == 1) {
            rows = OptionalLong.of(metrics.getValues(0).getLong());
          }
        }
      }
    }
    return new Outcome(result, rows);
  }

  /** The rows of a statement of Kindling's own that changes nothing. */
  public Frame ask(String statement) {
    return session.collect(ActionWriter.query(new Action.Sql(statement)));
  }

  /** The plan of a statement's result. Unless it is plainly a query, the server runs it now. */
  public Plan sql(Action.Sql given) {
    boolean hasParameters = !given.named().isEmpty() || !given.positional().isEmpty();
    Action.Sql statement =
        hasParameters && !bindsParameters.get() ? SqlParameters.inline(given) : given;
    if (statement.isPlainlyAQuery()) {
      return ActionWriter.query(statement);
    }
    try {
      return run(statement)
          .result()
          .orElseThrow(
              () -> new QueryException("sql: the server gave no result for the statement."));
    } catch (ConnectionException e) {
      if (e.reason() == ConnectionException.Reason.CLOSED) {
        throw e;
      }
      throw new ConnectionException(
          e.reason(),
          e.getMessage()
              + "\n  The statement's outcome is unknown. If it changes data, look before you run it again.",
          e.getCause());
    }
  }

  /** Since Spark 4.1 the parser binds parameters, and an extension's parser may drop them. */
  private boolean tryParameter() {
    if (!session.features().bindsInParser()) {
      return true;
    }
    try {
      session.describe(
          ActionWriter.query(new Action.Sql("SELECT ?", Map.of(), List.of(Inference.single(1)))));
      return true;
    } catch (QueryException e) {
      if (e.errorClass().filter("UNBOUND_SQL_PARAMETER"::equals).isEmpty()) {
        throw e;
      }
      return false;
    }
  }
}
