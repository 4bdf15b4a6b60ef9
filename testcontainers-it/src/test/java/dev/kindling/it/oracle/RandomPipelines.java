package dev.kindling.it.oracle;

import static dev.kindling.Functions.call;
import static dev.kindling.Functions.col;
import static dev.kindling.Functions.columns;
import static dev.kindling.Functions.expr;
import static dev.kindling.Functions.rand;
import static dev.kindling.Functions.rowNumber;

import dev.kindling.Expr;
import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import dev.kindling.frame.FrameBuilder;
import dev.kindling.it.oracle.Formula.Sorted;
import dev.kindling.it.oracle.Model.Order;
import dev.kindling.udf.FrameFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Makes a seeded random pipeline on a few rows that are full of ties, nulls, NaNs and duplicates.
 * The interpreter cannot know a random value, so it reads each once, from a query of its own, and
 * every later query must then agree.
 */
public final class RandomPipelines {
  private static final int MAX_ROWS = 40;
  private static final Map<String, List<Object>> DOMAINS =
      Map.of(
          "g", Arrays.asList("a", "a", "b", "b", "c", null),
          "k", Arrays.asList(1L, 1L, 2L, 3L, null),
          "x", Arrays.asList(-1.0, 0.5, 0.5, 2.0, Double.NaN, null),
          "y", Arrays.asList(0L, 5L, 7L, 7L, 20L, null));

  private final Spark spark;
  private final Random random;
  private int names;

  private RandomPipelines(Spark spark, long seed) {
    this.spark = spark;
    // Neighbouring seeds give Random the same first values.
    this.random = new Random(seed * 0x9E3779B97F4A7C15L);
  }

  public static Pipeline of(Spark spark, long seed) {
    RandomPipelines maker = new RandomPipelines(spark, seed);
    Pipeline pipeline = maker.source();
    for (int verbs = 2 + maker.random.nextInt(4); verbs > 0; verbs--) {
      Pipeline next = maker.verb(pipeline);
      boolean usable = next.model().size() <= MAX_ROWS && !maker.formulas(next).numbers().isEmpty();
      pipeline = usable ? next : pipeline;
    }
    return pipeline;
  }

  private RandomFormulas formulas(Pipeline pipeline) {
    return new RandomFormulas(random, pipeline.model());
  }

  private String newName() {
    return "c" + names++;
  }

  private Pipeline source() {
    Map<String, String> types = new LinkedHashMap<>();
    List.of("g string", "k long", "x double", "y long")
        .forEach(column -> types.put(column.substring(0, 1), column.substring(2)));
    FrameBuilder frame = Frame.builder("g string, k long, x double, y long");
    List<Model.Row> rows = new ArrayList<>();
    for (int count = 5 + random.nextInt(8); rows.size() < count; ) {
      Map<String, Object> values = new LinkedHashMap<>();
      for (String name : types.keySet()) {
        values.put(name, DOMAINS.get(name).get(random.nextInt(DOMAINS.get(name).size())));
      }
      boolean duplicate = !rows.isEmpty() && random.nextInt(5) == 0;
      Map<String, Object> row = duplicate ? rows.get(random.nextInt(rows.size())).values() : values;
      rows.add(new Model.Row(rows.size(), row));
      frame.add(row.values().toArray());
    }
    Model model = new Model(types, rows, List.of(), Order.LATENT, true);
    List<String> picked = types.keySet().stream().map(name -> byId(model, name)).toList();
    String data = model.values().toString();
    return switch (random.nextInt(5)) {
      case 0, 1 ->
          new Pipeline(
              spark.copyTo(frame.build()),
              new Model(types, rows, List.of(), Order.UPLOADED, true),
              "copyTo " + data,
              null);
      case 2 -> {
        Table range =
            spark
                .range(rows.size())
                .mutate(picked.stream().map(text -> expr(text)).toArray(Expr[]::new));
        yield new Pipeline(range.drop("id"), model, "range " + data, null);
      }
      case 3 -> {
        Table scan =
            spark.sql(
                "select "
                    + String.join(", ", picked)
                    + " from range(0, "
                    + rows.size()
                    + ", 1, 3)");
        yield new Pipeline(
            scan, new Model(types, rows, List.of(), Order.NONE, true), "sql " + data, null);
      }
      default ->
          new Pipeline(
              spark.copyTo(frame.build()).repartition(3),
              model.unordered(),
              "shuffled " + data,
              null);
    };
  }

