package dev.kindling.it.oracle;

import dev.kindling.it.oracle.Formula.Sorted;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * An interpreter of the verbs on a list of rows. It is written from docs/tables.md, and shares no
 * code with the client. Immutable.
 *
 * @param types the columns, with their types
 * @param rows the rows in their order. Those of equal place have no order until a verb needs one
 * @param undisturbed whether the rows still lie in their order, so that they come in it unsorted
 */
record Model(
    Map<String, String> types,
    List<Row> rows,
    List<String> groups,
    Order order,
    boolean undisturbed) {

  record Row(int place, Map<String, Object> values) {
    Row with(String name, Object value) {
      Map<String, Object> changed = new LinkedHashMap<>(values);
      changed.put(name, value);
      return new Row(place, changed);
    }
  }

  enum Order {
    /** That of a scan, which a join ends. */
    NONE,

    /** That of a range. */
    LATENT,

    /** That of a frame, in which results also come. */
    UPLOADED,
    ARRANGED
  }

  int size() {
    return rows.size();
  }

  List<String> names() {
    return List.copyOf(types.keySet());
  }

  List<Object> column(String name) {
    return rows.stream().map(row -> row.values().get(name)).toList();
  }

  List<Object> key(int row, List<String> names) {
    return names.stream().map(rows.get(row).values()::get).toList();
  }

  List<List<Object>> values() {
    return IntStream.range(0, size()).mapToObj(row -> key(row, names())).toList();
  }

  boolean promisesOrder() {
    return order == Order.ARRANGED || order == Order.UPLOADED || undisturbed;
  }

  private Model with(List<Row> newRows) {
    return new Model(types, newRows, groups, order, undisturbed);
  }

  private Model with(Order newOrder, boolean stillUndisturbed) {
    return new Model(types, rows, groups, newOrder, undisturbed && stillUndisturbed);
  }

  Model grouped(List<String> keys) {
    return new Model(types, rows, keys, order, undisturbed);
  }

  /** These rows in this order, each with a place of its own. */
  private Model inOrder(List<Row> sorted) {
    return with(
        IntStream.range(0, sorted.size())
            .mapToObj(i -> new Row(i, sorted.get(i).values()))
            .toList());
  }

  /** Rows that have no order yet get that of their values. */
  Model settled() {
    Comparator<Row> byValues = Comparator.comparingInt(Row::place);
    for (String name : names()) {
      byValues = byValues.thenComparing(row -> row.values().get(name), Values.ORDER);
    }
    return inOrder(rows.stream().sorted(byValues).toList());
  }

  Model unordered() {
    return with(rows.stream().map(row -> new Row(0, row.values())).toList())
        .with(Order.NONE, false);
  }

  private Scope scope(List<String> partition) {
    return new Scope(this, partition, List.of(), null, new Scope.Needs());
  }

  /** The table with as much order as some formulas need. */
  private Model readyFor(List<Formula> formulas, List<String> partition) {
    Scope trial = scope(partition);
    formulas.forEach(formula -> formula.in(trial));
    Scope.Needs needs = trial.needs();
    return (needs.order ? settled() : this)
        .with(needs.shown ? Order.ARRANGED : order, !needs.otherRows);
  }

  Model withColumn(String name, String type, List<?> values) {
    Map<String, String> more = new LinkedHashMap<>(types);
    more.put(name, type);
    List<Row> changed =
        IntStream.range(0, size()).mapToObj(i -> rows.get(i).with(name, values.get(i))).toList();
    return new Model(more, changed, groups, order, undisturbed);
  }

  /** Numbers the rows of each group from 0. */
  Model withPlaceInGroup(String name) {
    Model table = settled().with(order, false);
    Map<List<Object>, Long> counts = new HashMap<>();
    List<Long> places = new ArrayList<>();
    for (int row = 0; row < size(); row++) {
      places.add(counts.merge(table.key(row, groups), 1L, Long::sum) - 1);
    }
    return table.withColumn(name, "long", places);
  }

  /** Each formula sees those before it, but all see the groups that there were at first. */
  Model mutate(Map<String, Formula> formulas) {
    Model table = readyFor(List.copyOf(formulas.values()), groups);
    List<Object> keys = table.scope(groups).each(row -> null);
    for (int row = 0; row < size(); row++) {
      keys.set(row, table.key(row, groups));
    }
    table = table.withColumn("#group", "", keys);
    for (Map.Entry<String, Formula> formula : formulas.entrySet()) {
      List<Object> values = formula.getValue().in(table.scope(List.of("#group")));
      table = table.withColumn(formula.getKey(), formula.getValue().type(), values);
    }
    return table.select(table.names().stream().filter(name -> !name.equals("#group")).toList());
  }

  Model select(List<String> names) {
    Map<String, String> kept = new LinkedHashMap<>();
    names.forEach(name -> kept.put(name, types.get(name)));
    return new Model(kept, rows, groups, order, undisturbed);
  }

  Model keep(IntPredicate test) {
    return with(IntStream.range(0, size()).filter(test).mapToObj(rows::get).toList());
  }

  Model filter(Formula condition) {
    Model table = readyFor(List.of(condition), groups);
    List<Object> passes = condition.in(table.scope(groups));
    return table.keep(row -> Boolean.TRUE.equals(passes.get(row)));
  }

  Model dropNulls(String name) {
    return keep(row -> Values.nanAsNull(column(name).get(row)) != null);
  }

  Model replaceNulls(String name, Object value) {
    List<Object> values =
        column(name).stream().map(v -> Values.nanAsNull(v) == null ? value : v).toList();
    return withColumn(name, types.get(name), values);
  }

  Model sortedBy(Comparator<Integer> comparison) {
    return inOrder(IntStream.range(0, size()).boxed().sorted(comparison).map(rows::get).toList())
        .with(Order.ARRANGED, false);
  }

  Model arrange(List<Sorted> keys) {
    Model table = settled();
    return table.sortedBy(Scope.by(Sorted.in(keys, table.scope(List.of()))));
  }

  Model head(int count) {
    return settled().keep(row -> row < count).with(undisturbed ? order : Order.ARRANGED, true);
  }

  Model slice(int count, boolean fromEnd) {
    Model table = settled();
    Scope scope = table.scope(groups);
    return table
        .keep(
            row -> {
              List<Integer> group = scope.around(row);
              return (fromEnd ? group.size() - 1 - group.indexOf(row) : group.indexOf(row)) < count;
            })
        .with(Order.ARRANGED, false);
  }

  /** Groups are in the order of their keys, where NaN is a value of its own before null. */
  private Comparator<Integer> byGroup() {
    Comparator<Integer> comparison = Comparator.comparingInt(unused -> 0);
    for (String name : groups) {
      comparison = comparison.thenComparing(column(name)::get, Values.ORDER);
    }
    return comparison;
  }

  Model sliceBy(Sorted by, int count) {
    Model table = settled();
    Scope scope = table.scope(groups);
    Scope.Key key = by.in(scope);
    List<Integer> kept =
        IntStream.range(0, size())
            .filter(
                row ->
                    scope.around(row).stream().filter(r -> key.compare(r, row) < 0).count() < count)
            .boxed()
            .sorted(table.byGroup().thenComparing(key::compare))
            .toList();
    return table.inOrder(kept.stream().map(table.rows::get).toList()).with(Order.ARRANGED, false);
  }

  Model distinctBy(List<String> names) {
    List<String> keys = new ArrayList<>(groups);
    keys.addAll(names);
    Model table = settled();
    Set<List<Object>> seen = new HashSet<>();
    Model first = table.keep(row -> seen.add(table.key(row, keys))).with(order, false);
    return order == Order.NONE && keys.containsAll(names()) ? first.unordered() : first;
  }

  /** Each result is an aggregate, with the name of its function, of a formula. */
  Model summarise(Map<String, Map.Entry<String, Formula>> results) {
    Model table = settled();
    Scope scope = table.scope(groups);
    Set<List<Object>> seen = new HashSet<>();
    List<List<Integer>> members =
        groups.isEmpty()
            ? List.of(IntStream.range(0, size()).boxed().toList())
            : IntStream.range(0, size())
                .filter(row -> seen.add(table.key(row, groups)))
                .boxed()
                .sorted(table.byGroup())
                .map(scope::around)
                .toList();
    List<Row> firsts =
        members.stream()
            .map(m -> m.isEmpty() ? new Row(0, Map.of()) : table.rows.get(m.get(0)))
            .toList();
    Model summary = table.inOrder(firsts).select(groups);
    for (var result : results.entrySet()) {
      String function = result.getValue().getKey();
      Formula argument = result.getValue().getValue();
      List<Object> values = argument.in(scope);
      summary =
          summary.withColumn(
              result.getKey(),
              argument.aggregate(function).type(),
              members.stream()
                  .map(m -> Values.aggregate(function, Scope.pick(values, m)))
                  .toList());
    }
    return new Model(
        summary.types,
        summary.rows,
        groups.subList(0, Math.max(0, groups.size() - 1)),
        groups.isEmpty() ? Order.LATENT : Order.ARRANGED,
        groups.isEmpty());
  }

  /** A row for each of some columns, which have one type, with its value in a new column. */
  Model lengthened(List<String> from, String namesTo, String valuesTo) {
    List<Row> longer = new ArrayList<>();
    for (Row row : settled().rows) {
      from.forEach(
          name -> longer.add(row.with(namesTo, name).with(valuesTo, row.values().get(name))));
    }
    Map<String, String> more = new LinkedHashMap<>(types);
    more.put(namesTo, "string");
    more.put(valuesTo, types.get(from.get(0)));
    return new Model(more, rows, groups, order, undisturbed).inOrder(longer);
  }

  /** The other table has no column but the key in common with this one. */
  Model join(String kind, Model other, String key) {
    Model left = settled();
    boolean rightHasOrder = other.order != Order.NONE || order == Order.ARRANGED;
    Model right = (other.order == Order.NONE ? other.unordered() : other).settled();
    List<Row> joined = new ArrayList<>();
    Set<Row> matched = new HashSet<>();
    for (Row row : left.rows) {
      Object value = row.values().get(key);
      List<Row> matches =
          right.rows.stream()
              .filter(r -> value != null && value.equals(r.values().get(key)))
              .toList();
      matched.addAll(matches);
      boolean alone =
          matches.isEmpty() ? Set.of("left", "full", "anti").contains(kind) : kind.equals("semi");
      if (alone) {
        joined.add(row);
      }
      for (Row match : kind.equals("semi") || kind.equals("anti") ? List.<Row>of() : matches) {
        Map<String, Object> both = new LinkedHashMap<>();
        left.names().forEach(name -> both.put(name, row.values().get(name)));
        right.names().forEach(name -> both.put(name, match.values().get(name)));
        joined.add(new Row(row.place(), both));
      }
    }
    if (kind.equals("right") || kind.equals("full")) {
      right.rows.stream()
          .filter(row -> !matched.contains(row))
          .forEach(row -> joined.add(new Row(size(), right.only(row))));
    }
    Map<String, String> all = new LinkedHashMap<>(types);
    if (!kind.equals("semi") && !kind.equals("anti")) {
      all.putAll(other.types);
    }
    Model result = new Model(all, joined, groups, order, false);
    if (order == Order.NONE) {
      return result.unordered();
    }
    return rightHasOrder ? result.inOrder(joined) : result;
  }

  private Map<String, Object> only(Row row) {
    Map<String, Object> values = new LinkedHashMap<>();
    names().forEach(name -> values.put(name, row.values().get(name)));
    return values;
  }

  /** For tables of the same columns. */
  Model combine(String kind, Model other) {
    List<Row> both = new ArrayList<>(rows);
    both.addAll(other.rows);
    Set<List<Object>> others = new HashSet<>(other.select(names()).values());
    Model all = grouped(List.of()).inOrder(both);
    Model combined =
        switch (kind) {
          case "unionAll" -> all;
          case "union" -> all.distinctBy(names());
          default ->
              keep(r -> others.contains(key(r, names())) == kind.equals("intersect"))
                  .distinctBy(names());
        };
    if (!kind.equals("unionAll") || !undisturbed || !other.undisturbed) {
      return combined.grouped(groups).unordered();
    }
    return combined.grouped(groups).with(order == other.order ? order : Order.NONE, true);
  }
}
