package dev.kindling.internal.lowering;

import static dev.kindling.internal.lowering.Ordering.concat;

import dev.kindling.QueryException;
import dev.kindling.frame.Field;
import dev.kindling.internal.lowering.Ordering.Ties;
import dev.kindling.internal.plan.Description;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expression.SortKey;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Relation;
import dev.kindling.internal.plan.Spread;
import dev.kindling.internal.plan.Step;
import dev.kindling.internal.plan.Symbolic.Slot;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.task.Packer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Lowers the steps that run a function on each partition or group of a stage. */
final class FunctionSteps {
  private final Lowering lowering;
  private final Analyzer analyzer;
  private final Relation input;
  private final Stage stage;

  FunctionSteps(Lowering lowering, Relation input, Stage stage) {
    this.lowering = lowering;
    this.analyzer = lowering.analyzer();
    this.input = input;
    this.stage = stage;
  }

  /** The plan of what the job gives. */
  Plan apply(Step.Apply step) {
    if (!step.job().source().packed()) {
      gather(step.cuts(), step.spread());
    }
    return run(
        stage.finishByPosition(analyzer.names(input)), step.verb(), step.job(), step.spread());
  }

  /** Brings each group's rows together, in their order. */
  private void gather(List<String> cuts, Spread spread) {
    if (cuts.isEmpty() ? input.order().needsSort() : input.order().isArranged()) {
      new Orders(analyzer, input, stage).makeTotal();
    }
    if (!cuts.isEmpty()) {
      List<SortKey> groups = stage.slots(cuts).stream().map(SortKey::of).toList();
      // Spark drops a shuffle whose keys are those of the one before, and then merges its tasks.
      List<Expression> keys =
          concat(Expressions.columns(spread.keys()), List.of(Expressions.literal(true)));
      stage.then(rows -> new Plan.Repartition(rows, spread.tasks(), keys));
      stage.sortEachPartition(concat(groups, stage.ordering().keys()));
    } else if (input.order().needsSort()) {
      stage.sort(stage.ordering().keys());
    }
  }

  private static Plan run(Plan rows, String verb, Job.OfTable job, Spread spread) {
    if (!job.source().packed()) {
      return new Plan.Run(rows, verb, job);
    }
    List<Expression> columns = Expressions.columns(Packer.BLOCKS.names());
    Plan blocks = new Plan.Run(rows, verb, Job.Pack.before(job, spread.tasks()));
    Plan gathered = new Plan.Repartition(blocks, spread.tasks(), columns.subList(0, 1));
    Plan sorted =
        new Plan.Sort(gathered, columns.subList(1, 3).stream().map(SortKey::of).toList(), false);
    return new Plan.Run(sorted, verb, job);
  }

  /**
   * If a later step needs the order, the values that hold it are carried past the function, so that
   * it lasts as it does through a mutate.
   */
  Stage addColumns(Step.AddColumns step, Relation result, boolean ordered) {
    Job.AddColumns bare = step.job();
    boolean packed = bare.source().packed();
    if (!step.cuts().isEmpty() && (ordered || !packed)) {
      new Orders(analyzer, input, stage).makeTotal();
    }
    if (!packed) {
      gather(step.cuts(), step.spread());
    }
    Ordering ordering = ordered ? stage.ordering() : Ordering.NONE;

    Map<String, Slot> visible = new LinkedHashMap<>();
    for (String name : analyzer.names(result)) {
      visible.put(name, bare.declared().has(name) ? lowering.slots().next() : stage.slot(name));
    }
    Set<Slot> carried = Slots.in(ordering.values());
    visible.values().forEach(carried::remove);
    Map<String, Slot> given = new LinkedHashMap<>();
    analyzer.names(input).forEach(name -> given.put(name, stage.slot(name)));
    Map<String, Slot> columns = new LinkedHashMap<>(visible);
    for (Slot slot : carried) {
      given.put(Slots.hiddenName(slot), slot);
      columns.put(Slots.hiddenName(slot), slot);
    }
    stage.projection().storeByPosition(given);
    Plan rows = stage.projection().plan();
    Job.AddColumns job = carried.isEmpty() ? bare : bare.carrying(lastFields(rows, carried.size()));

    Projection next =
        new Projection(
            lowering.slots(), run(rows, step.verb(), job, step.spread()), columns, false);
    // Rows that were equal may have been given different values.
    boolean reopened = ordering.ties() == Ties.EQUAL_ROWS;
    return new Stage(next, visible, reopened ? ordering.then(List.of(), Ties.OPEN) : ordering);
  }

  /** Only the server knows the types of the values that an order is made of. */
  private List<Field> lastFields(Plan rows, int count) {
    Description description = analyzer.backend().describe(rows);
    List<Field> all = description.schema().fields();
    List<Field> fields = all.subList(all.size() - count, all.size());
    for (Field field : fields) {
      if (description.collated().contains(field.name()) || !Orders.isSortable(field.type())) {
        throw new QueryException(
            "applyColumns: the table is ordered by a collated string or another value that cannot pass a function, so its order would be lost."
                + "\n  Arrange the table after applyColumns, or by a value of another type.");
      }
    }
    return List.copyOf(fields);
  }
}
