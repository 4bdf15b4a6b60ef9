package dev.kindling.internal.verbs;

import static dev.kindling.internal.plan.Expressions.call;
import static dev.kindling.internal.plan.Expressions.column;
import static dev.kindling.internal.plan.Expressions.literal;

import com.google.common.collect.ImmutableMap;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.lowering.HiddenColumns;
import dev.kindling.internal.plan.ColumnNames;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expression.SortKey;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.FunctionKind;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Selection;
import dev.kindling.internal.plan.Step;
import dev.kindling.internal.util.ValueText;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.vector.Vector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The verbs that change a table's shape: longer, wider and exploded. */
public final class Pivots {
  private static final int MAX_NEW_COLUMNS = 2000;
  private static final String KEY = HiddenColumns.temporary("key");
  private static final String ELEMENT = HiddenColumns.temporary("element");

  private Pivots() {}

  public static TableState longer(
      TableState table, Selection selection, String namesTo, String valuesTo) {
    List<String> melted = table.choose(selection);
    if (melted.isEmpty()) {
      throw new IllegalArgumentException("the selector matches no column.");
    }
    List<DataType> types =
        melted.stream().map(table::typeOf).filter(type -> type != Simple.NULL).distinct().toList();
    boolean fit =
        types.stream()
            .allMatch(a -> a.isNumeric() && types.stream().allMatch(b -> TypeChecks.match(a, b)));
    if (types.size() > 1 && !fit) {
      throw new IllegalArgumentException(
          "one column cannot hold the types " + types + ". Cast them to one type first.");
    }
    List<Expression> pairs = new ArrayList<>();
    for (String name : melted) {
      pairs.add(Expressions.struct(ImmutableMap.of("name", literal(name), "value", column(name))));
    }
    List<String> kept = table.columns().stream().filter(name -> !melted.contains(name)).toList();
    Map<String, Expression> columns =
        Expressions.byName(ColumnNames.of(kept).plus(namesTo).plus(valuesTo));
    columns.put(namesTo, Expressions.field(column(ELEMENT), "name"));
    columns.put(valuesTo, Expressions.field(column(ELEMENT), "value"));
    TableState exploded = generate(table, call("array", pairs), false, List.of(ELEMENT));
    return ColumnVerbs.project(exploded.grouped(groupsAmong(table, kept)), columns);
  }

  /** A row for each element of an array, or for each entry of a map as name_key and name_value. */
  public static TableState explode(TableState table, String name, boolean keepEmpty) {
    DataType type = table.typeOf(name);
    boolean isMap = type instanceof DataType.MapOf;
    if (!isMap && !(type instanceof DataType.ArrayOf)) {
      throw new IllegalArgumentException(
          "`"
              + name
              + "` is of type "
              + type
              + ", but only an array or a map has elements."
              + (type instanceof DataType.Struct ? " For a struct's fields, use unnest." : ""));
    }
    List<String> made = isMap ? List.of(name + "_key", name + "_value") : List.of(name);
    List<String> temporary = isMap ? List.of(KEY, ELEMENT) : List.of(ELEMENT);
    List<String> names = new ArrayList<>(table.columns());
    int place = names.indexOf(name);
    names.remove(place);
    List<String> groups = groupsAmong(table, names);
    names.addAll(place, made);
    Map<String, Expression> columns = Expressions.byName(ColumnNames.of(names));
    for (int i = 0; i < made.size(); i++) {
      columns.put(made.get(i), column(temporary.get(i)));
    }
    TableState exploded = generate(table, column(name), keepEmpty, temporary);
    return ColumnVerbs.project(exploded.grouped(groups), columns);
  }

  private static List<String> groupsAmong(TableState table, List<String> names) {
    return table.groups().stream().filter(names::contains).toList();
  }

  private static TableState generate(
      TableState table, Expression collection, boolean keepEmpty, List<String> made) {
    return table.then(
        new Step.Explode(table.relation(), collection, keepEmpty, made),
        Stream.concat(table.columns().stream(), made.stream()).toList(),
        List.of());
  }

  /** Without an aggregate, two values for one cell fail the query. */
  public static TableState wider(
      TableState table,
      String namesFrom,
      String valuesFrom,
      @Nullable UnaryOperator<Expression> aggregate) {
    Expression name = column(table.require(namesFrom));
    Expression value = column(table.require(valuesFrom));
    List<String> ids =
        table.columns().stream()
            .filter(other -> !other.equals(namesFrom) && !other.equals(valuesFrom))
            .toList();
    Expression cell = aggregate != null ? aggregate.apply(value) : onlyValue(value);
    TableState cells =
        Summaries.aggregate(
            table.grouped(Stream.concat(ids.stream(), Stream.of(namesFrom)).toList()),
            List.of(Expressions.named(cell, ELEMENT)),
            false);

    Vector found = differentValues(table, namesFrom);
    ColumnNames names = ColumnNames.of(ids);
    Map<String, Expression> columns = new LinkedHashMap<>();
    for (int i = 0; i < found.size(); i++) {
      String title = found.isNull(i) ? "NA" : ValueText.exact(found.get(i));
      Expression matches = call("<=>", name, new Expression.Literal(found.slice(i, i + 1)));
      names = names.plus(title);
      columns.put(
          title, call(FunctionKind.ONLY_VALUE, Expressions.onlyIf(matches, column(ELEMENT))));
    }
    Step step = new Step.Summarise(cells.relation(), ids, List.of(columns), false);
    return cells.then(step, names, groupsAmong(table, ids));
  }

  private static Expression onlyValue(Expression value) {
    Expression duplicate =
        call(
            "raise_error",
            literal(
                "pivotWider: several rows belong in one cell. Pass an aggregate, such as Functions::sum."));
    Expression several = call(">", Summaries.countRows(), literal(1));
    return call("if", several, duplicate, call(FunctionKind.ONLY_VALUE, value));
  }

  private static Vector differentValues(TableState table, String name) {
    Plan different = new Plan.Aggregate(table.unordered(), List.of(column(name)), List.of());
    Plan sorted = new Plan.Sort(different, List.of(SortKey.of(column(name))), true);
    Vector found =
        Frames.unwrap(table.backend().collect(new Plan.Limit(sorted, MAX_NEW_COLUMNS + 1)))
            .child(0);
    if (found.size() > MAX_NEW_COLUMNS) {
      throw new IllegalArgumentException(
          "`"
              + name
              + "` has more than "
              + MAX_NEW_COLUMNS
              + " different values, each of which would be a column.");
    }
    return found;
  }
}
