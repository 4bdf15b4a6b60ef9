package dev.kindling.internal.ship.state;

import com.google.common.collect.Sets;
import dev.kindling.internal.state.Factory;
import dev.kindling.internal.state.StateFormat.LevelTag;
import dev.kindling.internal.state.StateFormat.NodeTag;
import dev.kindling.internal.state.StateFormat.Resolution;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Orders the steps of a restore that run code, so that nothing is restored before what it depends
 * on.
 *
 * <p>An object's parts come before it. All that the JDK alone restores comes before any {@code
 * readObject} of the user's or of a library, which may read any static field. Hash tables are
 * checked after each of the two, and filled again if a key's hash code has changed meanwhile.
 */
final class Schedule {
  private final Predicate<Node> isHere;
  private final Set<Node> done = Sets.newIdentityHashSet();
  private final Set<Node> begun = Sets.newIdentityHashSet();
  private final List<@Nullable Node> steps = new ArrayList<>();

  private record Visit(Node node, Iterator<Node> parts) {}

  private Schedule(Predicate<Node> isHere) {
    this.isHere = isHere;
  }

  /** The nodes that some roots lead to, each after its parts unless they are in a cycle with it. */
  static List<Node> partsFirst(List<Node> roots, Predicate<Node> skipped) {
    List<Node> order = new ArrayList<>();
    Object traversal = new Object();
    Deque<Visit> stack = new ArrayDeque<>();
    Iterator<Node> rest = roots.iterator();
    while (rest.hasNext() || !stack.isEmpty()) {
      Iterator<Node> parts = stack.isEmpty() ? rest : stack.element().parts();
      if (!parts.hasNext()) {
        order.add(stack.pop().node());
        continue;
      }
      Node part = parts.next();
      if (!skipped.test(part) && part.visit(traversal)) {
        stack.push(new Visit(part, part.parts().iterator()));
      }
    }
    return order;
  }

  /** The nodes to complete, of some that come parts first. A null means: check the tables now. */
  static List<@Nullable Node> of(List<Node> nodes, Predicate<Node> isHere) {
    Set<Node> late = Sets.newIdentityHashSet();
    for (Node node : nodes) {
      if (runsForeignHook(node)
          || (!late.isEmpty() && node.parts().stream().anyMatch(late::contains))) {
        late.add(node);
      }
    }
    Schedule schedule = new Schedule(isHere);
    nodes.stream().filter(node -> node.runsCode() && !late.contains(node)).forEach(schedule::add);
    schedule.steps.add(null);
    nodes.stream().filter(node -> node.runsCode() && late.contains(node)).forEach(schedule::add);
    return schedule.steps;
  }

  private static boolean runsForeignHook(Node node) {
    return node.tag == NodeTag.INSTANCE
        && !JdkTypes.isJdk(node.value.getClass())
        && (node.resolution != Resolution.NONE
            || node.levels.stream()
                .anyMatch(level -> level.tag() == LevelTag.HOOK && !JdkTypes.isJdk(level.owner())));
  }

  /** Adds a node, after those of its parts that do not exist until they are complete. */
  private void add(Node first) {
    if (done.contains(first)) {
      return;
    }
    Deque<Visit> stack = new ArrayDeque<>(List.of(begin(first)));
    while (!stack.isEmpty()) {
      Visit visit = stack.element();
      if (!visit.parts().hasNext()) {
        stack.pop();
        begun.remove(visit.node());
        done.add(visit.node());
        steps.add(visit.node());
        continue;
      }
      Node part = visit.parts().next();
      if (begun.contains(part)) {
        breakCycle(part);
      } else if (!done.contains(part)) {
        stack.push(begin(part));
      }
    }
  }

  private Visit begin(Node node) {
    begun.add(node);
    // A lambda only holds its array, but other code reads the elements of one that it is given.
    List<Node> needed = new ArrayList<>();
    Set<Node> arrays = Sets.newIdentityHashSet();
    Deque<Node> waiting = new ArrayDeque<>(node.parts());
    for (Node part = waiting.poll(); part != null; part = waiting.poll()) {
      if (part.isMadeWhole() && isHere.test(part)) {
        needed.add(part);
      } else if (part.tag == NodeTag.ARRAY && node.factory != Factory.LAMBDA && arrays.add(part)) {
        waiting.addAll(part.parts());
      }
    }
    return new Visit(node, needed.iterator());
  }

  /**
   * An object that its own parts need is given to them unfinished, and later takes its final
   * fields.
   */
  private static void breakCycle(Node node) {
    if (node.tag == NodeTag.BUILT) {
      throw new Obstacle(
          node,
          "it is made from values that are made from it",
          "Put an ordinary object or a list somewhere in that cycle.");
    }
    node.resolution = Resolution.ABSORB;
  }
}
