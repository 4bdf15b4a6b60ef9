package dev.kindling.jdbc.internal;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.SQLException;

/** Converts to numbers and booleans, or fails if part of the value would be lost. */
final class NumberValues {
  private NumberValues() {}

  /** A float or double counts as the digits that it prints. */
  static BigDecimal decimal(Object value) throws SQLException {
    if (value instanceof BigDecimal decimal) {
      return decimal;
    }
    if (value instanceof Boolean flag) {
      return flag ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    if (value instanceof Number || value instanceof String) {
      try {
        return new BigDecimal(value.toString().strip());
      } catch (NumberFormatException e) {
        // It is text, NaN or an infinity.
      }
    }
    throw Values.cannotConvert(SqlErrors.BAD_VALUE, value, "an exact number");
  }

  static BigDecimal withScale(BigDecimal value, int scale) throws SQLException {
    try {
      return value.setScale(scale, RoundingMode.UNNECESSARY);
    } catch (ArithmeticException e) {
      throw Values.cannotConvert(
          SqlErrors.OUT_OF_RANGE, value, "a number with " + scale + " digits after the point");
    }
  }

  static long whole(Object value, long min, long max, String name) throws SQLException {
    try {
      long whole = exactly(value).longValueExact();
      if (whole >= min && whole <= max) {
        return whole;
      }
    } catch (ArithmeticException e) {
      // It has a fraction, or is too large for a long.
    }
    throw doesNotFit(value, name);
  }

  static BigInteger bigInteger(Object value) throws SQLException {
    BigDecimal number = exactly(value).stripTrailingZeros();
    // Text such as 1e999999999 would take minutes to spell out.
    if (number.scale() > 0 || number.scale() < -1000) {
      throw doesNotFit(value, "a BigInteger");
    }
    return number.toBigInteger();
  }

  /** A large double prints fewer digits than it has. */
  private static BigDecimal exactly(Object value) throws SQLException {
    return isFloating(value) && Double.isFinite(((Number) value).doubleValue())
        ? new BigDecimal(((Number) value).doubleValue())
        : decimal(value);
  }

  /** A number fits if the double is that number, or prints as it, as 0.1 does. */
  static double toDouble(Object value) throws SQLException {
    if (isFloating(value)) {
      return ((Number) value).doubleValue();
    }
    if (value instanceof String text && text.strip().matches("NaN|[+-]?Infinity")) {
      return Double.parseDouble(text);
    }
    BigDecimal number = decimal(value);
    double near = number.doubleValue();
    if (!standsFor(near, Double.toString(near), number)) {
      throw doesNotFit(value, "a double");
    }
    return near;
  }

  static float toFloat(Object value) throws SQLException {
    double wide = toDouble(value);
    float near = (float) wide;
    if (near != wide
        && !Double.isNaN(wide)
        && !standsFor(near, Float.toString(near), decimal(value))) {
      throw doesNotFit(value, "a float");
    }
    return near;
  }

  private static boolean standsFor(double near, String printed, BigDecimal number) {
    return Double.isFinite(near)
        && (new BigDecimal(printed).compareTo(number) == 0
            || new BigDecimal(near).compareTo(number) == 0);
  }

  static boolean toBoolean(Object value) throws SQLException {
    if (value instanceof Boolean flag) {
      return flag;
    }
    if (value instanceof String text && text.strip().matches("(?i)true|false|1|0")) {
      return text.strip().matches("(?i)true|1");
    }
    if (!(value instanceof Number)) {
      throw Values.cannotConvert(SqlErrors.BAD_VALUE, value, "a boolean");
    }
    return whole(value, 0, 1, "a boolean") == 1;
  }

  private static boolean isFloating(Object value) {
    return value instanceof Double || value instanceof Float;
  }

  static SQLException doesNotFit(Object value, String name) {
    return SqlErrors.of(
        SqlErrors.OUT_OF_RANGE,
        "The value "
            + Values.brief(value)
            + " does not fit "
            + name
            + " exactly. Use a type that holds it, such as BigDecimal, or round it first.");
  }
}
