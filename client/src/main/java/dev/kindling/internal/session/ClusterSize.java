package dev.kindling.internal.session;

import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.Plan;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a server says of its size.
 *
 * @param slots how many tasks it can run at once now, or 0 if it does not say
 * @param partitions how many partitions it gives a shuffle
 */
record ClusterSize(int slots, int partitions) {
  /** Spark explains this plan with both numbers in it. */
  static final Plan QUESTION =
      new Plan.Repartition(new Plan.Range(0, 2, 1), null, Expressions.columns(List.of("id")));

  private static final Pattern SLOTS = Pattern.compile("\\bsplits=(?:Some\\()?(\\d{1,6})\\b");
  private static final Pattern PARTITIONS =
      Pattern.compile("hashpartitioning\\([^,]*, (\\d{1,6})\\)");
  private static final int STOCK_PARTITIONS = 200;

  /** So that a slot which is done early takes work from those that met slower groups. */
  private static final int TASKS_PER_SLOT = 4;

  static ClusterSize of(String explanation) {
    return new ClusterSize(
        number(SLOTS, explanation, 0), number(PARTITIONS, explanation, STOCK_PARTITIONS));
  }

  private static int number(Pattern pattern, String text, int ifAbsent) {
    Matcher found = pattern.matcher(text);
    return found.find() ? Integer.parseInt(found.group(1)) : ifAbsent;
  }

  /**
   * A cluster may grow once it sees tasks waiting, so it gets no fewer than a shuffle has. One
   * machine cannot grow, and there Spark's stock number says nothing.
   */
  int tasksForGroups(BooleanSupplier oneMachine) {
    boolean slotsDecide = slots > 0 && partitions == STOCK_PARTITIONS && oneMachine.getAsBoolean();
    return Math.max(TASKS_PER_SLOT * slots, slotsDecide ? 1 : partitions);
  }
}
