package dev.kindling.internal.lowering;

import dev.kindling.internal.plan.ColumnNames;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.FunctionKind;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Symbolic.Slot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A plan, and the values that have been defined on its rows since its last operator. They pile up
 * until an operator needs them as columns, and {@link Fusion} then computes them all together.
 */
final class Projection {
  /** A value that is not a column yet. The hint is the name that the user gave it. */
  record Definition(Slot slot, Expression value, @Nullable String hint) {}

  private final Slots slots;
  private final List<Definition> pending = new ArrayList<>();
  private final Map<Expression, Slot> shared = new HashMap<>();
  private final List<Expression> conditions = new ArrayList<>();
  private Plan base;
  private Map<String, Slot> columns = Map.of();
  private Map<Slot, String> stored = Map.of();
  private Set<String> foldedNames = Set.of();

  /** Whether a pending value depends on which other rows there are. */
  private boolean seesOtherRows;

  /** Whether the plan's columns are a source's, which may have changed since it was described. */
  private boolean unverified;

  Projection(Slots slots, Plan base, Map<String, Slot> columns, boolean unverified) {
    this.slots = slots;
    this.base = base;
    this.unverified = unverified;
    setColumns(columns);
  }

  private void setColumns(Map<String, Slot> newColumns) {
    columns = new LinkedHashMap<>(newColumns);
    stored = new HashMap<>();
    columns.forEach((name, slot) -> stored.putIfAbsent(slot, name));
    foldedNames = columns.keySet().stream().map(ColumnNames::folded).collect(Collectors.toSet());
  }

  Slot define(Expression value, @Nullable String hint) {
    if (value instanceof Slot slot) {
      return slot;
    }
    Slot slot = slots.next();
    pending.add(new Definition(slot, value, hint));
    seesOtherRows |= value.contains(part -> part instanceof Expression.Window || isPinned(part));
    return slot;
  }

  static boolean isPinned(Expression expression) {
    return FunctionKind.of(expression) == FunctionKind.PINNED;
  }

  /** As {@link #define}, but an equal value of the same rows is not computed again. */
  Slot share(Expression value) {
    return shared.computeIfAbsent(value, unshared -> define(unshared, null));
  }

  @Nullable Slot findShared(Expression value) {
    return shared.get(value);
  }

  Map<String, Slot> columns() {
    return columns;
  }

  /** Whether the plan has a column that SQL text would find by this name. */
  boolean hasColumnLike(String foldedName) {
    return foldedNames.contains(foldedName);
  }

  /** Whether a filter can go below the pending values, where it saves computing them. */
  boolean canFilterFirst(Expression condition) {
    return !seesOtherRows && stored.keySet().containsAll(Slots.in(List.of(condition)));
  }

  /** Keeps the rows that meet a condition on stored values. Adjoining filters become one. */
  void filter(Expression condition) {
    if (condition.contains(Projection::isPinned)) {
      base = plan();
    }
    conditions.add(resolve(condition));
    shared.clear();
  }

  /** Makes these the plan's columns. Unless exact, others may stay if that saves an operator. */
  void store(Map<String, Slot> wanted, boolean exact) {
    boolean present = columns.entrySet().containsAll(wanted.entrySet());
    if (!present
        || (exact && !List.copyOf(columns.keySet()).equals(List.copyOf(wanted.keySet())))) {
      project(wanted);
    }
    pending.clear();
    seesOtherRows = false;
    shared.values().retainAll(stored.keySet());
  }

  /** As an exact {@link #store}, for an operator that takes its columns by position. */
  void storeByPosition(Map<String, Slot> wanted) {
    store(wanted, true);
    if (unverified) {
      project(wanted);
    }
  }

  private void project(Map<String, Slot> wanted) {
    base = new Fusion(columns, pending, wanted).over(plan());
    unverified = false;
    setColumns(wanted);
  }

  /** The expression with the name of its column in place of each slot, which must be stored. */
  Expression resolve(Expression expression) {
    return expression instanceof Slot slot
        ? Expressions.column(Objects.requireNonNull(stored.get(slot), "the value is not stored"))
        : expression.map(this::resolve);
  }

  /** Adds an operator that keeps the columns. Nothing may be pending. */
  void then(UnaryOperator<Plan> operator) {
    base = operator.apply(plan());
    shared.clear();
  }

  /** The plan of the stored columns. */
  Plan plan() {
    if (!conditions.isEmpty()) {
      base = new Plan.Filter(base, Expressions.joined("and", conditions));
      conditions.clear();
    }
    return base;
  }
}
