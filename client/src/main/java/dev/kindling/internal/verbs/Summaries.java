package dev.kindling.internal.verbs;

import static dev.kindling.internal.plan.Expressions.call;
import static dev.kindling.internal.plan.Expressions.literal;

import dev.kindling.internal.plan.ColumnNames;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.ExpressionText;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.FunctionKind;
import dev.kindling.internal.plan.Limits;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Step;
import dev.kindling.internal.plan.Symbolic;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The verbs that make one row of each group. */
public final class Summaries {
  private final TableState table;
  private final Binder binder;
  private final List<Map<String, Expression>> batches = new ArrayList<>();
  private final Set<String> earlier = new HashSet<>();

  private Summaries(TableState table) {
    this.table = table;
    this.binder = new Binder(table);
  }

  public static long count(TableState table) {
    Plan query = new Plan.Aggregate(table.unordered(), List.of(), List.of(countRows()));
    return table.backend().collect(query).column(0).getLong(0);
  }

  static Expression countRows() {
    return call("count", literal(1));
  }

  public static TableState countBy(TableState table, List<String> columns) {
    TableState grouped =
        table.grouped(Stream.concat(table.groups().stream(), columns.stream()).toList());
    String name = "n";
    while (grouped.groups().stream().anyMatch(name::equalsIgnoreCase)) {
      name += "n";
    }
    return summarise(grouped, List.of(Expressions.named(countRows(), name)))
        .grouped(table.groups());
  }

  /** As in dplyr, the result is in order of the keys, and loses the last level of grouping. */
  public static TableState summarise(TableState table, List<Expression> arguments) {
    List<String> keys = table.groups();
    return aggregate(table, arguments, true).grouped(keys.subList(0, Math.max(0, keys.size() - 1)));
  }

  /** One row for each group, ungrouped. */
  static TableState aggregate(TableState table, List<Expression> arguments, boolean sorted) {
    return new Summaries(table).aggregate(arguments, sorted);
  }

  private TableState aggregate(List<Expression> arguments, boolean sorted) {
    Results results = new Results();
    ColumnNames names = ColumnNames.of(table.groups());
    ColumnNames inScope = table.columns();
    for (Expression argument : arguments) {
      Map<String, Expression> batch = binder.bindNamed(argument);
      results.add(batch);
      batch.replaceAll((name, value) -> perGroup(value));
      for (String name : batch.keySet()) {
        names = earlier.contains(name) ? names : names.plus(name);
        inScope = withResult(inScope, name);
      }
      earlier.addAll(batch.keySet());
      binder.see(inScope);
      batches.add(batch);
    }
    return table.then(
        new Step.Summarise(table.relation(), table.groups(), batches, sorted), names, List.of());
  }

  /** A result hides an input column whose name differs from its own only in case. */
  private static ColumnNames withResult(ColumnNames names, String result) {
    String twin = names.ignoringCase(result);
    if (twin == null || twin.equals(result)) {
      return twin == null ? names.plus(result) : names;
    }
    return ColumnNames.of(names.stream().map(name -> name.equals(twin) ? result : name).toList());
  }

  /** Checks that an expression has one value for each group. */
  private Expression perGroup(Expression expression) {
    if (FunctionKind.of(expression).isAggregate()) {
      return expression.map(this::perRow);
    }
    if (FunctionKind.spansRows(expression) || isRowValue(expression)) {
      throw new IllegalArgumentException(
          ExpressionText.of(expression)
              + " gives a value for each row. Put it in an aggregate, or use mutate.");
    }
    // A function that is not known here may be an aggregate, which the server will know.
    if (expression instanceof Expression.Sql sql
        && sql.children().stream().anyMatch(this::isRowValue)) {
      return call(FunctionKind.AS_WRITTEN, perRow(binder.text(sql).unread(sql.text())));
    }
    if (expression instanceof Expression.Call function
        && function.function().matches("[\\w.]+")
        && function.contains(this::isRowValue)
        && !function.contains(part -> FunctionKind.spansRows(part) || isEarlier(part))) {
      return call(FunctionKind.AS_WRITTEN, function);
    }
    return expression.map(this::perGroup);
  }

  private boolean isEarlier(Expression part) {
    return part instanceof Expression.Column column && earlier.contains(column.name());
  }

  private boolean isRowValue(Expression part) {
    return part instanceof Expression.Column column
        && !isEarlier(column)
        && !table.groups().contains(column.name());
  }

  /** Inside an aggregate, an earlier result is computed again as a window over the group. */
  private Expression perRow(Expression expression) {
    if (expression instanceof Expression.Column column && isEarlier(column)) {
      if (table.columns().contains(column.name())) {
        throw cannotSummariseAgain(column.name());
      }
      return recomputed(column.name(), batches.size());
    }
    requireNoMention(expression);
    return expression.map(this::perRow);
  }

  /** The last result of this name before a batch, in terms of the input's columns alone. */
  private Expression recomputed(String name, int before) {
    for (int batch = before - 1; batch >= 0; batch--) {
      Expression result = batches.get(batch).get(name);
      if (result != null) {
        return Limits.checked(recomputed(result, name, batch));
      }
    }
    return Expressions.column(name);
  }

  private Expression recomputed(Expression part, String name, int batch) {
    if (FunctionKind.of(part).isAggregate()) {
      return part;
    }
    if (part instanceof Symbolic.Random || part instanceof Expression.Shipped) {
      throw cannotSummariseAgain(name);
    }
    requireNoMention(part);
    return part instanceof Expression.Column column
        ? recomputed(column.name(), batch)
        : part.map(child -> recomputed(child, name, batch));
  }

  /** Text that may name an earlier result has no hole to put that result in. */
  private void requireNoMention(Expression expression) {
    if (expression instanceof Expression.Sql sql) {
      for (Expression mention : sql.mentions()) {
        if (isEarlier(mention)) {
          throw cannotSummariseAgain(ExpressionText.of(mention));
        }
      }
    }
  }

  private static IllegalArgumentException cannotSummariseAgain(String name) {
    return new IllegalArgumentException(
        "`"
            + name
            + "` is already one value for each group, so it cannot be summarised again. Give the first result another name, or compute it in an earlier mutate.");
  }
}
