package dev.kindling.internal.lowering;

import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.FunctionKind;
import dev.kindling.internal.plan.OrderUse;
import dev.kindling.internal.plan.RowOrder;
import dev.kindling.internal.plan.Step;
import dev.kindling.internal.plan.Symbolic;
import java.util.Collection;
import java.util.List;

/** What a step wants of its first input, given what is wanted of the step. */
record InputDemand(Demand above) implements Step.Visitor<Demand> {
  private Demand computing(Collection<Expression> expressions) {
    return Demand.orderIf(above.ordered() || OrderUse.of(expressions) != OrderUse.NONE);
  }

  /** Spark moves a limit past a projection that is the same on any run. */
  private Demand projecting(Collection<Expression> expressions) {
    boolean plain = expressions.stream().noneMatch(e -> e.contains(InputDemand::stopsLimits));
    return plain ? above : computing(expressions);
  }

  private static boolean stopsLimits(Expression part) {
    return FunctionKind.spansRows(part)
        || Projection.isPinned(part)
        || part instanceof Symbolic.Random
        || part instanceof Expression.Shipped;
  }

  @Override
  public Demand visit(Step.Range step) {
    return Demand.ROWS;
  }

  @Override
  public Demand visit(Step.Upload step) {
    return Demand.ROWS;
  }

  @Override
  public Demand visit(Step.External step) {
    return Demand.ROWS;
  }

  @Override
  public Demand visit(Step.Cached step) {
    return Demand.ROWS;
  }

  @Override
  public Demand visit(Step.Mutate step) {
    return projecting(Expressions.valuesOf(step.batches()));
  }

  @Override
  public Demand visit(Step.Select step) {
    return projecting(step.columns().values());
  }

  @Override
  public Demand visit(Step.Filter step) {
    return computing(List.of(step.condition()));
  }

  @Override
  public Demand visit(Step.Arrange step) {
    return Demand.orderIf(above.ordered());
  }

  @Override
  public Demand visit(Step.Head step) {
    RowOrder order = step.input().order();
    if (!order.isAsRowsLie()) {
      return Demand.ORDER;
    }
    if (above.atEnd()) {
      return above;
    }
    // A top-k by a range's own numbers stops early in each partition.
    return Demand.orderIf(order.sparse() && order.survivesJoins());
  }

  @Override
  public Demand visit(Step.Slice step) {
    return Demand.ORDER;
  }

  @Override
  public Demand visit(Step.SliceBy step) {
    return computing(List.of(step.key()));
  }

  @Override
  public Demand visit(Step.Distinct step) {
    return Demand.orderIf(
        !step.whole() || (above.ordered() && step.input().order().survivesJoins()));
  }

  @Override
  public Demand visit(Step.Repartition step) {
    return Demand.ROWS;
  }

  @Override
  public Demand visit(Step.Broadcast step) {
    return Demand.orderIf(above.ordered());
  }

  @Override
  public Demand visit(Step.Summarise step) {
    return Demand.orderIf(OrderUse.of(Aggregation.aggregatesOf(step)) != OrderUse.NONE);
  }

  @Override
  public Demand visit(Step.Explode step) {
    return Demand.orderIf(above.ordered());
  }

  @Override
  public Demand visit(Step.Join step) {
    return Demand.orderIf(above.ordered() && step.left().order().survivesJoins());
  }

  @Override
  public Demand visit(Step.Combine step) {
    return Demand.ROWS;
  }

  @Override
  public Demand visit(Step.Stack step) {
    return Demand.orderIf(above.ordered() && step.left().order().isArranged());
  }

  @Override
  public Demand visit(Step.Apply step) {
    RowOrder order = step.input().order();
    return Demand.orderIf(step.cuts().isEmpty() ? order.needsSort() : order.isArranged());
  }

  @Override
  public Demand visit(Step.AddColumns step) {
    // Packed rows arrive in the order in which they lie, and that is then their order.
    boolean sorts =
        step.cuts().isEmpty() ? step.input().order().needsSort() : !step.job().source().packed();
    return Demand.orderIf(above.ordered() || sorts);
  }
}
