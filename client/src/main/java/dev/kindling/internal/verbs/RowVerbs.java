package dev.kindling.internal.verbs;

import static dev.kindling.internal.plan.Expressions.call;
import static dev.kindling.internal.plan.Expressions.column;

import dev.kindling.internal.plan.Description;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expression.SortKey;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Selection;
import dev.kindling.internal.plan.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The verbs that choose and order rows. */
public final class RowVerbs {
  private RowVerbs() {}

  public static TableState filter(TableState table, List<Expression> conditions) {
    return where(table, new Binder(table).bind(Expressions.joined("and", conditions)));
  }

  static TableState where(TableState table, Expression bound) {
    return table.then(new Step.Filter(table.relation(), table.groups(), bound));
  }

  public static TableState dropNulls(TableState table, Selection selection) {
    List<Expression> conditions = new ArrayList<>();
    for (String name : table.choose(selection)) {
      conditions.add(call("isnotnull", column(name)));
      if (ColumnVerbs.hasNaN(table.typeOf(name))) {
        conditions.add(call("not", call("isnan", column(name))));
      }
    }
    return where(table, Expressions.joined("and", conditions));
  }

  /** Like dplyr's, this ignores groups, and rows that tie stay in their earlier order. */
  public static TableState arrange(TableState table, List<Expression> arguments) {
    Binder binder = new Binder(table);
    List<SortKey> keys = new ArrayList<>();
    for (Expression argument : arguments) {
      SortKey direction = SortKey.of(Expressions.withoutAlias(argument));
      for (Expression value : binder.bindNamed(direction.value()).values()) {
        keys.add(direction.map(unbound -> value));
      }
    }
    return keys.isEmpty() ? table : table.then(new Step.Arrange(table.relation(), keys));
  }

  public static TableState head(TableState table, int rows) {
    atLeast(0, rows);
    if (table.hasClashingNames()) {
      // No other verb takes such a table, so it has no order but that in which its rows lie.
      Plan first = new Plan.Limit(new Plan.Chain(table.output()), rows);
      Description columns = table.analyzer().describe(table.relation());
      return table.then(new Step.External(first), columns, table.groups());
    }
    return table.then(new Step.Head(table.relation(), rows));
  }

  /**
   * The first rows, as cheaply as possible. They are shown once, so no other query has to agree
   * with it.
   */
  public static Plan preview(TableState table, int rows) {
    return table.relation().order().isSortedForClient()
        ? head(table, rows).collected()
        : new Plan.Limit(table.collected(), atLeast(0, rows));
  }

  public static TableState sliceHead(TableState table, int rows) {
    return table.groups().isEmpty() ? head(table, rows) : slice(table, rows, false);
  }

  public static TableState sliceTail(TableState table, int rows) {
    return slice(table, rows, true);
  }

  private static TableState slice(TableState table, int rows, boolean fromEnd) {
    return table.then(new Step.Slice(table.relation(), table.groups(), atLeast(0, rows), fromEnd));
  }

  /** The rows that rank first by a key, ties included, in order of group and key. */
  public static TableState sliceBy(TableState table, Expression key, int rows) {
    SortKey bound = SortKey.of(key).map(new Binder(table)::bind);
    return table.then(new Step.SliceBy(table.relation(), table.groups(), bound, atLeast(0, rows)));
  }

  /** The first whole row for each value of some columns and the groups. */
  public static TableState distinctBy(TableState table, List<String> columns) {
    List<String> keys =
        Stream.concat(table.groups().stream(), columns.stream().map(table::require))
            .distinct()
            .toList();
    boolean whole = keys.size() == table.columns().size();
    return table.then(new Step.Distinct(table.relation(), keys, whole));
  }

  public static TableState repartition(TableState table, int count, List<String> keys) {
    keys.forEach(table::require);
    return table.then(new Step.Repartition(table.relation(), atLeast(1, count), keys));
  }

  static int atLeast(int least, int count) {
    if (count < least) {
      throw new IllegalArgumentException(
          "the count must be " + least + " or more, but is " + count + ".");
    }
    return count;
  }
}
