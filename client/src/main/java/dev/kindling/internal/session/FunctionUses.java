package dev.kindling.internal.session;

import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Plans;
import dev.kindling.internal.task.Job;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Tells which of a session's queries may run a function that can print or count, so that no other
 * asks for reports. Once a view or a registered name holds such a function, any query may.
 * Thread-safe.
 */
final class FunctionUses {
  private final Set<String> views = ConcurrentHashMap.newKeySet();
  private volatile boolean hasRegistered;

  /** Another connection may have put functions into a shared session at any time. */
  FunctionUses(boolean sessionIsShared) {
    hasRegistered = sessionIsShared;
  }

  ReportFeed.Mode of(@Nullable Plan plan) {
    List<Job> jobs = plan == null ? List.of() : functionsIn(plan);
    if (jobs.stream().anyMatch(Job.Trial.class::isInstance)) {
      return ReportFeed.Mode.ON_FAILURE;
    }
    return jobs.stream().allMatch(FunctionUses::isSilent) && views.isEmpty() && !hasRegistered
        ? ReportFeed.Mode.NEVER
        : ReportFeed.Mode.ALWAYS;
  }

  /** The engine itself warns of a part that {@code tryApply} gives up. */
  private static boolean isSilent(Job job) {
    if (job instanceof Job.Call call) {
      return call.code().silent();
    }
    return job instanceof Job.OfFunction function
        && function.code().silent()
        && !(job instanceof Job.TryApply);
  }

  /** As {@link #of(Plan)} for an action that is about to run, and notes what it stores or drops. */
  ReportFeed.Mode of(Action action, @Nullable Plan input) {
    if (action instanceof Action.Register register) {
      if (!isSilent(register.job())) {
        hasRegistered = true;
      }
    } else if (action instanceof Action.CreateView view) {
      noteView(view.identifier(), input);
    } else if (action instanceof Action.CreateRowsView view) {
      noteView(view.identifier(), input);
    } else if (!(action instanceof Action.Sql sql && dropsView(sql.text()))) {
      return of(input);
    }
    return ReportFeed.Mode.NEVER;
  }

  private void noteView(String name, @Nullable Plan plan) {
    if (of(plan) != ReportFeed.Mode.NEVER) {
      views.add(name);
    }
  }

  private boolean dropsView(String statement) {
    return views.removeIf(
        name ->
            statement.equals("DROP VIEW " + name)
                || statement.equals("DROP VIEW IF EXISTS " + name));
  }

  private static List<Job> functionsIn(Plan plan) {
    List<Job> jobs = new ArrayList<>();
    for (Plan step : Plans.walk(plan).toList()) {
      if (step instanceof Plan.Run run && run.job() instanceof Job.OfFunction) {
        jobs.add(run.job());
      }
      for (Expression expression : expressionsOf(step)) {
        Expressions.walk(
            expression,
            part -> {
              if (part instanceof Expression.Shipped call) {
                jobs.add(call.job());
              }
            });
      }
    }
    return jobs;
  }

  private static List<Expression> expressionsOf(Plan step) {
    List<Expression> all = new ArrayList<>();
    if (step instanceof Plan.Project project) {
      all.addAll(project.columns());
    } else if (step instanceof Plan.Filter filter) {
      all.add(filter.condition());
    } else if (step instanceof Plan.Sort sort) {
      sort.keys().forEach(key -> all.add(key.value()));
    } else if (step instanceof Plan.Repartition repartition) {
      all.addAll(repartition.keys());
    } else if (step instanceof Plan.Aggregate aggregate) {
      all.addAll(aggregate.keys());
      all.addAll(aggregate.results());
    } else if (step instanceof Plan.Join join && join.condition() != null) {
      all.add(join.condition());
    }
    return all;
  }
}
