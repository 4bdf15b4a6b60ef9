package dev.kindling.internal.rds;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.vector.ConversionException;

/** Between the counts in which frames hold times and the seconds, as doubles, in which R does. */
final class Seconds {
  private Seconds() {}

  static boolean measures(DataType type) {
    return type == Simple.TIMESTAMP
        || type == Simple.TIMESTAMP_NTZ
        || type == Simple.DAY_TIME_INTERVAL
        || type == Simple.TIME;
  }

  static double of(long count, DataType type) {
    long unit = perSecond(type);
    long whole = count / unit;
    return (double) whole + (double) (count % unit) / (double) unit;
  }

  /** The nearest count, since few decimal fractions are doubles. */
  static long toCount(double seconds, DataType type) {
    long unit = perSecond(type);
    if (!(Math.abs(seconds) < 9.2e18 / (double) unit)) {
      throw ConversionException.doesNotFit(seconds, type);
    }
    long whole = (long) seconds;
    return whole * unit + Math.round((seconds - (double) whole) * (double) unit);
  }

  private static long perSecond(DataType type) {
    return type == Simple.TIME ? 1_000_000_000 : 1_000_000;
  }
}
