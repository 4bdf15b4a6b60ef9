package dev.kindling.internal.lowering;

import static dev.kindling.internal.lowering.Ordering.concat;
import static dev.kindling.internal.plan.Expressions.call;
import static dev.kindling.internal.plan.Expressions.literal;

import dev.kindling.internal.lowering.Ordering.Ties;
import dev.kindling.internal.plan.CacheEntry;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expression.SortKey;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.Layout;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Relation;
import dev.kindling.internal.plan.Step;
import dev.kindling.internal.plan.Symbolic.Slot;
import dev.kindling.internal.plan.WindowSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lowers one step, given the stage of its first input. */
final class StepLowering implements Step.Visitor<Stage> {
  private final Lowering lowering;
  private final Analyzer analyzer;
  private final Relation relation;
  private final Demand demand;
  private final @Nullable Stage input;

  StepLowering(Lowering lowering, Relation relation, Demand demand, @Nullable Stage input) {
    this.lowering = lowering;
    this.analyzer = lowering.analyzer();
    this.relation = relation;
    this.demand = demand;
    this.input = input;
  }

  private Stage stage() {
    return Objects.requireNonNull(input);
  }

  private Relation inputRelation() {
    return relation.step().inputs().get(0);
  }

  private Orders orders() {
    return new Orders(analyzer, inputRelation(), stage());
  }

  private Computation computation(List<String> groups, Collection<? extends Expression> values) {
    return Computation.of(analyzer, inputRelation(), stage(), groups, values, demand.ordered());
  }

  private Stage source(Plan plan, boolean unverified) {
    return Stage.of(lowering.slots(), plan, analyzer.names(relation), unverified);
  }

  @Override
  public Stage visit(Step.Range step) {
    Stage stage = source(step.plan(), false);
    Slot id = stage.slot("id");
    List<SortKey> keys = List.of(new SortKey(id, step.plan().step() < 0, false));
    stage.setOrdering(new Ordering(keys, 0, Ties.NONE, List.of(id)));
    return stage;
  }

  @Override
  public Stage visit(Step.Upload step) {
    return source(step.plan(), false);
  }

  @Override
  public Stage visit(Step.External step) {
    return source(step.plan(), true);
  }

  @Override
  public Stage visit(Step.Cached step) {
    // The plan that filled the cache may read other caches, which may be gone by now too.
    boolean kept = !step.entry().isDropped();
    CacheEntry entry = kept ? step.entry() : Lowering.cached(analyzer, step.entry().original());
    Plan rows = kept ? entry.read() : entry.rows();
    List<String> names = analyzer.names(relation);
    Stage stage = Stage.of(lowering.slots(), rows, concat(names, entry.hidden()), false);
    CacheEntry.Order order = entry.order();
    if (order != null && demand.ordered()) {
      Computation columns = new Computation(stage, List.of(), 0);
      List<Expression> identity = order.identity();
      stage.setOrdering(
          new Ordering(
              order.keys().stream()
                  .map(key -> key.map(column -> columns.slot(column, WindowSpec.EMPTY)))
                  .toList(),
              order.declared(),
              order.unique() ? Ties.NONE : Ties.EQUAL_ROWS,
              identity == null
                  ? null
                  : Expressions.mapAll(
                      identity, column -> columns.slot(column, WindowSpec.EMPTY))));
    }
    entry.hidden().forEach(stage.visible()::remove);
    // The hidden columns were numbered by another query, so they get this query's numbers.
    stage.projection().store(stage.columnsFor(List.of()), true);
    return stage;
  }

  @Override
  public Stage visit(Step.Mutate step) {
    Computation computation = computation(step.groups(), Expressions.valuesOf(step.batches()));
    step.batches().forEach(batch -> stage().assign(computation.columns(batch, List.of())));
    return stage();
  }

  @Override
  public Stage visit(Step.Select step) {
    Computation computation = computation(step.groups(), step.columns().values());
    stage().keepOnly(computation.columns(step.columns(), List.of()));
    return stage();
  }

  @Override
  public Stage visit(Step.Filter step) {
    Expression condition =
        computation(step.groups(), List.of(step.condition())).condition(step.condition());
    forgetUnwantedOrder();
    stage().filter(condition);
    return stage();
  }

  /** Keeps an order that only this step needed from being stored with the step's result. */
  private void forgetUnwantedOrder() {
    if (!demand.ordered()) {
      stage().setOrdering(Ordering.NONE);
    }
  }

  @Override
  public Stage visit(Step.Arrange step) {
    if (demand.ordered()) {
      orders().makeTotal();
      List<SortKey> keys = computation(List.of(), step.keys()).keys(step.keys());
      stage().setOrdering(stage().ordering().after(keys));
    }
    return stage();
  }

  @Override
  public Stage visit(Step.Head step) {
    Stage stage = stage();
    if (!step.input().order().isAsRowsLie()) {
      orders().makeTotal();
      return top(stage.ordering().keys(), step.rows());
    }
    // Spark would make a top-k of a source's sort and a limit, and choose other rows among ties.
    if (demand.atEnd() && analyzer.layout(step.input()) != Layout.IN_ORDER) {
      stage.then(plan -> new Plan.Limit(plan, step.rows()));
      return stage;
    }
    // Elsewhere a plain limit takes its rows from a shuffle, in whatever order they arrive.
    if (analyzer.isSparse(step.input())) {
      if (!stage.ordering().isTotal()) {
        orders().orderByPlace();
      }
      top(stage.ordering().keys(), step.rows());
      stage.setOrdering(Ordering.NONE);
      stage.then(Plan.Chain::new);
    } else {
      stage.then(plan -> new Plan.Limit(new Plan.Chain(plan), step.rows()));
    }
    return stage;
  }

