package dev.kindling.internal.verbs;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.ColumnNames;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Refuses two types where Spark would change values to match them. It would take '007' for 7, pair
 * a struct's fields by position, and round a decimal that has no room for its digits.
 */
final class TypeChecks {
  private static final int MAX_DIGITS = 38;

  /** One of two values that are matched: a column, or something computed from columns. */
  record Operand(String name, DataType type, boolean isColumn) {
    String castTo(DataType other) {
      return (isColumn ? "col(\"" + name + "\")" : name) + ".cast(\"" + other + "\")";
    }
  }

  private record Problem(String reason, boolean castHelps) {}

  private TypeChecks() {}

  static void requireMatch(Operand left, Operand right) {
    Problem problem = problem(left.type(), right.type());
    if (problem == null) {
      return;
    }
    String what =
        left.name().equals(right.name())
            ? "`%s` is %s on the left and %s on the right"
                .formatted(left.name(), left.type(), right.type())
            : "`%s` on the left is %s and `%s` on the right is %s"
                .formatted(left.name(), left.type(), right.name(), right.type());
    String fix =
        problem.castHelps()
            ? "Cast one side first: %s on the left, or %s on the right."
                .formatted(left.castTo(right.type()), right.castTo(left.type()))
            : "Build one side again with struct(...), giving it the other's fields in the same order.";
    throw new IllegalArgumentException(what + ", and " + problem.reason() + ".\n  " + fix);
  }

  /** Whether one column can hold the values of both types as they are. */
  static boolean match(DataType a, DataType b) {
    return problem(a, b) == null;
  }

  private static @Nullable Problem problem(DataType a, DataType b) {
    if (a instanceof DataType.ArrayOf x && b instanceof DataType.ArrayOf y) {
      return problem(x.element(), y.element());
    }
    if (a instanceof DataType.MapOf x && b instanceof DataType.MapOf y) {
      Problem ofKeys = problem(x.key(), y.key());
      return ofKeys != null ? ofKeys : problem(x.value(), y.value());
    }
    if (a instanceof DataType.Struct x && b instanceof DataType.Struct y) {
      return problem(x.schema(), y.schema());
    }
    if ((a == Simple.STRING) != (b == Simple.STRING) && a != Simple.NULL && b != Simple.NULL) {
      DataType other = a == Simple.STRING ? b : a;
      return new Problem(
          "text is not matched with " + (other.isNumeric() ? "numbers" : "other types"), true);
    }
    if (a instanceof DataType.Decimal x && b instanceof DataType.Decimal y) {
      int whole = Math.max(x.precision() - x.scale(), y.precision() - y.scale());
      if (whole + Math.max(x.scale(), y.scale()) > MAX_DIGITS) {
        return new Problem("no decimal holds the digits of both", true);
      }
    }
    return null;
  }

  private static @Nullable Problem problem(Schema a, Schema b) {
    if (!folded(a).equals(folded(b))) {
      return new Problem("Spark would pair their fields by position", false);
    }
    for (int i = 0; i < a.size(); i++) {
      Problem problem = problem(a.field(i).type(), b.field(i).type());
      if (problem != null) {
        return problem;
      }
    }
    return null;
  }

  private static List<String> folded(Schema schema) {
    return schema.names().stream().map(ColumnNames::folded).toList();
  }
}
