package dev.kindling.internal.plan;

import com.google.common.collect.Comparators;
import dev.kindling.internal.plan.RowOrder.Strength;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** What each step does to the order of its input. */
final class OrderRules implements Step.Visitor<RowOrder> {
  private static final RowOrder LOST = RowOrder.of(Strength.NONE, Layout.SHUFFLED);

  private final Function<Relation, Layout> layoutOf;

  OrderRules(Function<Relation, Layout> layoutOf) {
    this.layoutOf = layoutOf;
  }

  private static RowOrder kept(Relation input) {
    RowOrder order = input.order();
    return order.layout() == null && order.origin() == null
        ? new RowOrder(order.strength(), null, input, order.sparse(), order.sorted())
        : order;
  }

  private static RowOrder shuffled(Relation input) {
    return kept(input).with(Layout.SHUFFLED);
  }

  private RowOrder computing(Relation input, Collection<? extends Expression> expressions) {
    RowOrder order = kept(input);
    if (expressions.stream().anyMatch(e -> e.contains(Symbolic.Random.class::isInstance))) {
      // Rows that have no fixed place are told apart by their values, which takes a shuffle.
      Layout layout = layoutOf.apply(input);
      order = order.with(layout == Layout.FIXED ? Layout.FIXED : Layout.SHUFFLED);
      order = layout == Layout.IN_ORDER ? order.with(Strength.ARRANGED) : order;
    }
    if (expressions.stream().anyMatch(e -> e.contains(FunctionKind::spansRows))) {
      order = order.with(Layout.SHUFFLED);
    }
    if (expressions.stream().anyMatch(e -> e.contains(Expression.Sql.class::isInstance))) {
      // Text may hold a subquery, which Spark turns into a join.
      order = order.withSorted(false);
    }
    return OrderUse.of(expressions) == OrderUse.SHOWN ? order.with(Strength.ARRANGED) : order;
  }

  @Override
  public RowOrder visit(Step.Range step) {
    return RowOrder.of(Strength.LATENT, Layout.FIXED);
  }

  @Override
  public RowOrder visit(Step.Upload step) {
    return RowOrder.of(Strength.UPLOADED, Layout.FIXED);
  }

  @Override
  public RowOrder visit(Step.External step) {
    return RowOrder.of(Strength.NONE, null);
  }

  @Override
  public RowOrder visit(Step.Cached step) {
    return kept(step.entry().original()).withSorted(false);
  }

  @Override
  public RowOrder visit(Step.Mutate step) {
    return computing(step.input(), Expressions.valuesOf(step.batches()));
  }

  @Override
  public RowOrder visit(Step.Select step) {
    return computing(step.input(), step.columns().values());
  }

  @Override
  public RowOrder visit(Step.Filter step) {
    return computing(step.input(), List.of(step.condition())).withSparse(true);
  }

  @Override
  public RowOrder visit(Step.Arrange step) {
    return computing(step.input(), step.keys()).with(Strength.ARRANGED);
  }

  @Override
  public RowOrder visit(Step.Head step) {
    RowOrder input = kept(step.input());
    return input.isAsRowsLie()
        ? input.withSparse(false)
        : RowOrder.of(Strength.ARRANGED, Layout.IN_ORDER);
  }

  @Override
  public RowOrder visit(Step.Slice step) {
    return RowOrder.of(Strength.ARRANGED, Layout.SHUFFLED);
  }

  @Override
  public RowOrder visit(Step.SliceBy step) {
    return RowOrder.of(Strength.ARRANGED, Layout.SHUFFLED);
  }

  @Override
  public RowOrder visit(Step.Distinct step) {
    return shuffled(step.input());
  }

  @Override
  public RowOrder visit(Step.Repartition step) {
    return LOST;
  }

  @Override
  public RowOrder visit(Step.Broadcast step) {
    return kept(step.input());
  }

  @Override
  public RowOrder visit(Step.Summarise step) {
    if (step.keys().isEmpty()) {
      return RowOrder.of(Strength.LATENT, Layout.FIXED);
    }
    return step.sorted() ? LOST.with(Strength.ARRANGED) : LOST;
  }

  @Override
  public RowOrder visit(Step.Explode step) {
    return kept(step.input());
  }

  @Override
  public RowOrder visit(Step.Join step) {
    return shuffled(step.left());
  }

  @Override
  public RowOrder visit(Step.Combine step) {
    RowOrder left = step.left().order();
    RowOrder right = step.right().order();
    if (step.kind() != SetKind.UNION_ALL
        || left.layout() == Layout.SHUFFLED
        || right.layout() == Layout.SHUFFLED) {
      return LOST;
    }
    Layout layout =
        left.layout() == null || right.layout() == null
            ? null
            : Stream.of(left.layout(), right.layout()).max(Comparator.naturalOrder()).orElseThrow();
    boolean forgets = left.isArranged() || right.isArranged();
    Strength weaker = Comparators.min(left.strength(), right.strength());
    return RowOrder.of(forgets ? Strength.NONE : weaker, layout)
        .withSparse(left.sparse() || right.sparse());
  }

  @Override
  public RowOrder visit(Step.Stack step) {
    boolean arranged = step.left().order().isArranged() || step.right().order().isArranged();
    return arranged ? LOST.with(Strength.ARRANGED) : LOST;
  }

  @Override
  public RowOrder visit(Step.Apply step) {
    if (!step.cuts().isEmpty()) {
      return LOST;
    }
    RowOrder input = kept(step.input());
    return input.isArranged()
        ? RowOrder.of(Strength.NONE, Layout.IN_ORDER)
        : input.with(Strength.NONE);
  }

  @Override
  public RowOrder visit(Step.AddColumns step) {
    if (!step.cuts().isEmpty()) {
      return shuffled(step.input());
    }
    RowOrder input = kept(step.input());
    return input.isArranged() ? input.with(Layout.IN_ORDER).withSorted(true) : input;
  }
}
