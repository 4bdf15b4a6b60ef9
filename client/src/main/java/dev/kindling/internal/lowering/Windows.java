package dev.kindling.internal.lowering;

import static dev.kindling.internal.lowering.Ordering.concat;
import static dev.kindling.internal.plan.Expressions.call;
import static dev.kindling.internal.plan.Expressions.cast;
import static dev.kindling.internal.plan.Expressions.literal;
import static dev.kindling.internal.plan.Expressions.onlyIf;

import com.google.common.base.Ascii;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expression.Call;
import dev.kindling.internal.plan.Expression.SortKey;
import dev.kindling.internal.plan.Expression.Sql;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.FunctionKind;
import dev.kindling.internal.plan.Symbolic;
import dev.kindling.internal.plan.Symbolic.Slot;
import dev.kindling.internal.plan.WindowSpec;
import dev.kindling.internal.plan.WindowSpec.Bounds;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns aggregates, ranks and offsets into Spark's windows. The window that is passed down is what
 * {@code over} and the groups have said so far; the table's order completes it here.
 */
final class Windows {
  private static final Bounds WHOLE = new Bounds(true, Long.MIN_VALUE, Long.MAX_VALUE);

  private final Stage stage;
  private final Computation computation;

  Windows(Stage stage, Computation computation) {
    this.stage = stage;
    this.computation = computation;
  }

  Expression lower(Expression expression, WindowSpec window) {
    if (expression instanceof Symbolic.Over over) {
      return over(over, window);
    }
    if (expression instanceof Symbolic.Running running) {
      Call function = call(running.function(), computation.argument(running.argument(), window));
      return aggregate(function, null, window.withBounds(Bounds.RUNNING));
    }
    if (expression instanceof Symbolic.Ranking ranking) {
      return ranking(ranking, window);
    }
    if (expression instanceof Symbolic.SqlWindow text) {
      return textWindow(text, window);
    }
    if (expression instanceof Symbolic.SqlCall text) {
      Sql function = computation.text(text.text(), window);
      return FunctionKind.of(text).isAggregate()
          ? window(function, framed(window))
          : offset(function, text.function(), window);
    }
    Expression flat = expression.map(part -> computation.argument(part, window));
    if (flat instanceof Symbolic.Filtered filtered) {
      return aggregate(filtered.aggregate(), filtered.condition(), window);
    }
    Call function = (Call) flat;
    return FunctionKind.of(function).isAggregate()
        ? aggregate(function, null, window)
        : offset(function, function.function(), window);
  }

  private Expression over(Symbolic.Over over, WindowSpec outer) {
    WindowSpec own =
        new WindowSpec(
            Expressions.mapAll(over.spec().partition(), key -> computation.slot(key, outer)),
            over.spec().order().stream().map(key -> computation.key(key, outer)).toList(),
            over.spec().bounds());
    WindowSpec window = own.inside(outer);
    if (over.value().contains(FunctionKind::spansRows)) {
      return computation.lower(over.value(), window);
    }
    return window(computation.unknownAggregate(over.value(), window), framed(window));
  }

  private Slot window(Expression function, WindowSpec spec) {
    return stage.projection().share(new Expression.Window(function, spec));
  }

  /** The window with an order in which no two rows tie, and no frame. */
  private WindowSpec rowByRow(WindowSpec window) {
    return new WindowSpec(
        window.partition(), concat(window.order(), Orders.uniqueKeys(stage)), null);
  }

  /** The keys by which rows rank, or fall within a range, when the window gives none. */
  private List<SortKey> tableKeys() {
    return declaredKeys().isEmpty() ? Orders.uniqueKeys(stage) : declaredKeys();
  }

  private List<SortKey> declaredKeys() {
    return stage.ordering().keys().subList(0, stage.ordering().declared());
  }

  /** The window with as much order as its frame needs. */
  private WindowSpec framed(WindowSpec window) {
    Bounds bounds = window.bounds();
    if (window.isWhole()) {
      return WindowSpec.of(window.partition());
    }
    if (bounds != null && bounds.byRows()) {
      return rowByRow(window).withBounds(bounds);
    }
    return window.order().isEmpty() ? window.withOrder(tableKeys()) : window;
  }

  private Expression offset(Expression function, String name, WindowSpec window) {
    if (!Ascii.equalsIgnoreCase(name, "nth_value")) {
      return window(function, rowByRow(window));
    }
    Bounds bounds = window.bounds();
    if (window.isWhole()) {
      return window(function, rowByRow(window).withBounds(WHOLE));
    }
    if (bounds != null) {
      return window(function, framed(window));
    }
    // The frame runs to the row's last tie. So all ties get the value of the last of them.
    Slot running = window(function, rowByRow(window).withBounds(Bounds.RUNNING));
    Expression place = Orders.number(stage, window.partition(), rowByRow(window).order());
    return window(call("max_by", running, place), window);
  }

