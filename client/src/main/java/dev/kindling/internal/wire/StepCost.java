package dev.kindling.internal.wire;

import dev.kindling.internal.plan.Expression;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.plan.Plan;
import java.util.List;
import java.util.stream.Stream;

/**
 * What one step of a plan takes of the server's limits.
 *
 * @param operators how many nested relations it is on the wire
 * @param levels how deep its expressions nest
 * @param passes about how many passes the analyzer needs: one for each level of an expression
 */
record StepCost(int operators, int levels, int passes) {
  private static final int OPERATORS_OF_A_JOB = 5;

  static StepCost of(Plan step) {
    if (step instanceof Plan.Run) {
      return new StepCost(OPERATORS_OF_A_JOB, 0, 2 * OPERATORS_OF_A_JOB);
    }
    if (step.inputs().isEmpty()) {
      return new StepCost(1, 0, 0);
    }
    int levels = expressionsOf(step).stream().mapToInt(Expressions::depth).max().orElse(0);
    return new StepCost(1, levels, 1 + levels);
  }

  private static List<Expression> expressionsOf(Plan step) {
    if (step instanceof Plan.Project project) {
      return project.columns();
    }
    if (step instanceof Plan.Filter filter) {
      return List.of(filter.condition());
    }
    if (step instanceof Plan.Aggregate aggregate) {
      return aggregate.results();
    }
    return step instanceof Plan.Join join
        ? Stream.ofNullable(join.condition()).toList()
        : List.of();
  }
}