  /** SQL that gives a column's values for the ids of a range. */
  private static String byId(Model model, String name) {
    String values =
        model.column(name).stream()
            .map(value -> value == null ? "null" : "'" + value + "'")
            .collect(Collectors.joining(", "));
    return "cast(array("
        + values
        + ")[cast(id as int)] as "
        + model.types().get(name)
        + ") as "
        + name;
  }

  private Pipeline verb(Pipeline p) {
    RandomFormulas make = formulas(p);
    Table table = p.table();
    Model model = p.model();
    String name = make.one(model.names());
    int count = 1 + random.nextInt(model.groups().isEmpty() ? 7 : 3);
    return switch (random.nextInt(26)) {
      case 0, 1, 2, 3 -> mutate(p);
      case 4 -> {
        Formula condition = make.condition();
        yield p.then(
            "filter " + condition, table.filter(condition.expr()), model.filter(condition));
      }
      case 5, 6, 7 -> {
        List<Sorted> keys = make.keys(random.nextInt(4) / 3);
        Expr[] exprs = Sorted.exprs(keys);
        Table sorted = table.arrange(exprs[0], Arrays.copyOfRange(exprs, 1, exprs.length));
        yield p.then("arrange " + keys, sorted, model.arrange(keys));
      }
      case 8, 9 -> {
        List<String> keys = some(model.names(), random.nextInt(3));
        yield p.then("groupBy " + keys, table.groupBy(array(keys)), model.grouped(keys));
      }
      case 10 -> p.then("head " + count, table.head(count), model.head(count));
      case 11 -> slice(p, count);
      case 12 -> {
        List<String> keys = random.nextBoolean() ? List.of(name) : model.names();
        Table distinct = keys.size() == 1 ? table.distinctBy(name) : table.distinct();
        yield p.then("distinctBy " + keys, distinct, model.distinctBy(keys));
      }
      case 13 -> select(p, some(model.names(), 1 + random.nextInt(3)));
      case 14, 15 -> summarise(p);
      case 16 -> lengthen(p, name);
      case 17, 18 -> join(p);
      case 19 -> combine(p);
      case 20 -> missing(p, name);
      case 21 -> randomColumn(p);
      case 22, 23 -> applyColumns(p, name);
      default -> sample(p);
    };
  }

  private List<String> some(List<String> all, int count) {
    List<String> shuffled = new ArrayList<>(all);
    Collections.shuffle(shuffled, random);
    return List.copyOf(shuffled.subList(0, Math.min(count, all.size())));
  }

  private static String[] array(List<String> names) {
    return names.toArray(String[]::new);
  }

  private Pipeline select(Pipeline p, List<String> chosen) {
    List<String> all =
        Stream.concat(
                p.model().groups().stream().filter(key -> !chosen.contains(key)), chosen.stream())
            .toList();
    return p.then("select " + chosen, p.table().select(array(chosen)), p.model().select(all));
  }

  /** The second result may read the first, which may replace a column, even a key. */
  private Pipeline mutate(Pipeline p) {
    RandomFormulas make = formulas(p);
    Map<String, Formula> results = new LinkedHashMap<>();
    Formula first = make.any(2);
    List<String> alike =
        p.model().names().stream()
            .filter(name -> p.model().types().get(name).equals(first.type()))
            .toList();
    results.put(!alike.isEmpty() && random.nextBoolean() ? make.one(alike) : newName(), first);
    if (random.nextBoolean()) {
      results.put(newName(), make.any(1));
    }
    Expr[] named =
        results.entrySet().stream()
            .map(r -> r.getValue().expr().as(r.getKey()))
            .toArray(Expr[]::new);
    return p.then("mutate " + results, p.table().mutate(named), p.model().mutate(results));
  }

