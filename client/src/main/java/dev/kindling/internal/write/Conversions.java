package dev.kindling.internal.write;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.wire.NestedValues;
import dev.kindling.internal.wire.SqlFragments;
import java.util.List;
import java.util.Map;

/**
 * Converts values to a target's types by the rule of {@code apply}: a number becomes any kind of
 * number that holds it exactly, and nothing else changes its type.
 */
final class Conversions {
  private static final List<DataType> INTEGERS =
      List.of(Simple.BYTE, Simple.SHORT, Simple.INT, Simple.LONG);
  private static final Map<DataType, Integer> DIGITS =
      Map.of(Simple.BYTE, 3, Simple.SHORT, 5, Simple.INT, 10, Simple.LONG, 19);

  private Conversions() {}

  /** SQL that gives the converted value, or fails and names it. */
  static String convert(String value, DataType from, DataType to, String column) {
    return NestedValues.rewrite(value, from, to, column, Conversions::simple);
  }

  /** Whether every value of one type is a value of the other. */
  static boolean alwaysFits(DataType from, DataType to) {
    try {
      return !Refusals.areIn(convert("x", from, to, ""));
    } catch (IllegalArgumentException otherFields) {
      return false;
    }
  }

  private static String simple(String value, DataType from, DataType to, String column) {
    if (from.equals(to)) {
      return value;
    }
    if (widens(from, to)) {
      return SqlFragments.cast(value, to);
    }
    String quote = from == Simple.STRING ? "\"" : "";
    String refusal =
        Refusals.raise(
            "column `%s` is %s in the target, which cannot hold the %s %s"
                .formatted(column, to, from, quote),
            value,
            quote
                + ".\n  Cast the column first if the change is meant, or change the target's type.");
    if (!from.isNumeric() || !to.isNumeric()) {
      return Refusals.unless(value + " IS NOT NULL", refusal, SqlFragments.cast("NULL", to));
    }
    String converted = SqlFragments.tryCast(value, to);
    String changed = "NOT (%s <=> %s)".formatted(SqlFragments.tryCast(converted, from), value);
    // Spark casts 2^63 to the largest long, and that back to 2^63.
    if (from == Simple.LONG && isFloating(to)) {
      changed += " OR " + converted + " >= 9223372036854775807D";
    } else if (isFloating(from) && to.isIntegral()) {
      changed +=
          " OR %s >= %s"
              .formatted(value, to == Simple.INT ? "2147483648D" : "9223372036854775807D");
    }
    return Refusals.unless(changed, refusal, converted);
  }

  private static boolean isFloating(DataType type) {
    return type == Simple.FLOAT || type == Simple.DOUBLE;
  }

  private static boolean widens(DataType from, DataType to) {
    if (to instanceof DataType.Decimal wide) {
      int whole = wide.precision() - wide.scale();
      return from instanceof DataType.Decimal narrow
          ? narrow.scale() <= wide.scale() && narrow.precision() - narrow.scale() <= whole
          : DIGITS.getOrDefault(from, Integer.MAX_VALUE) <= whole;
    }
    if (!from.isIntegral()) {
      return from == Simple.FLOAT && to == Simple.DOUBLE;
    }
    int rank = INTEGERS.indexOf(from);
    return rank < INTEGERS.indexOf(to)
        || (to == Simple.DOUBLE && rank <= INTEGERS.indexOf(Simple.INT))
        || (to == Simple.FLOAT && rank <= INTEGERS.indexOf(Simple.SHORT));
  }
}
