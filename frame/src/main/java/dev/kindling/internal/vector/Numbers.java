package dev.kindling.internal.vector;

import dev.kindling.frame.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Conversions between numbers that lose nothing, or fail. */
public final class Numbers {
  private Numbers() {}

  static long toLong(double value, DataType type) {
    long whole = (long) value;
    if ((double) whole != value || value == 0x1p63) {
      throw ConversionException.doesNotFit(value, type);
    }
    return whole;
  }

  static long toLong(Number value, DataType type) {
    if (isIntegral(value)) {
      return value.longValue();
    }
    if (isFloating(value)) {
      return toLong(value.doubleValue(), type);
    }
    try {
      return toDecimal(value).longValueExact();
    } catch (ArithmeticException e) {
      throw ConversionException.doesNotFit(value, type);
    }
  }

  static double toDouble(long value, DataType type) {
    double near = (double) value;
    if ((long) near != value || near == 0x1p63) {
      throw ConversionException.doesNotFit(value, type);
    }
    return near;
  }

  /** A decimal fits if the double prints as the same number, as 0.1 does. */
  static double toDouble(Number value, DataType type) {
    if (isIntegral(value)) {
      return toDouble(value.longValue(), type);
    }
    double near = value.doubleValue();
    if (!isFloating(value)
        && (!Double.isFinite(near) || BigDecimal.valueOf(near).compareTo(toDecimal(value)) != 0)) {
      throw ConversionException.doesNotFit(value, type);
    }
    return near;
  }

  public static BigDecimal toDecimal(Number value) {
    try {
      return value instanceof BigDecimal decimal ? decimal : new BigDecimal(value.toString());
    } catch (NumberFormatException e) {
      throw ConversionException.doesNotFit(value, "a decimal");
    }
  }

  /** The digits of a value at a decimal type's scale. */
  static BigInteger unscaled(Number value, DataType.Decimal type) {
    BigDecimal decimal = toDecimal(value);
    if (decimal.scale() != type.scale()) {
      decimal = decimal.stripTrailingZeros();
    }
    boolean tooLarge =
        decimal.signum() != 0
            && (long) decimal.precision() - decimal.scale() > type.precision() - type.scale();
    if (tooLarge || decimal.scale() > type.scale()) {
      throw ConversionException.doesNotFit(value, type);
    }
    return decimal.setScale(type.scale()).unscaledValue();
  }

  private static boolean isIntegral(Number value) {
    return value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte;
  }

  private static boolean isFloating(Number value) {
    return value instanceof Double || value instanceof Float;
  }
}
