package dev.kindling.internal.session;

import com.google.common.base.Suppliers;
import dev.kindling.ConnectionException;
import dev.kindling.QueryException;
import dev.kindling.frame.Frame;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.ServerFeatures;
import dev.kindling.internal.proto.ExecutePlanResponse;
import dev.kindling.internal.vector.Inference;
import dev.kindling.internal.wire.ActionWriter;
import dev.kindling.internal.wire.SqlParameters;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a session's actions and SQL statements. Thread-safe. */
public final class Commands {
  private final QueryRunner queries;
  private final PlanAnalyzer analyzer;
  private final DriverTasks driver;
  private final ServerFeatures server;
  private final Supplier<Boolean> bindsParameters = Suppliers.memoize(this::tryParameter);

  /**
   * What the server said of an action.
   *
   * @param result the plan of its result
   * @param rows how many rows it wrote
   * @param counters as {@link RunningQuery#counters}
   */
  public record Outcome(
      Optional<Plan> result, OptionalLong rows, Supplier<Map<String, Long>> counters) {}

  Commands(QueryRunner queries, PlanAnalyzer analyzer, DriverTasks driver, ServerFeatures server) {
    this.queries = queries;
    this.analyzer = analyzer;
    this.driver = driver;
    this.server = server;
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
    return outcomeOf(queries.open(action, input, false));
  }

  /** Runs a write whose functions have just been heard in another, and does not hear them again. */
  public void runAgain(Action.Write write) {
    outcomeOf(queries.open(write, write.rows().plan(), true));
  }

  private static Outcome outcomeOf(RunningQuery query) {
    Optional<Plan> result = Optional.empty();
    OptionalLong rows = OptionalLong.empty();
    try (query) {
      for (var response = query.next(); response != null; response = query.next()) {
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
    return new Outcome(result, rows, query::counters);
  }

  /** The rows of a statement of Kindling's own that changes nothing. */
  public Frame ask(String statement) {
    return queries.collectQuietly(ActionWriter.query(new Action.Sql(statement)));
  }

  /** The plan of a statement's result. Unless it is plainly a query, the server runs it now. */
  public Plan sql(Action.Sql given) {
    Action.Sql statement = withSafeParameters(given);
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

  private Action.Sql withSafeParameters(Action.Sql statement) {
    if (!server.bindsInParser()
        || (statement.named().isEmpty() && statement.positional().isEmpty())) {
      return statement;
    }
    return bindsParameters.get()
        ? SqlParameters.forPasting(statement)
        : SqlParameters.inline(statement);
  }

  /** An extension's parser may drop the parameters that it should bind. */
  private boolean tryParameter() {
    try {
      analyzer.describe(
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
