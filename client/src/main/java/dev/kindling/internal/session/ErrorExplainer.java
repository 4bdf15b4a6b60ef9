package dev.kindling.internal.session;

import dev.kindling.KindlingException;
import dev.kindling.QueryException;
import dev.kindling.internal.lowering.HiddenColumns;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.transport.Transport;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns a server's error into the one that the user is to see. Thread-safe. */
final class ErrorExplainer {
  private final QueryRunner queries;
  private final @Nullable Spark3Errors spark3;

  ErrorExplainer(QueryRunner queries, Transport transport, PlanSender plans) {
    this.queries = queries;
    this.spark3 = plans.server().sendsErrorDetails() ? null : new Spark3Errors(transport, plans);
  }

  /**
   * The error in the user's terms.
   *
   * @param plan what was running, if that is known
   * @param linesArrived whether the client has had the lines of a task that failed
   */
  KindlingException explain(QueryException error, @Nullable Plan plan, boolean linesArrived) {
    QueryException shown = reworded(error);
    Optional<KindlingException> ofFunction =
        FunctionErrors.find(shown, plan, linesArrived, queries::collectQuietly);
    return ofFunction.orElseGet(() -> spark3 == null ? shown : spark3.complete(shown, plan));
  }

  /** The server suggests every column of a plan for a name that it cannot find. */
  private static QueryException reworded(QueryException error) {
    String message = Objects.toString(error.getMessage());
    String shown = HiddenColumns.leftOutOf(message);
    if (message.contains("is bigger than spark.driver.maxResultSize")) {
      shown +=
          "\n  To fetch a result of this size in pieces, use export(true), or the command's --spool. Or raise that limit, and the driver's memory, where the server is started.";
    }
    if (message.contains("partition keys can not be changed")) {
      shown +=
          "\n  Hive's metastore may lack the type of a partition column, as it does timestamp_ntz. Partition by a date or by text.";
    }
    return shown.equals(message)
        ? error
        : new QueryException(
            shown,
            error.errorClass().orElse(null),
            error.sqlState().orElse(null),
            error.parameters(),
            error.position().orElse(null),
            error.getCause());
  }
}
