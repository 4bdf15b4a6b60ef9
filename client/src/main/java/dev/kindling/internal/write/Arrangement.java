package dev.kindling.internal.write;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a query's last steps ask of the files that a write of it makes. */
enum Arrangement {
  /** All rows are in one partition, and so in one file. */
  TOGETHER,

  /** The rows are sorted across the partitions, or are a frame's. */
  ORDERED,

  NONE;

  private static final Pattern OPERATOR = Pattern.compile("(?m)^[ :+|-]*([A-Z].*)$");
  private static final Pattern GATHERS =
      Pattern.compile("(Repartition 1|RepartitionByExpression \\[.*\\], 1|GlobalLimit)\\b.*");
  private static final Pattern ORDERS = Pattern.compile("(Sort \\[.*\\], true|LocalRelation)\\b.*");
  private static final Pattern KEEPS =
      Pattern.compile(
          "(Project|(Typed)?Filter|Generate|Sort|MapPartitions|DeserializeToObject|SerializeFromObject)\\b.*");

  /** From the optimized plan. The physical one lacks a sort of rows that happen to lie in order. */
  static Arrangement of(String explanation) {
    Arrangement found = NONE;
    for (Matcher line = OPERATOR.matcher(explanation); line.find(); ) {
      String operator = line.group(1);
      if (GATHERS.matcher(operator).matches()) {
        return TOGETHER;
      } else if (ORDERS.matcher(operator).matches()) {
        found = ORDERED;
      } else if (!KEEPS.matcher(operator).matches()) {
        break;
      }
    }
    return found;
  }
}
