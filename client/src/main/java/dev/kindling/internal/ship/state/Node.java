package dev.kindling.internal.ship.state;

import dev.kindling.internal.ship.reach.Need;
import dev.kindling.internal.state.Factory;
import dev.kindling.internal.state.StateFormat.LevelTag;
import dev.kindling.internal.state.StateFormat.NodeTag;
import dev.kindling.internal.state.StateFormat.Resolution;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One object of the graph, and how it will be made again. It is filled in once, by {@link Shaper}.
 *
 * <p>An <i>item</i> is a node, null, a boxed primitive, a block of bytes, or {@link Fields}.
 */
final class Node {
  /** One class's share of an instance. */
  record Level(Class<?> owner, LevelTag tag, List<@Nullable Object> items) {}

  record Fields(List<String> names, List<@Nullable Object> values) {}

  /** Whether running the function could change an object. */
  enum Mutability {
    /** Neither it nor anything in it. */
    FROZEN,
    /** Not the object itself. Its parts answer for themselves. */
    SHALLOW,
    MUTABLE
  }

  final Object value;

  /** The object through which it was first found, or null for a root. */
  final @Nullable Node holder;

  /** Its place in the holder: a name, or a position. For a root, what that is. */
  final Object place;

  /** How sure it is that the function uses the root through which it was first found. */
  final Need need;

  NodeTag tag = NodeTag.INSTANCE;
  Resolution resolution = Resolution.NONE;
  Mutability mutability = Mutability.MUTABLE;
  @Nullable Factory factory;
  @Nullable Field constant;

  /** An array's elements, or a factory's arguments. */
  List<@Nullable Object> items = List.of();

  List<Level> levels = List.of();

  /** It is part of how its holder travels, and no object that the program knows. */
  boolean helper;

  /** It has been looked for among the constants, and {@link #constant} is the answer. */
  boolean askedForConstant;

  /** Some holder gives it out as another type than its own, or is not the user's. */
  boolean heldLoosely;

  /** The last traversal that came by. A graph may have millions of nodes, so no set holds them. */
  @Nullable Object visitor;

  /** The writer of the blob that holds it, and its position there. */
  @Nullable StateWriter writer;

  int position;

  Node(Object value, @Nullable Node holder, Object place, Need need) {
    this.value = value;
    this.holder = holder;
    this.place = place;
    this.need = need;
  }

  /** Tells whether a traversal comes here for the first time. */
  @SuppressWarnings("ReferenceEquality")
  boolean visit(Object traversal) {
    boolean first = visitor != traversal;
    visitor = traversal;
    return first;
  }

  /** The nodes that it refers to. */
  List<Node> parts() {
    if (items.isEmpty() && levels.isEmpty()) {
      return List.of();
    }
    List<Node> parts = new ArrayList<>();
    addParts(items, parts);
    levels.forEach(level -> addParts(level.items(), parts));
    return parts;
  }

  private static void addParts(List<@Nullable Object> items, List<Node> parts) {
    for (Object item : items) {
      if (item instanceof Node node) {
        parts.add(node);
      } else if (item instanceof Fields fields) {
        addParts(fields.values(), parts);
      }
    }
  }

  /** Whether nothing can refer to it until it is complete. */
  boolean isMadeWhole() {
    return tag == NodeTag.BUILT || resolution == Resolution.REPLACE;
  }

  /** Whether completing it runs code. */
  boolean runsCode() {
    for (Level level : levels) {
      if (level.tag() != LevelTag.FIELDS) {
        return true;
      }
    }
    return tag == NodeTag.BUILT || resolution != Resolution.NONE;
  }

  Node root() {
    Node root = this;
    while (root.holder != null) {
      root = root.holder;
    }
    return root;
  }
}
