package dev.kindling.internal.lowering;

import dev.kindling.frame.DataType;
import dev.kindling.internal.lowering.Analyzer.ColumnType;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expression.SortKey;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.FunctionKind;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Relation;
import dev.kindling.internal.plan.Step;
import dev.kindling.internal.plan.Symbolic;
import dev.kindling.internal.plan.Symbolic.Slot;
import dev.kindling.internal.plan.WindowSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Lowers a summarise in three parts: the aggregates' arguments on the input's rows, each distinct
 * aggregate once, and then the expressions around them, as a mutate of the groups' rows.
 */
final class Aggregation {
  private final Lowering lowering;
  private final Relation relation;
  private final Step.Summarise step;
  private final Stage rows;
  private final Map<Expression, Slot> aggregates = new LinkedHashMap<>();

  Aggregation(Lowering lowering, Relation relation, Step.Summarise step, Stage rows) {
    this.lowering = lowering;
    this.relation = relation;
    this.step = step;
    this.rows = rows;
  }

  /** The outermost aggregates of a step: all that looks at its input's rows. */
  static List<Expression> aggregatesOf(Step.Summarise step) {
    List<Expression> found = new ArrayList<>();
    Expressions.valuesOf(step.batches()).forEach(value -> collect(value, found));
    return found;
  }

  private static void collect(Expression expression, List<Expression> found) {
    if (FunctionKind.of(expression).isAggregate()) {
      found.add(expression);
    } else {
      expression.children().forEach(child -> collect(child, found));
    }
  }

  Stage lower(boolean ordered) {
    List<Expression> inner = aggregatesOf(step);
    Computation computation =
        Computation.of(lowering.analyzer(), step.input(), rows, step.keys(), inner, false);
    rows.expose(inner, List.of());
    List<Map<String, Expression>> outer = new ArrayList<>();
    for (Map<String, Expression> batch : step.batches()) {
      Map<String, Expression> lowered = new LinkedHashMap<>(batch);
      lowered.replaceAll((name, value) -> withSlots(value, computation));
      outer.add(lowered);
    }

    Stage groups = aggregate();
    List<Expression> around = Expressions.valuesOf(outer);
    boolean draws = around.stream().anyMatch(e -> e.contains(Symbolic.Random.class::isInstance));
    if (draws || (ordered && !step.keys().isEmpty())) {
      groups.setOrdering(orderOfKeys(groups));
    }
    Computation results = new Computation(groups, List.of(), relation.generation());
    List<Slot> inUse = List.copyOf(aggregates.values());
    outer.forEach(batch -> groups.assign(results.columns(batch, inUse)));
    if (step.keys().isEmpty()) {
      groups.setOrdering(Ordering.NONE);
    }
    return groups;
  }

  private Expression withSlots(Expression expression, Computation computation) {
    if (!FunctionKind.of(expression).isAggregate()) {
      return expression.map(child -> withSlots(child, computation));
    }
    WindowSpec group = computation.groups();
    if (expression instanceof Symbolic.SqlCall text) {
      return slotOf(computation.text(text.text(), group));
    }
    if (expression instanceof Expression.Call call
        && call.function().equals(FunctionKind.AS_WRITTEN)) {
      return slotOf(computation.unknownAggregate(call.argument(0), group));
    }
    Expression flat = expression.map(argument -> computation.argument(argument, group));
    OrderedAggregates rewriter = new OrderedAggregates(rows, group, this::slotOf);
    return flat instanceof Symbolic.Filtered filtered
        ? rewriter.lower(filtered.aggregate(), filtered.condition())
        : rewriter.lower((Expression.Call) flat, null);
  }

  private Slot slotOf(Expression aggregate) {
    return aggregates.computeIfAbsent(aggregate, first -> lowering.slots().next());
  }

  private Stage aggregate() {
    if (aggregates.isEmpty() && step.keys().isEmpty()) {
      // Without any aggregate, Spark would not make one row of all.
      slotOf(Expressions.call("count", Expressions.literal(1)));
    }
    rows.setOrdering(Ordering.NONE);
    rows.flush(aggregates.keySet());
    Map<String, Slot> keys = new LinkedHashMap<>();
    step.keys().forEach(key -> keys.put(key, lowering.slots().next()));
    Map<String, Slot> columns = new LinkedHashMap<>(keys);
    List<Expression> results = new ArrayList<>();
    aggregates.forEach(
        (aggregate, slot) -> {
          String name = Slots.hiddenName(slot);
          columns.put(name, slot);
          results.add(Expressions.named(rows.projection().resolve(aggregate), name));
        });
    Plan plan =
        new Plan.Aggregate(rows.projection().plan(), Expressions.columns(step.keys()), results);
    return new Stage(new Projection(lowering.slots(), plan, columns, false), keys, Ordering.NONE);
  }

  /** No two groups have the same keys, so the keys are both an order and an identity. */
  private Ordering orderOfKeys(Stage groups) {
    List<SortKey> keys = new ArrayList<>();
    List<Expression> identity = new ArrayList<>();
    for (String name : step.keys()) {
      ColumnType column = lowering.analyzer().typeOf(step.input(), name);
      Slot slot = groups.slot(name);
      boolean nested = !(column.type() instanceof DataType.Simple || column.type().isNumeric());
      // The hash of nested values skips their nulls and their boundaries, but their text does not.
      Slot flat = nested ? groups.projection().share(Orders.asBytes(slot)) : slot;
      keys.add(SortKey.of(Orders.isSortable(column.type()) ? slot : flat));
      identity.add(flat);
    }
    return new Ordering(keys, keys.size(), Ordering.Ties.NONE, identity);
  }
}