  private Expression aggregate(Call function, @Nullable Expression filter, WindowSpec window) {
    WindowSpec spec = framed(window);
    String name = Ascii.toLowerCase(function.function());
    if (name.equals(FunctionKind.AS_WRITTEN)) {
      return window(function.argument(0), spec);
    }
    if (name.equals("median") && !window.isWhole() && !function.distinct()) {
      // Spark refuses a frame for median, but not for the percentile that it is.
      return window(call("percentile", concat(function.arguments(), List.of(literal(0.5)))), spec);
    }
    if (function.distinct() && FunctionKind.of(function) == FunctionKind.AGGREGATE) {
      return distinct(function, name, spec);
    }
    return new OrderedAggregates(stage, window, plain -> window(plain, spec))
        .lower(function, filter);
  }

  /** Spark has no DISTINCT in a window. Its sort decides here which values are equal. */
  private Expression distinct(Call function, String name, WindowSpec spec) {
    List<Expression> values = Expressions.mapAll(function.arguments(), stage.projection()::share);
    List<SortKey> keys = values.stream().map(SortKey::of).toList();
    if (name.equals("count")) {
      Expression complete =
          Expressions.joined("and", Expressions.mapAll(values, value -> call("isnotnull", value)));
      WindowSpec each = WindowSpec.of(spec.partition());
      List<SortKey> completeFirst = concat(List.of(new SortKey(complete, true, false)), keys);
      Expression code = onlyIf(complete, window(call("dense_rank"), each.withOrder(completeFirst)));
      Expression count =
          spec.isWhole()
              ? call("coalesce", window(call("max", code), spec), literal(0))
              : call("size", window(call("collect_set", code), spec));
      return cast(count, Simple.LONG);
    }
    if (!spec.isWhole() || values.isEmpty()) {
      // The server words the refusal.
      return window(function, spec);
    }
    Slot copy = Orders.number(stage, concat(spec.partition(), values.subList(0, 1)), keys);
    Expression once = onlyIf(call("==", copy, literal(1)), values.get(0));
    List<Expression> rest = function.arguments().subList(1, values.size());
    return aggregate(call(name, concat(List.of(once), rest)), null, spec);
  }

  private Expression ranking(Symbolic.Ranking ranking, WindowSpec window) {
    Call function =
        call(
            ranking.function(),
            Expressions.mapAll(ranking.arguments(), part -> computation.argument(part, window)));
    List<SortKey> own =
        ranking.keys().stream().map(key -> computation.key(SortKey.of(key), window)).toList();
    // With no keys of its own, a row number is a place, which every row has.
    boolean ranksAround = own.isEmpty() && !ranking.function().equals("row_number");
    List<SortKey> around = window.order().isEmpty() ? declaredKeys() : window.order();
    List<SortKey> ranked = ranksAround ? around : own;
    List<SortKey> order;
    if (ranking.splitsTies()) {
      order = concat(own, rowByRow(window).order());
    } else {
      order = ranked.isEmpty() ? tableKeys() : ranked;
    }
    if (ranked.isEmpty()) {
      return window(function, new WindowSpec(window.partition(), order, null));
    }
    List<Expression> present =
        ranked.stream().<Expression>map(k -> call("isnotnull", k.value())).toList();
    Slot complete = stage.projection().share(Expressions.joined("and", present));
    List<Expression> partition = concat(window.partition(), List.of(complete));
    return onlyIf(complete, window(function, new WindowSpec(partition, order, null)));
  }

  private Expression textWindow(Symbolic.SqlWindow text, WindowSpec window) {
    Sql head = computation.text(text.head(), window);
    List<String> pieces = new ArrayList<>(head.pieces());
    List<Expression> holes = new ArrayList<>(head.holes());
    String joiner = text.beforeOrder();
    if (joiner != null) {
      for (SortKey key : Orders.uniqueKeys(stage)) {
        append(pieces, joiner);
        holes.add(key.value());
        pieces.add(
            (key.descending() ? " DESC" : "")
                + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"));
        joiner = ", ";
      }
    }
    append(pieces, text.tail());
    Sql whole = new Sql(head.text(), pieces, holes, head.mentions(), false);
    return stage.projection().share(new Expression.Window(whole, null));
  }

  private static void append(List<String> pieces, String text) {
    pieces.set(pieces.size() - 1, pieces.get(pieces.size() - 1) + text);
  }
}
