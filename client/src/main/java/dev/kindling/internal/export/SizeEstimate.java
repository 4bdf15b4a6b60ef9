package dev.kindling.internal.export;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The size of a result, from the statistics in Spark's {@code EXPLAIN COST}. */
final class SizeEstimate {
  private static final Pattern STEP =
      Pattern.compile(
          "(?m)^[ :+-]*(\\w+).*Statistics\\(sizeInBytes=([\\d.]+(?:E\\+?\\d+)?) (?:([KMGTPE])i)?B");
  private static final Pattern SOURCE = Pattern.compile("\\w*Relation\\w*|\\w*RDD|Range");

  /** Spark takes a join for the product of its sides, so a result counts as at most this many. */
  private static final int TIMES_THE_SOURCES = 4;

  private SizeEstimate() {}

  /** Zero if the text has no statistics. */
  static double bytes(String explained) {
    double result = -1;
    double sources = 0;
    for (Matcher step = STEP.matcher(explained); step.find(); ) {
      int power = step.group(3) == null ? 0 : "KMGTPE".indexOf(step.group(3)) + 1;
      double bytes = Double.parseDouble(step.group(2)) * Math.pow(1024, power);
      if (result < 0) {
        result = bytes;
      }
      if (SOURCE.matcher(step.group(1)).matches()) {
        sources += bytes;
      }
    }
    return Math.min(Math.max(0, result), TIMES_THE_SOURCES * sources);
  }
}
