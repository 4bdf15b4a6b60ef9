package dev.kindling.internal.session;

import dev.kindling.Progress;
import dev.kindling.QueryException;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.transport.Transport;
import dev.kindling.internal.wire.ActionWriter;
import dev.kindling.internal.wire.PlanWriter;
import java.util.Optional;
import java.util.function.Consumer;

/** Runs a session's actions and SQL statements. Thread-safe. */
public final class Commands {
  private final Session session;
  private final Transport transport;
  private final ActionWriter writer;
  private final Consumer<Progress> progress;

  Commands(Session session, Transport transport, PlanWriter plans, Consumer<Progress> progress) {
    this.session = session;
    this.transport = transport;
    this.writer = new ActionWriter(plans);
    this.progress = progress;
  }

  /** Runs an action, and gives the plan of its result if it has one. */
  public Optional<Plan> run(Action action) {
    Plan input =
        action instanceof Action.Write write
            ? session.prepared(write.plan())
            : action instanceof Action.CreateView view ? session.prepared(view.plan()) : null;
    return session.explained(
        input,
        () -> {
          Plan result = null;
          try (var responses = new Watched(transport.execute(writer.action(action)), progress)) {
            for (var response = responses.next(); response != null; response = responses.next()) {
              if (response.hasSqlCommandResult()) {
                result = Plan.remote(response.getSqlCommandResult().getRelation().toByteArray());
              }
            }
          }
          return Optional.ofNullable(result);
        });
  }

  /** The plan of a statement's result. Unless it is plainly a query, the server runs it now. */
  public Plan sql(Action.Sql statement) {
    return statement.isPlainlyAQuery()
        ? ActionWriter.query(statement)
        : run(statement)
            .orElseThrow(
                () -> new QueryException("sql: the server gave no result for the statement."));
  }
}
