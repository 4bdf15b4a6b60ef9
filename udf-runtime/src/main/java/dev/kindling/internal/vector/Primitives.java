package dev.kindling.internal.vector;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import java.util.Arrays;

/** Reads vectors as primitives, refusing nulls and values that would change. */
public final class Primitives {
  private Primitives() {}

  public static double getDouble(String name, Vector vector, int row) {
    return present(name, vector, row, vector.type().isNumeric(), "a double").doubleAt(row);
  }

  public static long getLong(String name, Vector vector, int row) {
    FixedVector numbers = present(name, vector, row, vector.type().isNumeric(), "a long");
    try {
      if (vector.type() instanceof DataType.Decimal) {
        return Numbers.toLong((Number) numbers.value(row), Simple.LONG);
      }
      return vector.type().isIntegral()
          ? numbers.longAt(row)
          : Numbers.toLong(numbers.doubleAt(row), Simple.LONG);
    } catch (ConversionException e) {
      throw e.inColumn(name);
    }
  }

  static boolean getBoolean(String name, Vector vector, int row) {
    return present(name, vector, row, vector.type() == Simple.BOOLEAN, "a boolean").longAt(row)
        != 0;
  }

  public static double[] doubles(String name, Vector vector) {
    if (vector.type() == Simple.DOUBLE && vector.nulls() == null) {
      return ((double[]) ((FixedVector) vector).array()).clone();
    }
    double[] values = new double[vector.size()];
    Arrays.setAll(values, row -> getDouble(name, vector, row));
    return values;
  }

  public static long[] longs(String name, Vector vector) {
    if (vector.type() == Simple.LONG && vector.nulls() == null) {
      return ((long[]) ((FixedVector) vector).array()).clone();
    }
    long[] values = new long[vector.size()];
    Arrays.setAll(values, row -> getLong(name, vector, row));
    return values;
  }

  private static FixedVector present(
      String name, Vector vector, int row, boolean fits, String wanted) {
    if (vector.isNull(row)) {
      throw new IllegalStateException(
          "`"
              + name
              + "` is null in row "
              + row
              + ", and "
              + wanted
              + " cannot be. Ask isNull first, or drop or replace the nulls.");
    }
    if (!fits) {
      throw new IllegalArgumentException(
          "`" + name + "` holds " + vector.type() + ", which is not " + wanted);
    }
    return (FixedVector) vector;
  }
}
