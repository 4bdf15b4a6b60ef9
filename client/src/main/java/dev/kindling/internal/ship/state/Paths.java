package dev.kindling.internal.ship.state;

import dev.kindling.internal.ship.reach.Hierarchy;
import dev.kindling.internal.ship.reach.ParsedClass;
import dev.kindling.internal.state.Factory;
import dev.kindling.internal.state.LambdaSite;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Words the way from a function to one of its values. It shows names and types, and never a value.
 */
final class Paths {
  private static final int SHOWN_STEPS = 24;

  private final Hierarchy hierarchy;

  Paths(Hierarchy hierarchy) {
    this.hierarchy = hierarchy;
  }

  String refusal(Obstacle obstacle) {
    Class<?> type = obstacle.node.value.getClass();
    return (type.isHidden() ? "a lambda" : "a " + ParsedClass.javaName(type.getTypeName()))
        + " cannot be sent to the cluster, because "
        + obstacle.getMessage()
        + ".\n  path: "
        + to(obstacle.node)
        + "\n  "
        + (isInThreadLocal(obstacle.node)
            ? "It is this thread's value of a ThreadLocal. Call remove() on that first, so that each task makes its own."
            : obstacle.fix);
  }

  private static boolean isInThreadLocal(Node end) {
    return Stream.iterate(end, Objects::nonNull, node -> node.holder)
        .anyMatch(node -> node.place.equals(JdkLevels.THREADS_VALUE));
  }

  String to(Node end) {
    List<String> steps = new ArrayList<>();
    for (Node node = end; node != null; node = node.holder) {
      if (!node.helper) {
        steps.add(step(node));
      }
    }
    Collections.reverse(steps);
    if (steps.size() > SHOWN_STEPS) {
      steps.subList(SHOWN_STEPS / 2, steps.size() - SHOWN_STEPS / 2).clear();
      steps.add(SHOWN_STEPS / 2, "...");
    }
    return String.join(" -> ", steps);
  }

  /** A node's place in its holder, and its type. */
  String step(Node node) {
    Class<?> type = node.value.getClass();
    return place(node)
        + (type.isHidden() || type.isAnonymousClass() ? "" : " (" + type.getSimpleName() + ")");
  }

  private String place(Node node) {
    if (!(node.place instanceof Integer position)) {
      return node.place
          .toString()
          .replaceFirst("^(val)?\\$", "")
          .replaceFirst("^this\\$\\d+", "this");
    }
    if (node.holder != null
        && node.holder.factory == Factory.LAMBDA
        && node.holder.items.get(0) instanceof Node site) {
      return variableName(LambdaSite.decode((String) site.value), position);
    }
    return "[" + position + "]";
  }

  /** The name in the source, if the class was compiled with its variables' names. */
  private String variableName(LambdaSite site, int position) {
    return hierarchy.resolve(site.owner(), site.name(), site.descriptor()).stream()
        .flatMap(member -> Stream.ofNullable(member.method().localVariables).flatMap(List::stream))
        .sorted(Comparator.comparingInt(variable -> variable.index))
        .skip(position)
        .findFirst()
        .map(variable -> variable.name.replaceFirst("^\\$", ""))
        .orElse("captured value " + (position + 1));
  }
}
