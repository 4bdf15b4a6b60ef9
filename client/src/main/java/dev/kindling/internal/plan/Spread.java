package dev.kindling.internal.plan;

import java.util.List;

/**
 * How groups are shared out for a function. The number of tasks is fixed, because Spark would
 * otherwise choose it by the groups' bytes, which say nothing of the function's time.
 *
 * @param keys the columns that decide a row's task, all of which are equal within a group
 */
public record Spread(int tasks, List<String> keys) {
  /** For a function of partitions, which stay as they are. */
  public static final Spread NONE = new Spread(0, List.of());
}
