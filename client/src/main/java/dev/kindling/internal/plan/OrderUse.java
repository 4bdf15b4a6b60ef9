package dev.kindling.internal.plan;

import java.util.Collection;

/** How far some expressions depend on the order of their table's rows. Later is more. */
public enum OrderUse {
  NONE,

  /** The order only settles ties, or tells one row from another. */
  TIES,

  /** The values show the order, so results must come in it. */
  SHOWN;

  public static OrderUse of(Collection<? extends Expression> expressions) {
    OrderUse use = NONE;
    for (Expression expression : expressions) {
      use = use.max(of(expression, WindowSpec.EMPTY));
    }
    return use;
  }

  private static OrderUse of(Expression expression, WindowSpec window) {
    OrderUse use = own(expression, window);
    if (expression instanceof Symbolic.Over over) {
      WindowSpec inner = over.spec().inside(window);
      use = of(over.value(), inner);
      if (!over.value().contains(FunctionKind::spansRows)) {
        use = use.max(ofBounds(inner));
      }
      for (Expression key : over.spec().order()) {
        use = use.max(of(key, window));
      }
      return use;
    }
    for (Expression child : expression.children()) {
      use = use.max(of(child, window));
    }
    return use;
  }

  private static OrderUse own(Expression expression, WindowSpec window) {
    OrderUse byPlace = window.order().isEmpty() ? SHOWN : TIES;
    if (expression instanceof Symbolic.Ranking ranking) {
      if (ranking.keys().isEmpty() && window.order().isEmpty()) {
        return SHOWN;
      }
      return ranking.splitsTies() ? TIES : NONE;
    }
    if (expression instanceof Symbolic.Running) {
      return byPlace;
    }
    if (expression instanceof Symbolic.Random
        || (expression instanceof Symbolic.SqlWindow text && text.beforeOrder() != null)) {
      return TIES;
    }
    return switch (FunctionKind.of(expression)) {
      case OFFSET, ORDERED_AGGREGATE -> byPlace;
      case CHOOSING_AGGREGATE -> TIES.max(ofBounds(window));
      case AGGREGATE -> ofBounds(window);
      case SCALAR, RANKING, RANDOM, PINNED -> NONE;
    };
  }

  private static OrderUse ofBounds(WindowSpec window) {
    WindowSpec.Bounds bounds = window.bounds();
    if (bounds == null || bounds.isWhole()) {
      return NONE;
    }
    if (window.order().isEmpty()) {
      return SHOWN;
    }
    return bounds.byRows() ? TIES : NONE;
  }

  private OrderUse max(OrderUse other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
