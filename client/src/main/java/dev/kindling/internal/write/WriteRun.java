package dev.kindling.internal.write;

import com.google.common.base.Suppliers;
import dev.kindling.CancelledException;
import dev.kindling.ConnectionException;
import dev.kindling.KindlingException;
import dev.kindling.QueryException;
import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Description;
import dev.kindling.internal.plan.Identifiers;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.session.Commands;
import dev.kindling.internal.session.DriverTasks;
import dev.kindling.internal.session.Session;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One write under way. It knows whether the target may have changed, and its errors say so. */
final class WriteRun {
  final Session session;
  final WriteRequest request;
  private final Plan plan;
  private final String target;
  private final Supplier<Description> description;

  /** What to add to an error once the target may have changed, and null before that. */
  private @Nullable String risk;

  private Supplier<Map<String, Long>> counters = Map::of;

  WriteRun(Session session, Plan plan, WriteRequest request, String target) {
    this.session = session;
    this.plan = plan;
    this.request = request;
    this.target = target;
    this.description = Suppliers.memoize(() -> session.describe(plan));
  }

  Schema schema() {
    return description.get().schema();
  }

  boolean hasCollations() {
    return !description.get().collated().isEmpty();
  }

  Plan plan() {
    return plan;
  }

  String target() {
    return target;
  }

  DriverTasks driver() {
    return session.commands().driver();
  }

  Action.Rows rows(StoredColumns columns) {
    return new Action.Rows(plan, schema().size(), columns.sql());
  }

  /** From here on the target may change. The advice is added to any error, if it is not empty. */
  void targetMayChange(String advice) {
    risk = advice;
  }

  void targetIsUnchanged() {
    risk = null;
  }

  OptionalLong write(Action.Write write) {
    return checked(write.rows(), () -> noted(write.rows(), session.commands().run(write)).rows());
  }

  /** Runs a statement that reads the rows through a view, and gives the plan of its result. */
  Optional<Plan> sql(String statement, Action.Rows rows) {
    return noted(rows, session.commands().run(new Action.Sql(statement), rows.plan())).result();
  }

  @SuppressWarnings("ReferenceEquality") // Plans are compared by identity.
  private Commands.Outcome noted(Action.Rows rows, Commands.Outcome outcome) {
    // A step that writes from a copy runs none of the table's functions.
    if (rows.plan() == plan) {
      counters = outcome.counters();
    }
    return outcome;
  }

  Supplier<Map<String, Long>> counters() {
    return counters;
  }

  void sql(String statement) {
    session.commands().run(new Action.Sql(statement));
  }

  /** Runs work with a view of the rows, whose name it is given. */
  <T> T withView(Action.Rows rows, Function<String, T> work) {
    String view = Identifiers.hidden("rows");
    session.commands().run(new Action.CreateRowsView(rows, view));
    return finallyTidy(() -> checked(rows, () -> work.apply(view)), () -> sql("DROP VIEW " + view));
  }

  /** Tidies after work, however that ends, unless the connection is lost. */
  <T> T finallyTidy(Supplier<T> work, Runnable tidy) {
    boolean connected = true;
    try {
      return work.get();
    } catch (ConnectionException e) {
      connected = false;
      throw e;
    } finally {
      if (connected) {
        tidy(tidy);
      }
    }
  }

  /** Tidies after work only if that fails, and not if the connection is lost. */
  <T> T tidyOnFailure(Supplier<T> work, Runnable... steps) {
    try {
      return work.get();
    } catch (ConnectionException e) {
      throw e;
    } catch (RuntimeException e) {
      List.of(steps).forEach(this::tidy);
      throw e;
    }
  }

  /** Runs a step that cannot change the outcome. It runs after a cancellation too. */
  void tidy(Runnable step) {
    boolean interrupted = Thread.interrupted();
    try {
      step.run();
    } catch (KindlingException | IllegalArgumentException e) {
      LoggerFactory.getLogger("dev.kindling").debug("Tidying after a write failed", e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /**
   * Spark 3.5 sends no cause for a task that failed as it wrote or broadcast, so the rows are run
   * once more.
   */
  private <T> T checked(Action.Rows rows, Supplier<T> work) {
    try {
      return work.get();
    } catch (QueryException e) {
      if (!session.features().sendsErrorDetails()
          && Objects.toString(e.getMessage(), "").matches("(?s).*(TASK_WRITE_FAILED|awaitResult).*")
          && Refusals.behind(e).isEmpty()
          && rows.columns().stream().anyMatch(column -> Refusals.areIn(column.sql()))) {
        session
            .commands()
            .runAgain(
                new Action.Write(
                    rows,
                    Action.Method.SAVE_APPEND,
                    "noop",
                    null,
                    null,
                    Map.of(),
                    List.of(),
                    false));
      }
      throw e;
    }
  }

  /** The error as the user is to see it. */
  RuntimeException explain(RuntimeException error) {
    String call = request.call() + ": ";
    String message = Objects.toString(error.getMessage(), "");
    String advice = risk == null || risk.isEmpty() ? "" : "\n  " + risk;
    if (error instanceof IllegalArgumentException) {
      return new QueryException(call + message + advice);
    }
    if (error instanceof QueryException query) {
      Optional<String> refusal = Refusals.behind(query);
      if (refusal.isPresent()) {
        return new QueryException(
            call + refusal.get() + (advice.isEmpty() ? "\n  Nothing was written." : advice));
      }
      return advice.isEmpty()
          ? query
          : new QueryException(
              message + advice,
              query.errorClass().orElse(null),
              query.sqlState().orElse(null),
              query.parameters(),
              null,
              query.getCause());
    }
    String outcome =
        risk == null
            ? "Nothing was written to " + target + "."
            : "The outcome is unknown: the write to %s may have happened. Look before you run it again.%s"
                .formatted(target, advice);
    if (error instanceof ConnectionException lost
        && lost.reason() != ConnectionException.Reason.CLOSED) {
      // The advice in a network error is for an address that never worked.
      String cause =
          lost.reason() == ConnectionException.Reason.NETWORK
              ? message.lines().findFirst().orElse("")
              : message;
      return new ConnectionException(
          lost.reason(),
          call + "the connection was lost. " + outcome + "\n  " + cause,
          lost.getCause());
    }
    if (error instanceof CancelledException) {
      return new CancelledException(message + "\n  " + outcome);
    }
    return error;
  }
}
