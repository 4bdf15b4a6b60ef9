package dev.kindling.internal.ship.state;

import dev.kindling.internal.ship.reach.ClassPath;
import dev.kindling.internal.ship.reach.Need;
import dev.kindling.internal.ship.reach.Reach;
import dev.kindling.internal.state.DeepAccess;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The nodes of one walk over a function's values, and those that are still to be looked at. */
final class Graph {
  private final ClassPath classPath;
  private final Reach reach;
  private final IdentityHashMap<Object, Node> nodes = new IdentityHashMap<>();
  private final Deque<Node> waiting = new ArrayDeque<>();
  private final Set<Class<?>> escaped = new HashSet<>();
  private final Map<Class<?>, Boolean> users = new HashMap<>();

  Graph(ClassPath classPath, Reach reach) {
    this.classPath = classPath;
    this.reach = reach;
  }

  @Nullable Node find(Object value) {
    return nodes.get(value);
  }

  Collection<Node> nodes() {
    return nodes.values();
  }

  /** Whether an object has been given a shape of its own, as a constant is not. */
  boolean isCopied(Object value) {
    Node node = nodes.get(value);
    return node != null && node.askedForConstant && node.constant == null;
  }

  /** The next node to look at, the nearest to a root first, or null if there is none. */
  @Nullable Node next() {
    return waiting.poll();
  }

  /** The node of a function, or of the value of a static field of the given type. */
  Node root(Object value, String what, Class<?> declared, Need need) {
    return hold(node(value, null, what, need), declared);
  }

  /** The node of an object that another holds as the given type. */
  @Nullable Node part(Node holder, @Nullable Object value, Object place, Class<?> declared) {
    return value == null ? null : hold(node(value, holder, place, holder.need), declared);
  }

  /** The node of an object that is only a part of how its holder travels. */
  Node helper(Node holder, Object value) {
    boolean isNew = !nodes.containsKey(value);
    Node node = hold(node(value, holder, "", holder.need), Object.class);
    node.helper |= isNew;
    return node;
  }

  /** The items of some fields of an object. */
  Node.Fields fields(Node holder, List<Field> fields) {
    List<String> names = new ArrayList<>(fields.size());
    List<@Nullable Object> values = new ArrayList<>(fields.size());
    for (Field field : fields) {
      Object value = DeepAccess.get(field, holder.value);
      Class<?> declared = isUsers(field.getDeclaringClass()) ? field.getType() : Object.class;
      names.add(field.getName());
      values.add(
          field.getType().isPrimitive() ? value : part(holder, value, field.getName(), declared));
    }
    return new Node.Fields(names, values);
  }

  /** Whether a class, or the element of an array class, is the user's own. */
  boolean isUsers(Class<?> type) {
    if (type.isArray()) {
      return isUsers(type.getComponentType());
    }
    return users.computeIfAbsent(
        type,
        key ->
            !key.isPrimitive()
                && !key.isHidden()
                && !Proxy.isProxyClass(key)
                && classPath.owner(key) == ClassPath.Owner.USER);
  }

  private Node node(Object value, @Nullable Node holder, Object place, Need need) {
    Node node = nodes.get(value);
    if (node == null) {
      node = new Node(value, holder, place, need);
      nodes.put(value, node);
      waiting.add(node);
    }
    return node;
  }

  /**
   * What is held as a type that is not the user's may be given to outside code with no more ado.
   */
  private Node hold(Node node, Class<?> declared) {
    Class<?> type = node.value.getClass();
    if (type != declared) {
      node.heldLoosely = true;
      if (isUsers(type)
          && (!isUsers(declared) || reach.isImported(declared))
          && escaped.add(type)) {
        reach.values().escapedInstance(type);
      }
    }
    return node;
  }
}
