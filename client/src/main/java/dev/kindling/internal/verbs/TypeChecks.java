package dev.kindling.internal.verbs;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Schema;

/** Refuses to match text with numbers. Spark would convert one, and so take '007' for 7. */
final class TypeChecks {
  private TypeChecks() {}

  static void requireComparable(String leftName, DataType left, String rightName, DataType right) {
    if (!mixes(left, right)) {
      return;
    }
    String what =
        leftName.equals(rightName)
            ? "`" + leftName + "` is " + left + " on the left and " + right + " on the right"
            : "`"
                + leftName
                + "` on the left is "
                + left
                + " and `"
                + rightName
                + "` on the right is "
                + right;
    throw new IllegalArgumentException(
        what
            + ", and text is not matched with numbers."
            + "\n  Cast one side first: "
            + cast(leftName, right)
            + " on the left, or "
            + cast(rightName, left)
            + " on the right.");
  }

  private static String cast(String name, DataType type) {
    return "col(\"" + name + "\").cast(\"" + type + "\")";
  }

  private static boolean mixes(DataType a, DataType b) {
    if (a instanceof DataType.ArrayOf x && b instanceof DataType.ArrayOf y) {
      return mixes(x.element(), y.element());
    }
    if (a instanceof DataType.MapOf x && b instanceof DataType.MapOf y) {
      return mixes(x.key(), y.key()) || mixes(x.value(), y.value());
    }
    if (a instanceof DataType.Struct x && b instanceof DataType.Struct y) {
      return mixes(x.schema(), y.schema());
    }
    return (a == Simple.STRING && b.isNumeric()) || (a.isNumeric() && b == Simple.STRING);
  }

  private static boolean mixes(Schema a, Schema b) {
    for (int i = 0; i < Math.min(a.size(), b.size()); i++) {
      if (mixes(a.field(i).type(), b.field(i).type())) {
        return true;
      }
    }
    return false;
  }
}
