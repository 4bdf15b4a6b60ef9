package dev.kindling.it.oracle;

import dev.kindling.Window;
import dev.kindling.it.oracle.Formula.Sorted;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Makes random expressions on the columns of a table, which must have a number among them. */
final class RandomFormulas {
  private static final List<Scope.Bounds> FRAMES =
      List.of(
          new Scope.Bounds(-1, 0),
          new Scope.Bounds(-1, 1),
          new Scope.Bounds(1, 2),
          new Scope.Bounds(Window.START, 0),
          new Scope.Bounds(0, Window.END));

  private final Random random;
  private final Model table;

  RandomFormulas(Random random, Model table) {
    this.random = random;
    this.table = table;
  }

  <T> T one(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String one(String... choices) {
    return one(List.of(choices));
  }

  List<String> numbers() {
    return table.names().stream()
        .filter(name -> !table.types().get(name).equals("string"))
        .toList();
  }

  private Formula column(List<String> among) {
    String name = one(among);
    return Formula.column(name, table.types().get(name));
  }

  /** Of any type, and now and then as SQL text. */
  Formula any(int depth) {
    Formula formula =
        switch (depth == 0 ? 0 : random.nextInt(8)) {
          case 0 -> column(table.names());
          case 1 -> maybeOver(number(depth - 1).aggregate("collect_list"));
          case 2 -> maybeOver(column(table.names()).aggregate(one("first", "last", "min", "mode")));
          default -> number(depth);
        };
    return random.nextInt(4) == 0 ? formula.asText() : formula;
  }

  Formula number(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(8)) {
      case 0 -> column(numbers());
      case 1, 2 -> number(depth - 1).plus(number(depth - 1), random.nextBoolean() ? 1 : -1);
      default -> maybeOver(spanning(depth));
    };
  }

  private Formula spanning(int depth) {
    Formula inner = number(depth - 1);
    return switch (random.nextInt(8)) {
      case 0 -> inner.shifted(one(List.of(-2, -1, 1)));
      case 1 -> inner.cumulative(one("sum", "max"));
      case 2 -> Formula.rowNumber();
      case 3, 4 -> Formula.rank(one("row_number", "rank", "dense_rank", "ntile"), keys(depth - 1));
      default -> inner.aggregate(aggregateFor(inner));
    };
  }

  String aggregateFor(Formula number) {
    // Spark's percentile and mode count values by their boxes, where no two NaNs need be equal.
    return number.type().equals("long")
        ? one("sum", "max", "count", "countDistinct", "first", "last", "median", "mode")
        : one("sum", "min", "max", "count", "countDistinct", "first", "last");
  }

  private Formula maybeOver(Formula formula) {
    if (random.nextInt(3) > 0) {
      return formula;
    }
    return formula.over(
        random.nextBoolean() ? List.of(one(table.names())) : List.of(),
        random.nextBoolean() ? keys(0) : List.of(),
        random.nextBoolean() ? one(FRAMES) : null);
  }

  List<Sorted> keys(int depth) {
    return Stream.generate(() -> new Sorted(any(depth), random.nextBoolean()))
        .limit(1 + random.nextInt(4) / 3)
        .toList();
  }

  Formula condition() {
    Formula left = number(1);
    Formula right = number(1);
    while (!right.type().equals(left.type())) {
      right = number(1);
    }
    Formula condition = left.atMost(right);
    return random.nextInt(4) == 0 ? condition.asText() : condition;
  }
}