  /**
   * Within groups the function numbers its rows, which shows the order that it was given. How rows
   * are cut into partitions is not promised, so without groups it copies a column.
   */
  private Pipeline applyColumns(Pipeline p, String read) {
    Model model = p.model();
    boolean grouped = !model.groups().isEmpty();
    String type = grouped ? "long" : model.types().get(read);
    List<String> replaceable = new ArrayList<>(model.names());
    replaceable.removeAll(model.groups());
    String name =
        replaceable.isEmpty() || random.nextBoolean() ? newName() : formulas(p).one(replaceable);
    FrameFunction function =
        grouped
            ? f -> f.with(Column.ofLongs(name, LongStream.range(0, f.rowCount()).toArray()))
            : f -> Frame.of(f.column(read).as(name));
    return p.then(
        "applyColumns " + name + (grouped ? " = place in group" : " = " + read),
        p.table().applyColumns(name + " " + type, function),
        grouped ? model.withPlaceInGroup(name) : model.withColumn(name, type, model.column(read)));
  }

  private Pipeline slice(Pipeline p, int count) {
    Table table = p.table();
    Model model = p.model();
    Sorted key = formulas(p).keys(random.nextInt(2)).get(0);
    return switch (random.nextInt(4)) {
      case 0 ->
          p.then(
              "sliceHead " + count,
              table.sliceHead(count),
              model.groups().isEmpty() ? model.head(count) : model.slice(count, false));
      case 1 -> p.then("sliceTail " + count, table.sliceTail(count), model.slice(count, true));
      default ->
          p.then(
              "sliceMin " + key + ", " + count,
              key.descending()
                  ? table.sliceMax(key.value().expr(), count)
                  : table.sliceMin(key.value().expr(), count),
              model.sliceBy(key, count));
    };
  }

