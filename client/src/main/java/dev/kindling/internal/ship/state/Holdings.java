package dev.kindling.internal.ship.state;

import dev.kindling.internal.ship.reach.Changes;
import dev.kindling.internal.state.DeepAccess;
import dev.kindling.internal.state.Factory;
import dev.kindling.internal.state.LambdaSite;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The objects of one snapshot, by the variables of the user's code that hold them. */
public final class Holdings {
  private final Graph graph;
  private final Paths paths;
  private final List<GraphWalker.Root> statics;

  Holdings(Graph graph, Paths paths, List<GraphWalker.Root> statics) {
    this.graph = graph;
    this.paths = paths;
    this.statics = statics;
  }

  /**
   * The path here to an object that another snapshot has too, and that is seen to be changed
   * through the variables of either. Null if there is none. The changes are asked for only if any
   * object is shared.
   */
  public @Nullable String findChanged(Holdings other, Supplier<Changes> changes) {
    // The least path, so that the message does not depend on the order of a hash table.
    return Stream.concat(changed(other, changes).stream(), other.changed(this, changes).stream())
        .map(value -> paths.to(Objects.requireNonNull(graph.find(value))))
        .min(Comparator.naturalOrder())
        .orElse(null);
  }

  private List<Object> changed(Holdings other, Supplier<Changes> changes) {
    Search search = new Search(other);
    for (GraphWalker.Root root : statics) {
      search.look(root.item(), () -> changes.get().isChanged(root.field()));
    }
    for (Node node : graph.nodes()) {
      if (node.factory == Factory.LAMBDA && node.items.get(0) instanceof Node site) {
        for (int i = 1; i < node.items.size(); i++) {
          int position = i - 1;
          search.look(
              node.items.get(i),
              () -> changes.get().isChanged(LambdaSite.decode((String) site.value), position));
        }
      } else if (graph.isUsers(node.value.getClass())) {
        node.levels.forEach(level -> lookAtFields(level, search, changes));
      }
    }
    return search.found;
  }

  private static void lookAtFields(Node.Level level, Search search, Supplier<Changes> changes) {
    for (Object item : level.items()) {
      if (item instanceof Node.Fields fields) {
        for (int i = 0; i < fields.names().size(); i++) {
          String name = fields.names().get(i);
          search.look(
              fields.values().get(i),
              () -> changes.get().isChanged(DeepAccess.field(level.owner(), name)));
        }
      }
    }
  }

  private final class Search {
    private final Holdings other;
    private final List<Object> found = new ArrayList<>();

    Search(Holdings other) {
      this.other = other;
    }

    void look(@Nullable Object item, BooleanSupplier isChanged) {
      Node shared = item instanceof Node node ? sharedIn(node) : null;
      if (shared != null && isChanged.getAsBoolean()) {
        found.add(shared.value);
      }
    }

    /** The object itself if it is shared, or else one in its collections and arrays. */
    private @Nullable Node sharedIn(Node start) {
      Deque<Node> waiting = new ArrayDeque<>(List.of(start));
      for (Node node = waiting.poll(); node != null; node = waiting.poll()) {
        if (node.mutability == Node.Mutability.FROZEN || !node.visit(waiting)) {
          continue;
        }
        if (!node.helper && other.graph.find(node.value) != null) {
          return node;
        }
        if (node.factory != Factory.LAMBDA
            && (node.value.getClass().isArray() || !graph.isUsers(node.value.getClass()))) {
          waiting.addAll(node.parts());
        }
      }
      return null;
    }
  }
}
