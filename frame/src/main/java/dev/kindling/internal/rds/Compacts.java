package dev.kindling.internal.rds;

import static dev.kindling.internal.rds.RdsInput.damaged;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.internal.rds.RValue.Kind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Expands the compact vectors (ALTREP) of base R, which version 3 of the format may hold. */
final class Compacts {
  private Compacts() {}

  static RValue expand(RValue info, RValue state, Map<String, RValue> attributes, RdsInput budget) {
    if (info.items().isEmpty() || info.items().get(0).kind() != Kind.SYMBOL) {
      throw damaged("a compact vector has no class");
    }
    String name = (String) info.items().get(0).data();
    if (name.equals("compact_intseq") || name.equals("compact_realseq")) {
      return sequence(state, name.equals("compact_intseq"), attributes, budget);
    }
    List<RValue> parts = state.items();
    if (name.startsWith("wrap_") && !parts.isEmpty()) {
      return new RValue(parts.get(0).kind(), parts.get(0).data(), attributes);
    }
    if (name.equals("deferred_string") && parts.size() == 2) {
      budget.charge(48L * parts.get(0).length());
      int penalty =
          parts.get(1).data() instanceof int[] scipen && scipen.length > 0 ? scipen[0] : 0;
      return new RValue(Kind.STRING, strings(parts.get(0), penalty), attributes);
    }
    return RValue.other("a vector of the ALTREP class " + name + ", which only its package reads");
  }

  private static RValue sequence(
      RValue state, boolean integers, Map<String, RValue> attributes, RdsInput budget) {
    if (!(state.data() instanceof double[] plan)
        || plan.length != 3
        || !(plan[0] >= 0 && plan[0] <= Integer.MAX_VALUE - 16)) {
      throw damaged("a sequence has no length, start and step");
    }
    int length = (int) plan[0];
    budget.charge((integers ? 4L : 8L) * length);
    if (integers) {
      int[] values = new int[length];
      Arrays.setAll(values, i -> (int) (plan[1] + i * plan[2]));
      return new RValue(Kind.INTEGER, values, attributes);
    }
    double[] values = new double[length];
    Arrays.setAll(values, i -> plan[1] + i * plan[2]);
    return new RValue(Kind.DOUBLE, values, attributes);
  }

  private static byte[][] strings(RValue numbers, int penalty) {
    byte[][] strings = new byte[numbers.length()][];
    for (int i = 0; i < strings.length; i++) {
      if (numbers.data() instanceof int[] integers) {
        if (integers[i] != Format.NA_INTEGER) {
          strings[i] = Integer.toString(integers[i]).getBytes(UTF_8);
        }
      } else if (!(numbers.data() instanceof double[] doubles)) {
        throw damaged("deferred text is not made of numbers");
      } else if (!Format.isNa(doubles[i])) {
        strings[i] = text(doubles[i], penalty).getBytes(UTF_8);
      }
    }
    return strings;
  }

  /** As {@code as.character} does: 15 digits, in the shorter of the two notations. */
  private static String text(double value, int penalty) {
    if (!Double.isFinite(value)) {
      return Double.toString(value).replace("Infinity", "Inf");
    }
    BigDecimal rounded = new BigDecimal(value).round(new MathContext(15)).stripTrailingZeros();
    String fixed = rounded.toPlainString();
    String scientific = String.format(Locale.ROOT, "%." + (rounded.precision() - 1) + "e", rounded);
    return fixed.length() <= (long) scientific.length() + penalty ? fixed : scientific;
  }
}
