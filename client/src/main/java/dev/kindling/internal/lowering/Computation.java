package dev.kindling.internal.lowering;

import static dev.kindling.internal.plan.Expressions.call;
import static dev.kindling.internal.plan.Expressions.literal;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expression.SortKey;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.FunctionKind;
import dev.kindling.internal.plan.OrderUse;
import dev.kindling.internal.plan.Relation;
import dev.kindling.internal.plan.Symbolic;
import dev.kindling.internal.plan.Symbolic.Slot;
import dev.kindling.internal.plan.WindowSpec;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Lowers the expressions of one verb on a stage, within the groups that the verb began with. */
final class Computation {
  private final Stage stage;
  private final WindowSpec groups;
  private final int generation;
  private final Map<Expression, DataType> knownTypes = new HashMap<>();
  private final Windows windows;

  /** For a stage that has all the order which the expressions need. */
  Computation(Stage stage, List<String> groups, int generation) {
    this.stage = stage;
    this.groups = WindowSpec.of(stage.slots(groups));
    this.generation = generation;
    this.windows = new Windows(stage, this);
  }

  /**
   * Gives the input's stage the order that some expressions need.
   *
   * @param keepsOrder whether a later step needs the order, which a window must then not destroy
   */
  static Computation of(
      Analyzer analyzer,
      Relation input,
      Stage stage,
      List<String> groups,
      Collection<? extends Expression> expressions,
      boolean keepsOrder) {
    Orders orders = new Orders(analyzer, input, stage);
    boolean spans = expressions.stream().anyMatch(e -> e.contains(FunctionKind::spansRows));
    if (expressions.stream().anyMatch(e -> e.contains(Symbolic.Random.class::isInstance))) {
      orders.identify();
    } else if (OrderUse.of(expressions) != OrderUse.NONE) {
      orders.makeTotal();
    } else if (keepsOrder && spans) {
      orders.keepPlaces();
    }
    Computation computation = new Computation(stage, groups, input.generation());
    for (Expression expression : expressions) {
      if (spans || expression instanceof SortKey) {
        Expressions.walk(expression, part -> computation.noteType(input, part));
      }
    }
    return computation;
  }

  private void noteType(Relation input, Expression part) {
    if (part instanceof Expression.Column column && stage.visible().containsKey(column.name())) {
      Analyzer.ColumnType known = Analyzer.knownType(input, column.name());
      if (known != null) {
        knownTypes.put(stage.slot(column.name()), known.type());
      }
    }
  }

  WindowSpec groups() {
    return groups;
  }

  /** Computes columns side by side: none of them sees another. */
  Map<String, Slot> columns(Map<String, Expression> batch, List<? extends Expression> inUse) {
    stage.expose(batch.values(), Ordering.concat(groups.partition(), inUse));
    Map<String, Slot> slots = new LinkedHashMap<>();
    batch.forEach((name, value) -> slots.put(name, stage.projection().define(value(value), name)));
    return slots;
  }

  Expression condition(Expression condition) {
    stage.expose(List.of(condition), groups.partition());
    return SharedCalls.lower(lower(condition, groups), stage.projection(), false);
  }

  List<SortKey> keys(List<SortKey> keys) {
    stage.expose(keys, groups.partition());
    return keys.stream().map(key -> key(key, groups)).toList();
  }

  private Expression value(Expression expression) {
    return SharedCalls.lower(lower(expression, groups), stage.projection(), true);
  }

  /** The expression in terms of slots, with each window and random value in a slot of its own. */
  Expression lower(Expression expression, WindowSpec window) {
    if (expression instanceof Expression.Column column) {
      return stage.slot(column.name());
    }
    if (expression instanceof Expression.Sql sql) {
      return text(sql, window);
    }
    if (FunctionKind.spansRows(expression)) {
      return windows.lower(expression, window);
    }
    if (expression instanceof Symbolic.Random random) {
      List<Expression> identity = Objects.requireNonNull(stage.ordering().identity());
      return stage
          .projection()
          .share(RandomValues.of(random.map(part -> argument(part, window)), identity, generation));
    }
    return expression.map(child -> lower(child, window));
  }

  /** Text can only name a column, so each of its holes becomes one. */
  Expression.Sql text(Expression.Sql sql, WindowSpec window) {
    return sql.map(hole -> slot(hole, window));
  }

  Slot slot(Expression expression, WindowSpec window) {
    Projection projection = stage.projection();
    return projection.define(SharedCalls.lower(lower(expression, window), projection, true), null);
  }

  /** An argument of an aggregate, where Spark takes nothing that it cannot compute again. */
  Expression argument(Expression expression, WindowSpec window) {
    return expression.contains(e -> e instanceof Expression.Shipped || Projection.isPinned(e))
        ? slot(expression, window)
        : lower(expression, window);
  }

  /** An expression that is taken, at the user's word, to be an aggregate. */
  Expression unknownAggregate(Expression expression, WindowSpec window) {
    return expression instanceof Expression.Call call
        ? call.map(part -> argument(part, window))
        : lower(expression, window);
  }

  /** A sort key in a slot, in which NaN counts as null. */
  SortKey key(SortKey key, WindowSpec window) {
    Expression lowered = argument(key.value(), window);
    Slot value = stage.projection().share(lowered);
    return key.map(unused -> stage.projection().share(withoutNaN(value)));
  }

  private Expression withoutNaN(Slot value) {
    DataType type = knownTypes.get(value);
    if (type != null) {
      boolean floating = type == Simple.DOUBLE || type == Simple.FLOAT;
      return floating ? call("nanvl", value, literal(null)) : value;
    }
    // Asking the server for the type would cost a round trip, and isnan takes only numbers. Spark
    // folds typeof away, and the hash of a float or a double is different for each value.
    Expression isNaN =
        call("or", isNaN(value, "double", Double.NaN), isNaN(value, "float", Float.NaN));
    return call("if", isNaN, literal(null), value);
  }

  private static Expression isNaN(Slot value, String type, Number nan) {
    return call(
        "and",
        call("==", call("typeof", value), literal(type)),
        call("==", call("xxhash64", value), call("xxhash64", literal(nan))));
  }
}
