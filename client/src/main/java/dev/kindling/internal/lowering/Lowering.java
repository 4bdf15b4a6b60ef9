package dev.kindling.internal.lowering;

import dev.kindling.internal.plan.CacheEntry;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Relation;
import dev.kindling.internal.plan.Step;
import dev.kindling.internal.plan.Symbolic.Slot;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The one pass from a relation to a plan. It first finds, from the result down, which steps need
 * their input's order, and then builds the plan from the sources up. So a query that needs no order
 * has no trace of one.
 */
public final class Lowering {
  private final Analyzer analyzer;
  private final Slots slots = new Slots();

  private Lowering(Analyzer analyzer) {
    this.analyzer = analyzer;
  }

  /** The rows in any order. */
  public static Plan unordered(Analyzer analyzer, Relation relation) {
    return plan(analyzer, relation, Demand.ROWS);
  }

  /** The rows, sorted if the relation is arranged, for a write or a view. */
  public static Plan output(Analyzer analyzer, Relation relation) {
    return plan(analyzer, relation, new Demand(relation.order().needsSort(), false));
  }

  /** The same, for a query whose rows go straight to the client. */
  public static Plan collected(Analyzer analyzer, Relation relation) {
    boolean atEnd = analyzer.backend().collectsLimitsInOrder();
    return plan(analyzer, relation, new Demand(relation.order().isSortedForClient(), atEnd));
  }

  /** The rows in the order of {@link #collected}, for a query that stores them on their way. */
  public static Plan spooled(Analyzer analyzer, Relation relation) {
    return plan(analyzer, relation, new Demand(relation.order().isSortedForClient(), false));
  }

  private static Plan plan(Analyzer analyzer, Relation relation, Demand demand) {
    if (relation.step() instanceof Step.External source) {
      // Its columns are not needed, so the server is not asked for them.
      return source.plan();
    }
    Stage stage = new Lowering(analyzer).lower(relation, demand);
    if (demand.ordered()) {
      new Orders(analyzer, relation, stage).makeTotal();
      stage.sort(stage.ordering().keys());
    }
    return stage.finish();
  }

  /** The rows with what their order needs, for the cluster to keep. */
  public static CacheEntry cached(Analyzer analyzer, Relation relation) {
    boolean ordered = relation.order().survivesJoins();
    Stage stage = new Lowering(analyzer).lower(relation, new Demand(ordered, false));
    if (ordered) {
      new Orders(analyzer, relation, stage).makeTotal();
    }
    Map<String, Slot> columns = stage.columnsFor(List.of());
    Projection projection = stage.projection();
    projection.storeByPosition(columns);
    Ordering ordering = stage.ordering();
    List<Expression> identity = ordering.identity();
    CacheEntry.Order order =
        new CacheEntry.Order(
            ordering.keys().stream().map(key -> key.map(projection::resolve)).toList(),
            ordering.declared(),
            ordering.ties() == Ordering.Ties.NONE,
            identity == null ? null : Expressions.mapAll(identity, projection::resolve));
    List<String> hidden =
        List.copyOf(columns.keySet()).subList(stage.visible().size(), columns.size());
    return new CacheEntry(relation, projection.plan(), hidden, ordered ? order : null);
  }

  private record Task(Relation relation, Demand demand) {}

  /** Follows first inputs in a loop, since a chain of verbs can be longer than the stack. */
  Stage lower(Relation relation, Demand demand) {
    Deque<Task> tasks = new ArrayDeque<>(List.of(new Task(relation, demand)));
    while (true) {
      Task top = tasks.getFirst();
      Step step = top.relation().step();
      if (step.inputs().isEmpty() || step instanceof Step.Combine) {
        break;
      }
      tasks.push(new Task(step.inputs().get(0), step.accept(new InputDemand(top.demand()))));
    }
    Stage stage = null;
    for (Task task : tasks) {
      stage =
          task.relation()
              .step()
              .accept(new StepLowering(this, task.relation(), task.demand(), stage));
      if (!task.demand().ordered()) {
        stage.setOrdering(Ordering.NONE);
      }
    }
    return Objects.requireNonNull(stage);
  }

  Analyzer analyzer() {
    return analyzer;
  }

  Slots slots() {
    return slots;
  }
}
