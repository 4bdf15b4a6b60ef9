package dev.kindling.internal.vector;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import java.util.Arrays;

/** Reads vectors as primitives, refusing nulls and values that would change. */
public final class Primitives {
  private Primitives() {}

  public static double getDouble(String name, Vector vector, int row) {
    if (vector instanceof FixedVector fixed
        && fixed.array() instanceof double[] values
        && !fixed.isNull(row)) {
      return values[row];
    }
    return vector instanceof ChunkedVector chunks && chunks.hasPlainDoubles()
        ? chunks.doubleAt(row)
        : convertToDouble(name, vector, row);
  }

  private static double convertToDouble(String name, Vector vector, int row) {
    if (vector instanceof ChunkedVector chunks && !chunks.isNull(row)) {
      int part = chunks.partOf(row);
      return convertToDouble(name, chunks.part(part), row - chunks.start(part));
    }
    return present(name, vector, row, vector.type().isNumeric(), "a double").doubleAt(row);
  }

  public static long getLong(String name, Vector vector, int row) {
    if (vector instanceof ChunkedVector chunks && !chunks.isNull(row)) {
      int part = chunks.partOf(row);
      return getLong(name, chunks.part(part), row - chunks.start(part));
    }
    if (vector.type() == Simple.LONG && !vector.isNull(row)) {
      return ((long[]) ((FixedVector) vector).array())[row];
    }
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
    requirePresent(name, vector, row, vector.type() == Simple.BOOLEAN, "a boolean");
    return (Boolean) vector.value(row);
  }

  public static double[] doubles(String name, Vector vector) {
    if (vector.type() == Simple.DOUBLE && vector.nulls() == null) {
      return (double[]) copy(vector);
    }
    double[] values = new double[vector.size()];
    Arrays.setAll(values, row -> getDouble(name, vector, row));
    return values;
  }

  public static double[] doubles(String name, Vector vector, double ifNull) {
    if (!vector.type().isNumeric() && vector.type() != Simple.NULL) {
      throw wrongType(name, vector, "a double");
    }
    if (vector.nulls() == null) {
      return doubles(name, vector);
    }
    double[] values = new double[vector.size()];
    Arrays.setAll(values, row -> vector.isNull(row) ? ifNull : getDouble(name, vector, row));
    return values;
  }

  public static long[] longs(String name, Vector vector) {
    if (vector.type() == Simple.LONG && vector.nulls() == null) {
      return (long[]) copy(vector);
    }
    long[] values = new long[vector.size()];
    Arrays.setAll(values, row -> getLong(name, vector, row));
    return values;
  }

  private static Object copy(Vector vector) {
    VectorBuilder copy = VectorBuilder.of(vector.type(), vector.size());
    copy.addRange(vector, 0, vector.size());
    return ((FixedVector) copy.build()).array();
  }

  private static FixedVector present(
      String name, Vector vector, int row, boolean fits, String wanted) {
    requirePresent(name, vector, row, fits, wanted);
    return (FixedVector) vector;
  }

  private static void requirePresent(
      String name, Vector vector, int row, boolean fits, String wanted) {
    if (vector.isNull(row)) {
      throw new IllegalStateException(
          "`"
              + name
              + "` is null in row "
              + row
              + ", and "
              + wanted
              + " cannot be. Ask isNull first, or drop or replace the nulls."
              + (wanted.equals("a double") ? " doubles(name, ifNull) replaces them." : ""));
    }
    if (!fits) {
      throw wrongType(name, vector, wanted);
    }
  }

  private static IllegalArgumentException wrongType(String name, Vector vector, String wanted) {
    return new IllegalArgumentException(
        "`" + name + "` holds " + vector.type() + ", which is not " + wanted);
  }
}
