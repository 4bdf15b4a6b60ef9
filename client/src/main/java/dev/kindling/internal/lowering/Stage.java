package dev.kindling.internal.lowering;

import dev.kindling.internal.plan.ColumnNames;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expression.SortKey;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Plans;
import dev.kindling.internal.plan.SqlToken;
import dev.kindling.internal.plan.Symbolic.Slot;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A relation while it is being lowered: its values, which of them the user sees under which names,
 * and their order. Whatever the order needs is carried along here, so no step has to.
 */
final class Stage {
  private Projection projection;
  private Map<String, Slot> visible;
  private Ordering ordering;

  Stage(Projection projection, Map<String, Slot> visible, Ordering ordering) {
    this.projection = projection;
    this.visible = new LinkedHashMap<>(visible);
    this.ordering = ordering;
  }

  /** A stage whose plan has exactly these columns, all visible. */
  static Stage of(Slots slots, Plan plan, List<String> names, boolean unverified) {
    Map<String, Slot> columns = new LinkedHashMap<>();
    names.forEach(name -> columns.put(name, slots.next()));
    return new Stage(new Projection(slots, plan, columns, unverified), columns, Ordering.NONE);
  }

  Projection projection() {
    return projection;
  }

  Map<String, Slot> visible() {
    return visible;
  }

  Slot slot(String name) {
    return Objects.requireNonNull(visible.get(name), name);
  }

  List<Expression> slots(List<String> names) {
    return names.stream().<Expression>map(this::slot).toList();
  }

  void assign(Map<String, Slot> columns) {
    visible.putAll(columns);
  }

  void keepOnly(Map<String, Slot> columns) {
    visible = new LinkedHashMap<>(columns);
  }

  Ordering ordering() {
    return ordering;
  }

  void setOrdering(Ordering newOrdering) {
    ordering = newOrdering;
  }

  /** The visible columns, then under hidden names what the order and these expressions read. */
  Map<String, Slot> columnsFor(Collection<? extends Expression> expressions) {
    Map<String, Slot> columns = new LinkedHashMap<>(visible);
    Set<Slot> hidden = Slots.in(ordering.values());
    hidden.addAll(Slots.in(expressions));
    hidden.removeAll(new HashSet<>(visible.values()));
    hidden.forEach(slot -> columns.put(Slots.hiddenName(slot), slot));
    return columns;
  }

  /** Stores every value that is in use, and those that these expressions read. */
  void flush(Collection<? extends Expression> expressions) {
    projection.store(columnsFor(expressions), false);
  }

  /**
   * Makes sure that SQL text in these expressions finds what the user sees under each name that it
   * has, and nothing under the name of a column that is gone.
   */
  void expose(Collection<? extends Expression> expressions, List<? extends Expression> inUse) {
    if (expressions.stream().anyMatch(expression -> expression.contains(this::isMisled))) {
      projection.store(columnsFor(inUse), true);
    }
  }

  private boolean isMisled(Expression expression) {
    if (!(expression instanceof Expression.Sql sql) || sql.closed()) {
      return false;
    }
    Set<String> words = SqlToken.foldedNames(String.join(" ", sql.pieces()));
    for (Expression mention : sql.mentions()) {
      String name = ((Expression.Column) mention).name();
      if (!slot(name).equals(projection.columns().get(name))) {
        return true;
      }
      words.remove(ColumnNames.folded(name));
    }
    return words.stream().anyMatch(projection::hasColumnLike);
  }

  void filter(Expression condition) {
    if (!projection.canFilterFirst(condition)) {
      flush(List.of(condition));
    }
    projection.filter(condition);
  }

  /** Adds an operator that keeps the columns. */
  void then(UnaryOperator<Plan> operator) {
    flush(List.of());
    projection.then(operator);
  }

  /**
   * Spark computes a sort's input twice, first to sample it. A shuffle keeps functions out of that.
   */
  void sort(List<SortKey> keys) {
    List<SortKey> stored = stored(keys);
    List<Expression> values = stored.stream().map(SortKey::value).toList();
    projection.then(
        plan ->
            new Plan.Sort(
                Plans.endsWithFunction(plan) ? new Plan.Repartition(plan, null, values) : plan,
                stored,
                true));
  }

  void sortEachPartition(List<SortKey> keys) {
    List<SortKey> stored = stored(keys);
    projection.then(plan -> new Plan.Sort(plan, stored, false));
  }

  /** A top-k, for which Spark samples nothing. */
  void keepFirst(List<SortKey> keys, int rows) {
    List<SortKey> stored = stored(keys);
    projection.then(plan -> new Plan.Limit(new Plan.Sort(plan, stored, true), rows));
  }

  private List<SortKey> stored(List<SortKey> keys) {
    flush(keys);
    return keys.stream().map(key -> key.map(projection::resolve)).toList();
  }

  /** Goes on from an operator that has other columns, among which are all that are in use. */
  void continueWith(Projection next) {
    projection = next;
  }

  /** The plan of the visible columns. */
  Plan finish() {
    projection.store(visible, true);
    return projection.plan();
  }

  /** The plan of these columns, for an operator that takes them by position. */
  Plan finishByPosition(List<String> names) {
    Map<String, Slot> columns = new LinkedHashMap<>();
    names.forEach(name -> columns.put(name, slot(name)));
    projection.storeByPosition(columns);
    return projection.plan();
  }
}
