package dev.kindling.internal.verbs;

import static dev.kindling.internal.plan.Expressions.call;
import static dev.kindling.internal.plan.Expressions.column;
import static dev.kindling.internal.plan.Expressions.literal;

import dev.kindling.frame.Column;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.ColumnNames;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Selection;
import dev.kindling.internal.plan.Step;
import dev.kindling.internal.vector.Frames;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The verbs that choose, name, move and compute columns. */
public final class ColumnVerbs {
  private ColumnVerbs() {}

  public static TableState select(TableState table, Selection selection) {
    return project(table, withGroups(table, Expressions.byName(table.choose(selection))));
  }

  public static TableState select(TableState table, List<Expression> arguments) {
    Binder binder = new Binder(table);
    Map<String, Expression> columns = new LinkedHashMap<>();
    for (Expression argument : arguments) {
      for (Map.Entry<String, Expression> result : binder.bindNamed(argument).entrySet()) {
        if (columns.put(result.getKey(), result.getValue()) != null) {
          throw Results.clash(result.getKey());
        }
      }
    }
    TableState selected = project(table, withGroups(table, Generators.asArrays(columns)));
    return Generators.explode(selected, columns);
  }

  private static Map<String, Expression> withGroups(
      TableState table, Map<String, Expression> columns) {
    Map<String, Expression> all =
        Expressions.byName(
            table.groups().stream().filter(key -> !columns.containsKey(key)).toList());
    all.putAll(columns);
    return all;
  }

  /** Only these columns. The groups must be among them. */
  static TableState project(TableState table, Map<String, Expression> columns) {
    Step step = new Step.Select(table.relation(), table.groups(), columns);
    return table.then(step, columns.keySet(), table.groups());
  }

  static TableState keep(TableState table, Collection<String> names) {
    return project(table, Expressions.byName(names));
  }

  public static TableState drop(TableState table, Selection selection) {
    Set<String> dropped = new HashSet<>(table.choose(selection));
    dropped.forEach(name -> requireNoGroup(table, name));
    return keep(table, table.columns().stream().filter(name -> !dropped.contains(name)).toList());
  }

  private static void requireNoGroup(TableState table, String name) {
    if (table.groups().contains(name)) {
      throw new IllegalArgumentException(
          "the table is grouped by `" + name + "`. Call ungroup() first.");
    }
  }

  public static TableState rename(TableState table, UnaryOperator<String> newName) {
    List<String> old = table.names();
    ColumnNames names = ColumnNames.of(old.stream().map(newName).toList());
    List<String> groups = table.groups().stream().map(key -> names.get(old.indexOf(key))).toList();
    if (table.hasClashingNames()) {
      // Only their positions tell such columns apart.
      return table.then(new Step.External(new Plan.Rename(table.output(), names)), names, groups);
    }
    Map<String, Expression> columns = new LinkedHashMap<>();
    for (int i = 0; i < old.size(); i++) {
      columns.put(names.get(i), column(old.get(i)));
    }
    return table.then(new Step.Select(table.relation(), List.of(), columns), names, groups);
  }

  /** Moves columns next to an anchor or, with none, to the front. */
  public static TableState relocate(
      TableState table, Selection selection, @Nullable String anchor, boolean after) {
    List<String> moved = table.choose(selection);
    List<String> names = new ArrayList<>(table.columns());
    int end = anchor == null ? 0 : names.indexOf(table.require(anchor)) + (after ? 1 : 0);
    Set<String> before = new HashSet<>(names.subList(0, end));
    names.removeAll(new HashSet<>(moved));
    names.addAll((int) names.stream().filter(before::contains).count(), moved);
    return keep(table, names);
  }

  public static TableState mutate(TableState table, List<Expression> arguments) {
    return mutate(table, arguments, new ArrayList<>());
  }

  /** The names of the results are added to {@code made}. */
  private static TableState mutate(
      TableState start, List<Expression> arguments, List<String> made) {
    Binder binder = new Binder(start);
    Results results = new Results();
    List<Map<String, Expression>> batches = new ArrayList<>();
    TableState input = start;
    ColumnNames names = start.columns();
    for (Expression argument : arguments) {
      if (argument.contains(Binder::needsTable)) {
        binder.see(mutated(input, batches, names));
      }
      Map<String, Expression> batch = binder.bindNamed(argument);
      results.add(batch);
      for (Map.Entry<String, Expression> result : batch.entrySet()) {
        String name = result.getKey();
        if (!names.contains(name)) {
          names = names.plus(name);
        } else if (!binder.isNamed(argument) && !result.getValue().equals(column(name))) {
          throw Results.clash(name);
        }
        made.add(name);
      }
      binder.see(names);
      batches.add(Generators.asArrays(batch));
      if (Generators.isIn(batch)) {
        input = Generators.explode(mutated(input, batches, names), batch);
        batches.clear();
      }
    }
    return mutated(input, batches, names);
  }

  private static TableState mutated(
      TableState input, List<Map<String, Expression>> batches, ColumnNames names) {
    return batches.isEmpty()
        ? input
        : input.then(
            new Step.Mutate(input.relation(), input.groups(), List.copyOf(batches)),
            names,
            input.groups());
  }

  /** Adds or replaces columns whose expressions are bound already. */
  static TableState add(TableState table, Map<String, Expression> batch) {
    ColumnNames names = table.columns();
    for (String name : batch.keySet()) {
      names = names.contains(name) ? names : names.plus(name);
    }
    return mutated(table, List.of(batch), names);
  }

  /** As in dplyr, the keys are computed over the whole table, and become columns. */
  public static TableState groupBy(TableState table, List<Expression> keys) {
    List<String> names = new ArrayList<>();
    return mutate(table.grouped(List.of()), keys, names).grouped(names);
  }

  public static TableState replaceNulls(TableState table, Selection selection, Object value) {
    Map<String, Expression> filled = new LinkedHashMap<>();
    for (String name : table.choose(selection)) {
      // The value takes the column's type, so that Spark does not change the column's to suit it.
      DataType type = table.typeOf(name);
      Expression replacement =
          type == Simple.NULL
              ? literal(value)
              : new Expression.Literal(
                  Frames.unwrap(Frame.of(Column.of(name, type, List.of(value)))).child(0));
      filled.put(name, call("coalesce", nanAsNull(name, type), replacement));
    }
    return add(table, filled);
  }

  private static Expression nanAsNull(String name, DataType type) {
    return hasNaN(type) ? call("nanvl", column(name), literal(null)) : column(name);
  }

  static boolean hasNaN(DataType type) {
    return type == Simple.DOUBLE || type == Simple.FLOAT;
  }

  /** Puts a struct's fields in its place. */
  public static TableState unnest(TableState table, String name) {
    Schema fields = structOf(name, table.typeOf(name));
    requireNoGroup(table, name);
    List<String> names = new ArrayList<>(table.columns());
    int place = names.indexOf(name);
    names.remove(place);
    names.addAll(place, fields.names());
    Map<String, Expression> columns = Expressions.byName(ColumnNames.of(names));
    fields.names().forEach(field -> columns.put(field, Expressions.field(column(name), field)));
    return project(table, columns);
  }

  static Schema structOf(String name, DataType type) {
    if (type instanceof DataType.Struct struct) {
      return struct.schema();
    }
    boolean hasElements = type instanceof DataType.ArrayOf || type instanceof DataType.MapOf;
    throw new IllegalArgumentException(
        "`"
            + name
            + "` is of type "
            + type
            + ", but only a struct has fields."
            + (hasElements ? " For a row for each element, use explode." : ""));
  }
}