  private Pipeline summarise(Pipeline p) {
    RandomFormulas make = formulas(p);
    Map<String, Map.Entry<String, Formula>> results = new LinkedHashMap<>();
    List<Expr> named = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      Formula argument = make.number(random.nextInt(2));
      String function =
          i > 0 && random.nextBoolean() ? "collect_list" : make.aggregateFor(argument);
      Formula result = argument.aggregate(function);
      String name = newName();
      results.put(name, Map.entry(function, argument));
      named.add((random.nextInt(3) == 0 ? result.asText() : result).expr().as(name));
    }
    return p.then(
        "summarise " + results,
        p.table().summarise(named.toArray(Expr[]::new)),
        p.model().summarise(results));
  }

  private Pipeline lengthen(Pipeline p, String like) {
    Model model = p.model();
    List<String> from =
        model.names().stream()
            .filter(
                name ->
                    model.types().get(name).equals(model.types().get(like))
                        && !model.groups().contains(name))
            .limit(2)
            .toList();
    if (from.isEmpty()) {
      return p;
    }
    String label = newName();
    String value = newName();
    // Equal rows that have no order are not promised to keep their new rows together.
    Pipeline start = model.order() == Order.NONE && !model.undisturbed() ? arranged(p, like) : p;
    Model longer = start.model().lengthened(from, label, value);
    List<String> kept = new ArrayList<>(longer.names());
    if (random.nextBoolean()) {
      kept.removeAll(from);
      return start.then(
          "pivotLonger " + from,
          start.table().pivotLonger(columns(array(from)), label, value),
          longer.select(kept));
    }
    kept.remove(label);
    Expr elements = call("array", from.stream().map(name -> col(name)).toArray());
    return start.then(
        "explode " + from,
        start.table().mutate(value, elements).explode(value),
        longer.select(kept));
  }

  private static Pipeline arranged(Pipeline p, String name) {
    Sorted key = new Sorted(Formula.column(name, p.model().types().get(name)), false);
    return p.then("arrange " + name, p.table().arrange(name), p.model().arrange(List.of(key)));
  }

  /** The other side is this very table, or a few verbs on an earlier state of it. */
  private Pipeline join(Pipeline p) {
    Pipeline other = p.before() != null && random.nextBoolean() ? p.before() : p;
    other = random.nextBoolean() ? verb(other) : other;
    Model right = other.model().grouped(List.of());
    List<String> shared = new ArrayList<>(p.model().names());
    shared.removeIf(name -> !p.model().types().get(name).equals(right.types().get(name)));
    if (shared.isEmpty()) {
      return p;
    }
    RandomFormulas make = formulas(p);
    String key = make.one(shared);
    String brought = make.one(right.names());
    String name = newName();
    Table side = other.table().ungroup().select(col(key), col(brought).as(name));
    side = random.nextInt(4) == 0 ? side.broadcast() : side;
    Model sideModel =
        right
            .withColumn(name, right.types().get(brought), right.column(brought))
            .select(List.of(key, name));
    String kind = make.one(List.of("inner", "left", "right", "full", "semi", "anti"));
    Table joined =
        switch (kind) {
          case "inner" -> p.table().innerJoin(side, key);
          case "left" -> p.table().leftJoin(side, key);
          case "right" -> p.table().rightJoin(side, key);
          case "full" -> p.table().fullJoin(side, key);
          case "semi" -> p.table().semiJoin(side, key);
          default -> p.table().antiJoin(side, key);
        };
    return p.then(
        kind + "Join by " + key + " for " + brought + " of {" + other + "}",
        joined,
        p.model().join(kind, sideModel, key));
  }

  private Pipeline combine(Pipeline p) {
    Formula condition = formulas(p).condition();
    Table other = p.table().filter(condition.expr());
    Model otherModel = p.model().filter(condition);
    String kind = formulas(p).one(List.of("unionAll", "unionAll", "union", "intersect", "setdiff"));
    Table combined =
        switch (kind) {
          case "unionAll" -> p.table().unionAll(other);
          case "union" -> p.table().union(other);
          case "intersect" -> p.table().intersect(other);
          default -> p.table().setdiff(other);
        };
    Model model = p.model().combine(kind, otherModel);
    // Where a union forgets an order its rows lie in some other, which the interpreter cannot know.
    boolean unknown = kind.equals("unionAll") && p.model().order() == Order.ARRANGED;
    return p.then(kind + " with " + condition, unknown ? combined.repartition(2) : combined, model);
  }

  private Pipeline missing(Pipeline p, String name) {
    if (random.nextBoolean()) {
      return p.then("dropNulls " + name, p.table().dropNulls(name), p.model().dropNulls(name));
    }
    Object value =
        Map.of("string", "z", "long", 9L, "double", 9.5).get(p.model().types().get(name));
    return p.then(
        "replaceNulls " + name,
        p.table().replaceNulls(name, value),
        p.model().replaceNulls(name, value));
  }

  /** The values of the last column for the rows in their order, once the others are checked. */
  private static List<Object> observe(Pipeline p, Table withValues, String name, String type) {
    Frame seen = withValues.ungroup().mutate("place", rowNumber()).drop("place").collect();
    List<Object> values = seen.column(name).values();
    if (values.size() != p.model().size()) {
      p.check();
    }
    Model numbered =
        p.model()
            .settled()
            .withColumn(name, type, values)
            .sortedBy(Comparator.comparingInt(unused -> 0));
    Pipeline observed = p.then("mutate " + name + " = random", withValues, numbered);
    try {
      observed.compare(seen);
    } catch (AssertionError e) {
      p.check();
      throw new AssertionError(observed + "\n" + e, e);
    }
    return values;
  }

  private Pipeline randomColumn(Pipeline p) {
    String name = newName();
    Expr value =
        formulas(p)
            .one(
                List.of(
                    rand(random.nextInt(3)).times(4).cast("long"),
                    call("rand").times(1000).cast("long"),
                    expr("cast(rand() * 9 as long)"),
                    call("uuid")));
    Table table = p.table().mutate(name, value);
    String type = value.toString().equals("uuid()") ? "string" : "long";
    Model model = p.model().settled().withColumn(name, type, observe(p, table, name, type));
    return p.then("mutate " + name + " = " + value, table, model);
  }

  private Pipeline sample(Pipeline p) {
    long seed = random.nextInt(3);
    List<Object> draws = observe(p, p.table().mutate("draw", rand(seed)), "draw", "double");
    Model model = p.model().settled();
    Comparator<Integer> byDraw = Comparator.comparing(draws::get, Values.ORDER);
    return switch (random.nextInt(3)) {
      case 0 ->
          p.then(
              "sample " + seed,
              p.table().sample(0.7, seed),
              model.keep(row -> (Double) draws.get(row) < 0.7));
      case 1 ->
          p.then(
              "split " + seed,
              p.table().split(seed, 1, 3).get(1),
              model.keep(row -> (Double) draws.get(row) >= 0.25));
      default ->
          p.then(
              "sampleRows " + seed,
              p.table().sampleRows(3, seed),
              model.sortedBy(byDraw).slice(3, false));
    };
  }
}