  private Stage top(List<SortKey> keys, int rows) {
    stage().keepFirst(keys, rows);
    return stage();
  }

  @Override
  public Stage visit(Step.Slice step) {
    orders().makeTotal();
    List<SortKey> keys = stage().ordering().keys();
    if (step.fromEnd()) {
      keys = keys.stream().map(SortKey::reversed).toList();
    }
    return step.groups().isEmpty()
        ? top(keys, step.rows())
        : firstOfEach(step.groups(), keys, step.rows());
  }

  private Stage firstOfEach(List<String> groups, List<SortKey> keys, int rows) {
    Slot number = Orders.number(stage(), stage().slots(groups), keys);
    forgetUnwantedOrder();
    stage().filter(call("<=", number, literal(rows)));
    return stage();
  }

  @Override
  public Stage visit(Step.SliceBy step) {
    Stage stage = stage();
    if (demand.ordered()) {
      orders().makeTotal();
    }
    List<SortKey> key = computation(step.groups(), List.of(step.key())).keys(List.of(step.key()));
    List<Expression> groups = stage.slots(step.groups());
    Slot rank =
        stage
            .projection()
            .share(new Expression.Window(call("rank"), new WindowSpec(groups, key, null)));
    stage.setOrdering(
        stage.ordering().after(concat(groups.stream().map(SortKey::of).toList(), key)));
    forgetUnwantedOrder();
    stage.filter(call("<=", rank, literal(step.rows())));
    return stage;
  }

  @Override
  public Stage visit(Step.Distinct step) {
    Stage stage = stage();
    if (step.accept(new InputDemand(demand)).ordered()) {
      orders().makeTotal();
      return firstOfEach(step.keys(), stage.ordering().keys(), 1);
    }
    stage.projection().store(stage.visible(), true);
    stage.then(
        plan ->
            step.keys().isEmpty() ? new Plan.Limit(plan, 1) : new Plan.Distinct(plan, step.keys()));
    return stage;
  }

  @Override
  public Stage visit(Step.Repartition step) {
    stage()
        .then(plan -> new Plan.Repartition(plan, step.count(), Expressions.columns(step.keys())));
    return stage();
  }

  @Override
  public Stage visit(Step.Broadcast step) {
    stage().then(Plan.Broadcast::new);
    return stage();
  }

  @Override
  public Stage visit(Step.Summarise step) {
    return new Aggregation(lowering, relation, step, stage()).lower(demand.ordered());
  }

  @Override
  public Stage visit(Step.Explode step) {
    Stage stage = stage();
    // Rows that lie in order still do afterwards, so they need no key yet.
    boolean keyed =
        demand.ordered()
            && (stage.ordering().isTotal() || analyzer.layout(step.input()) == Layout.SHUFFLED);
    if (keyed) {
      orders().orderByValues();
      if (step.input().order().survivesJoins()) {
        Orders.uniqueKeys(stage);
      }
    }
    Expression collection = new Computation(stage, List.of(), 0).condition(step.collection());
    stage.flush(List.of(collection));
    Map<String, Slot> columns = stage.columnsFor(List.of());
    List<Expression> kept = new ArrayList<>(Expressions.columns(columns.keySet()));
    Map<String, Slot> made = new LinkedHashMap<>();
    if (keyed) {
      Slot position = lowering.slots().next();
      made.put(Slots.hiddenName(position), position);
      stage.setOrdering(Orders.refined(stage.ordering(), position));
    }
    for (String name : step.made()) {
      made.put(name, lowering.slots().next());
      stage.visible().put(name, made.get(name));
    }
    String generator = (keyed ? "posexplode" : "explode") + (step.keepEmpty() ? "_outer" : "");
    Expression elements = call(generator, stage.projection().resolve(collection));
    kept.add(new Expression.Alias(elements, List.copyOf(made.keySet())));
    columns.putAll(made);
    Plan plan = new Plan.Project(stage.projection().plan(), kept);
    stage.continueWith(new Projection(lowering.slots(), plan, columns, false));
    return stage;
  }

  @Override
  public Stage visit(Step.Join step) {
    return new TwoTables(lowering).join(step, stage(), demand.ordered());
  }

  @Override
  public Stage visit(Step.Combine step) {
    return source(new TwoTables(lowering).combine(step, analyzer.names(relation)), false);
  }

  @Override
  public Stage visit(Step.Stack step) {
    return new TwoTables(lowering).stack(step, stage(), demand.ordered());
  }

  @Override
  public Stage visit(Step.Apply step) {
    return source(new FunctionSteps(lowering, step.input(), stage()).apply(step), false);
  }

  @Override
  public Stage visit(Step.AddColumns step) {
    return new FunctionSteps(lowering, step.input(), stage())
        .addColumns(step, relation, demand.ordered());
  }
}
