package dev.kindling.internal.lowering;

import static dev.kindling.internal.plan.Expressions.call;
import static dev.kindling.internal.plan.Expressions.cast;
import static dev.kindling.internal.plan.Expressions.literal;

import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expression.Lambda;
import dev.kindling.internal.plan.Expression.Variable;
import dev.kindling.internal.plan.Symbolic.Random;
import java.util.ArrayList;
import java.util.List;

/**
 * Spark's random functions, computed from a hash of the seed and the row's identity. Spark's own
 * draw from one sequence in each partition, so a row's value changes whenever the optimizer moves
 * it. These depend on nothing that a plan can change.
 */
final class RandomValues {
  private static final String LETTERS =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  private static final Variable ELEMENT = new Variable("_element");
  private static final Variable INDEX = new Variable("_index");

  private final Random random;
  private final List<Expression> identity;
  private final int generation;

  private RandomValues(Random random, List<Expression> identity, int generation) {
    this.random = random;
    this.identity = identity;
    this.generation = generation;
  }

  static Expression of(Random random, List<Expression> identity, int generation) {
    RandomValues values = new RandomValues(random, identity, generation);
    return switch (random.function()) {
      case "rand", "random" -> values.fraction(0);
      case "randn" -> values.normal();
      case "uniform" -> values.uniform();
      case "uuid" -> values.uuid();
      case "randstr" -> values.text();
      case "shuffle" -> values.shuffled();
      default -> throw new IllegalStateException(random.function());
    };
  }

  private Expression hash(Expression draw) {
    List<Expression> parts = new ArrayList<>();
    parts.addAll(List.of(cast(random.seed(), Simple.LONG), literal(generation), draw));
    for (Expression value : identity) {
      if (identity.size() > 1) {
        // The hash skips nulls, and would take (1, null) for (null, 1).
        parts.add(call("isnull", value));
      }
      parts.add(value);
    }
    return call("xxhash64", parts);
  }

  private Expression bits(int draw, int count) {
    return call("shiftrightunsigned", hash(literal(draw)), literal(Long.SIZE - count));
  }

  private Expression fraction(int draw) {
    return call("*", bits(draw, 53), literal(0x1p-53));
  }

  /** The Box-Muller transform. */
  private Expression normal() {
    Expression radius =
        call("sqrt", call("*", literal(-2.0), call("ln", call("-", literal(1.0), fraction(1)))));
    return call("*", radius, call("cos", call("*", literal(2 * Math.PI), fraction(2))));
  }

  private Expression uniform() {
    Expression low = random.arguments().get(0);
    Expression high = random.arguments().get(1);
    Expression width = call("-", cast(high, Simple.DOUBLE), cast(low, Simple.DOUBLE));
    Expression value = call("+", cast(low, Simple.DOUBLE), call("*", width, fraction(0)));
    if (low instanceof Expression.Literal from
        && high instanceof Expression.Literal to
        && from.value().type().isIntegral()
        && to.value().type().isIntegral()) {
      boolean wide = from.value().type() == Simple.LONG || to.value().type() == Simple.LONG;
      return cast(call("floor", value), wide ? Simple.LONG : Simple.INT);
    }
    return value;
  }

  /** A UUID of version 4. */
  private Expression uuid() {
    return call(
        "format_string",
        literal("%08x-%04x-4%03x-%04x-%012x"),
        bits(3, 32),
        bits(4, 16),
        bits(5, 12),
        call("+", bits(6, 14), literal(0x8000)),
        bits(7, 48));
  }

  private Expression text() {
    Expression place = call("pmod", hash(INDEX), literal(LETTERS.length()));
    Expression letter =
        call(
            "substring",
            literal(LETTERS),
            cast(call("+", place, literal(1)), Simple.INT),
            literal(1));
    Expression blanks = call("array_repeat", literal(0), random.arguments().get(0));
    return call("array_join", call("transform", blanks, indexed(letter)), literal(""));
  }

  private Expression shuffled() {
    Expression keyed = indexed(OrderedAggregates.keyed(hash(INDEX), ELEMENT));
    return OrderedAggregates.valuesByKey(call("transform", random.arguments().get(0), keyed));
  }

  private static Expression indexed(Expression body) {
    return new Lambda(List.of(ELEMENT.name(), INDEX.name()), body);
  }
}
