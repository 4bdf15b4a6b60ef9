package dev.kindling.internal.ship.state;

import com.google.common.collect.ImmutableMap;
import com.google.protobuf.ByteString;
import dev.kindling.internal.ship.reach.Reach;
import dev.kindling.internal.state.StateFormat.NodeTag;
import dev.kindling.udf.PerExecutor;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Cuts one graph into the blob of the statics and a blob for each function, which refers to the
 * first. Many functions can then share the statics, and a large capture is not sent again when a
 * static changes.
 */
final class Sections {
  private final Reach reach;
  private final Graph graph;
  private final Paths paths;
  private final Map<Class<?>, Boolean> written = new HashMap<>();

  Sections(Reach reach, Graph graph, Paths paths) {
    this.reach = reach;
    this.graph = graph;
    this.paths = paths;
  }

  Snapshot cut(
      List<GraphWalker.Root> roots,
      Map<String, Node> functions,
      List<PerExecutor<?>> shared,
      List<FileSnapshot> files,
      Set<String> javaApis) {
    List<Node> staticNodes = Schedule.partsFirst(nodesOf(roots), node -> false);
    StateWriter statics = new StateWriter(staticNodes);
    // The compiler's own tables, such as an enum's $VALUES, are never written.
    boolean writable =
        reach.statics().areAssigned()
            || isWritable(
                nodesOf(
                    roots.stream()
                        .filter(
                            root ->
                                !root.field().isSynthetic()
                                    && !root.field().getDeclaringClass().isSynthetic())
                        .toList()));
    Snapshot.Section first =
        new Snapshot.Section(statics.write(roots, null), writable, staticEntries(roots, statics));
    Map<String, Snapshot.Section> sections = new LinkedHashMap<>();
    functions.forEach(
        (name, function) -> {
          StateWriter writer =
              new StateWriter(Schedule.partsFirst(List.of(function), statics::holds));
          ByteString bytes = writer.write(List.of(), function);
          sections.put(
              name,
              new Snapshot.Section(
                  bytes, isWritable(List.of(function)), capturedEntries(function, writer)));
        });
    return new Snapshot(
        first,
        ImmutableMap.copyOf(sections),
        List.copyOf(shared),
        List.copyOf(files),
        Set.copyOf(javaApis),
        new Holdings(graph, paths, roots));
  }

  private static List<Node> nodesOf(List<GraphWalker.Root> roots) {
    return roots.stream()
        .map(GraphWalker.Root::item)
        .filter(Node.class::isInstance)
        .map(Node.class::cast)
        .toList();
  }

  private boolean isWritable(List<Node> roots) {
    return Schedule.partsFirst(roots, node -> node.mutability == Node.Mutability.FROZEN).stream()
        .anyMatch(this::mayChange);
  }

  private boolean mayChange(Node node) {
    if (node.tag == NodeTag.ARRAY || node.tag == NodeTag.PRIMITIVE_ARRAY) {
      // Whoever gets an array loosely may get the arrays in it too.
      boolean holdsArrays = node.value.getClass().getComponentType().isArray();
      return (node.heldLoosely || reach.fields().isArrayWritten(node.value.getClass()))
          && (holdsArrays || Array.getLength(node.value) > 0);
    }
    return node.mutability == Node.Mutability.MUTABLE
        || (node.tag == NodeTag.INSTANCE
            && written.computeIfAbsent(node.value.getClass(), this::hasWrittenField));
  }

  private boolean hasWrittenField(Class<?> type) {
    for (Class<?> level = type; graph.isUsers(level); level = level.getSuperclass()) {
      for (Field field : Instances.instanceFields(level)) {
        if (reach.fields().isWritten(field, type)
            || (field.getType().isArray() && reach.fields().isVisibleToOthers(type))) {
          return true;
        }
      }
    }
    return false;
  }

  private static List<Snapshot.Entry> staticEntries(
      List<GraphWalker.Root> roots, StateWriter writer) {
    Map<Node, Long> sizes = writer.sizesBelow(nodesOf(roots));
    return roots.stream()
        .filter(
            root -> !root.field().isSynthetic() && !root.field().getDeclaringClass().isSynthetic())
        .map(
            root ->
                new Snapshot.Entry(
                    GraphWalker.nameOf(root.field()),
                    root.item() instanceof Node node ? sizes.getOrDefault(node, 0L) : Long.BYTES,
                    root.why()))
        .toList();
  }

  private List<Snapshot.Entry> capturedEntries(Node function, StateWriter writer) {
    List<Node> parts = function.parts().stream().filter(part -> !part.helper).distinct().toList();
    Map<Node, Long> sizes = writer.sizesBelow(parts);
    return parts.stream()
        .map(
            part ->
                new Snapshot.Entry(
                    paths.step(part),
                    sizes.getOrDefault(part, 0L),
                    "captured by " + function.place))
        .toList();
  }
}
