package dev.kindling.internal.plan;

import com.google.common.collect.Sets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Builds and walks plans without deep recursion. */
public final class Plans {
  private Plans() {}

  /** Each step of a plan once, after the steps that feed it. */
  public static Stream<Plan> walk(Plan root) {
    List<Plan> finished = new ArrayList<>();
    Set<Plan> opened = Sets.newIdentityHashSet();
    Set<Plan> done = Sets.newIdentityHashSet();
    Deque<Plan> stack = new ArrayDeque<>(List.of(root));
    while (!stack.isEmpty()) {
      Plan plan = stack.peek();
      if (opened.add(plan)) {
        plan.inputs().forEach(stack::push);
      } else if (done.add(stack.pop())) {
        finished.add(plan);
      }
    }
    return finished.stream();
  }

  /** Whether the tasks that give a plan's rows may also run a function on frames. */
  public static boolean endsWithFunction(Plan root) {
    Deque<Plan> open = new ArrayDeque<>(List.of(root));
    while (!open.isEmpty()) {
      Plan plan = open.pop();
      if (plan instanceof Plan.Run) {
        return true;
      }
      if (!gathersRows(plan)) {
        open.addAll(plan.inputs());
      }
    }
    return false;
  }

  /** A join is not among these, since a broadcast one runs in the tasks of its other side. */
  private static boolean gathersRows(Plan plan) {
    return plan instanceof Plan.Repartition
        || plan instanceof Plan.Aggregate
        || plan instanceof Plan.Distinct
        || plan instanceof Plan.Limit
        || plan instanceof Plan.Chain
        || (plan instanceof Plan.Sort sort && sort.global());
  }

  /** The rows of all pieces in turn. The tree is balanced, so that many pieces stay shallow. */
  public static Plan unionAll(List<Plan> pieces) {
    return combine(pieces, SetKind.UNION_ALL);
  }

  /** A set operation on two pieces, or a union of any number. */
  public static Plan combine(List<Plan> pieces, SetKind kind) {
    int half = pieces.size() / 2;
    return half == 0
        ? pieces.get(0)
        : new Plan.Combine(
            unionAll(pieces.subList(0, half)), unionAll(pieces.subList(half, pieces.size())), kind);
  }
}
