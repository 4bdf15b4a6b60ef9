package dev.kindling.internal.verbs;

import static dev.kindling.internal.plan.Expressions.call;
import static dev.kindling.internal.plan.Expressions.literal;

import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expression.SortKey;
import dev.kindling.internal.plan.Step;
import dev.kindling.internal.plan.Symbolic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The verbs that choose rows at random. Each looks at the value that {@code rand(seed)} gives. */
public final class Samples {
  private Samples() {}

  private static Expression draw(long seed) {
    return new Symbolic.Random("rand", literal(seed), List.of());
  }

  public static TableState sample(TableState table, double fraction, long seed) {
    if (!(fraction >= 0 && fraction <= 1)) {
      throw new IllegalArgumentException(
          "the fraction "
              + fraction
              + " is not between 0 and 1. For a number of rows, use sampleRows.");
    }
    return RowVerbs.where(table, call("<", draw(seed), literal(fraction)));
  }

  public static TableState sampleRows(TableState table, int rows, long seed) {
    Step shuffle = new Step.Arrange(table.relation(), List.of(SortKey.of(draw(seed))));
    return RowVerbs.sliceHead(table.then(shuffle), rows);
  }

  /** The parts' bounds cut the numbers from 0 to 1 with no gap, so each row is in exactly one. */
  public static List<TableState> split(TableState table, long seed, double[] weights) {
    double total = 0;
    for (double weight : weights) {
      total += weight >= 0 ? weight : Double.NaN;
    }
    if (!(total > 0 && Double.isFinite(total))) {
      throw new IllegalArgumentException(
          "the weights must be finite, none negative and some above 0, but are "
              + Arrays.toString(weights)
              + ". The seed comes first, as in split(42, 0.8, 0.2).");
    }
    List<TableState> parts = new ArrayList<>();
    double before = 0;
    for (double weight : weights) {
      Expression from = call(">=", draw(seed), literal(before / total));
      before += weight;
      Expression to = call("<", draw(seed), literal(before / total));
      parts.add(RowVerbs.where(table, call("and", from, to)));
    }
    return parts;
  }
}
