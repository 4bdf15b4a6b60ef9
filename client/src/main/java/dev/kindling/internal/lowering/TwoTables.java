package dev.kindling.internal.lowering;

import static dev.kindling.internal.lowering.Ordering.concat;

import com.google.common.collect.Lists;
import dev.kindling.internal.lowering.Ordering.Ties;
import dev.kindling.internal.plan.ColumnNames;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expression.SortKey;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Plans;
import dev.kindling.internal.plan.Relation;
import dev.kindling.internal.plan.Step;
import dev.kindling.internal.plan.Symbolic;
import dev.kindling.internal.plan.Symbolic.Slot;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Lowers the steps that have two inputs. */
final class TwoTables {
  private static final int PIECES_PER_TASK = 64;
  private static final int FEW_ROWS = 10_000;

  private final Lowering lowering;
  private final Analyzer analyzer;

  TwoTables(Lowering lowering) {
    this.lowering = lowering;
    this.analyzer = lowering.analyzer();
  }

  /** The rows come in the left table's order, and each one's matches in the right table's. */
  Stage join(Step.Join step, Stage left, boolean orderWanted) {
    boolean ordered = orderWanted && step.left().order().survivesJoins();
    boolean rightOrdered =
        ordered && !step.kind().filters() && step.right().order().survivesJoins();
    Stage right = lowering.lower(step.right(), Demand.orderIf(rightOrdered));
    Ordering ordering = ordered ? orderOf(step, left, right, rightOrdered) : Ordering.NONE;

    Map<String, Slot> columns = store(left, analyzer.names(step.right()));
    Map<String, Slot> both = new LinkedHashMap<>(columns);
    both.putAll(store(right, analyzer.names(step.left())));
    Expression condition = step.condition();
    if (condition != null) {
      Projection sides = new Projection(lowering.slots(), left.projection().plan(), both, false);
      condition = sides.resolve(withSlots(condition, left, right));
    }
    Plan plan =
        new Plan.Join(left.projection().plan(), right.projection().plan(), step.kind(), condition);
    Projection joined =
        new Projection(lowering.slots(), plan, step.kind().filters() ? columns : both, false);
    Map<String, Slot> visible = new LinkedHashMap<>();
    step.columns()
        .forEach(
            (name, value) -> visible.put(name, joined.define(withSlots(value, left, right), name)));
    return new Stage(joined, visible, ordering);
  }

  private Ordering orderOf(Step.Join step, Stage left, Stage right, boolean rightOrdered) {
    new Orders(analyzer, step.left(), left).makeTotal();
    if (step.kind().filters()) {
      return left.ordering();
    }
    Orders.uniqueKeys(left);
    Orders rightOrders = new Orders(analyzer, step.right(), right);
    if (rightOrdered) {
      rightOrders.makeTotal();
    } else if (step.left().order().isArranged()) {
      rightOrders.orderByValues();
    }
    // Otherwise the ties stay open, for a later step to settle by the columns that are left by
    // then.
    Ordering first = left.ordering();
    Ordering second = right.ordering();
    List<Expression> leftIdentity = first.identity();
    List<Expression> rightIdentity = second.identity();
    return first
        .then(second.keys(), second.ties())
        .identifiedBy(
            leftIdentity == null || rightIdentity == null
                ? null
                : concat(leftIdentity, rightIdentity));
  }

  /** Hides the names that both sides have. SQL text in the condition can use the others. */
  private static Map<String, Slot> store(Stage side, ColumnNames otherSide) {
    Map<String, Slot> columns = new LinkedHashMap<>();
    side.columnsFor(List.of())
        .forEach(
            (name, slot) ->
                columns.put(
                    otherSide.ignoringCase(name) == null ? name : Slots.hiddenName(slot), slot));
    side.projection().storeByPosition(columns);
    return columns;
  }

  private static Expression withSlots(Expression expression, Stage left, Stage right) {
    return expression instanceof Symbolic.Side side
        ? (side.left() ? left : right).slot(side.name())
        : expression.map(child -> withSlots(child, left, right));
  }

  /** Unions of unions become one union of all their pieces. */
  Plan combine(Step.Combine step, List<String> names) {
    List<Plan> pieces = new ArrayList<>();
    Deque<Relation> open = new ArrayDeque<>(step.inputs());
    while (!open.isEmpty()) {
      Relation next = open.pop();
      if (next.step() instanceof Step.Combine inner && step.kind().absorbs(inner.kind())) {
        open.push(inner.right());
        open.push(inner.left());
      } else {
        pieces.add(lowering.lower(next, Demand.ROWS).finishByPosition(names));
      }
    }
    return Plans.combine(pieces.size() > PIECES_PER_TASK ? bundled(pieces) : pieces, step.kind());
  }

  /**
   * Spark sends the whole union to each of its tasks, so its time grows with the square of their
   * number. Neighbours that have only a few rows therefore share a task.
   */
  private static List<Plan> bundled(List<Plan> pieces) {
    List<Plan> bundles = new ArrayList<>();
    for (List<Plan> neighbours : Lists.partition(pieces, PIECES_PER_TASK)) {
      if (neighbours.stream().flatMap(Plans::walk).allMatch(TwoTables::isSmall)) {
        bundles.add(new Plan.Chain(Plans.unionAll(neighbours)));
      } else {
        bundles.addAll(neighbours);
      }
    }
    return bundles;
  }

  private static boolean isSmall(Plan step) {
    if (step instanceof Plan.Range range) {
      return Math.abs(((double) range.end() - (double) range.start()) / (double) range.step())
          <= FEW_ROWS;
    }
    if (step instanceof Plan.Project project) {
      return project.columns().stream()
          .noneMatch(column -> column.contains(Expression.Shipped.class::isInstance));
    }
    return step instanceof Plan.Inline || step instanceof Plan.Filter;
  }

  /** Each side has the keys of its own order, and nulls for the other's. */
  Stage stack(Step.Stack step, Stage left, boolean ordered) {
    Stage right =
        lowering.lower(step.right(), Demand.orderIf(ordered && step.right().order().isArranged()));
    List<String> names = new ArrayList<>(analyzer.names(step.left()));
    int visible = names.size();
    List<SortKey> keys = concat(left.ordering().keys(), right.ordering().keys());
    for (int i = 0; i < keys.size(); i++) {
      boolean isLeft = i < left.ordering().keys().size();
      Stage own = isLeft ? left : right;
      Stage other = isLeft ? right : left;
      String name = Slots.hiddenName(lowering.slots().next());
      names.add(name);
      own.visible().put(name, own.projection().define(keys.get(i).value(), null));
      other.visible().put(name, other.projection().define(Expressions.literal(null), null));
    }
    Plan plan =
        Plans.unionAll(List.of(left.finishByPosition(names), right.finishByPosition(names)));
    Stage stack = Stage.of(lowering.slots(), plan, names, false);
    List<SortKey> order = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      String name = names.get(visible + i);
      Slot slot = stack.slot(name);
      stack.visible().remove(name);
      order.add(keys.get(i).map(unused -> slot));
    }
    stack.setOrdering(new Ordering(order, 0, Ties.OPEN, null));
    return stack;
  }
}
