package dev.kindling.internal.ship.state;

import dev.kindling.internal.ship.reach.ClassPath;
import dev.kindling.internal.ship.reach.Flows;
import dev.kindling.internal.ship.reach.MethodFacts;
import dev.kindling.internal.ship.reach.ParsedClass;
import dev.kindling.internal.state.DeepAccess;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Finds the hash codes that would be stale on the cluster. An object's identity hash differs in
 * each JVM, and so does that of an enum constant, of a class, and of whatever holds one. The JDK's
 * tables are filled anew, but a class that keeps such a hash in its own fields would arrive broken.
 */
final class Hashes {
  private static final int DEPTH = 8;

  private final ClassPath classPath;
  private final Map<Class<?>, Habits> habits = new HashMap<>();

  /**
   * What one class does with the hash codes of objects.
   *
   * @param stored the fields that keep one for good
   * @param cached the fields that only its own {@code hashCode} fills, when they are zero
   * @param indexes whether it computes one anywhere else, as a table does
   */
  private record Habits(Set<String> stored, Set<String> cached, boolean indexes) {}

  Hashes(ClassPath classPath) {
    this.classPath = classPath;
  }

  /**
   * Refuses an object if the fields that one of its classes sends would be wrong on the cluster.
   * Gives them without any that only caches its hash code, which is then computed anew.
   */
  List<Field> check(Node node, Class<?> level, List<Field> sent, boolean hasOtherForm) {
    Habits known = habitsOf(level);
    if (known.indexes() || !known.stored().isEmpty()) {
      requireStable(node, level, sent, hasOtherForm);
    }
    return known.cached().isEmpty()
        ? sent
        : sent.stream()
            .filter(
                field -> field.getType() != int.class || !known.cached().contains(field.getName()))
            .toList();
  }

  private void requireStable(Node node, Class<?> level, List<Field> sent, boolean hasOtherForm) {
    boolean own = classPath.owner(level) == ClassPath.Owner.USER;
    boolean table = node.value instanceof Map || node.value instanceof Set;
    if (own || isKeyOfUsersTable(node)) {
      for (Field field : sent) {
        if (field.getType().isPrimitive()
            && habitsOf(level).stored().contains(field.getName())
            && hasUnstablePart(node.value, DEPTH)) {
          throw new Obstacle(
              node,
              "its field "
                  + field.getName()
                  + " keeps the hash code of an enum constant or of an object's identity, which differs in each JVM",
              "Compute the hash code when it is asked for, or from names.");
        }
      }
    }
    if ((own || table || hasOtherForm)
        && sent.stream().anyMatch(Hashes::isArrayOfObjects)
        && habitsOf(level).indexes()
        && keys(node.value, level, sent).anyMatch(key -> isUnstable(key, DEPTH))) {
      throw new Obstacle(
          node,
          "it is laid out by the hash codes of keys that have other hash codes in each JVM",
          "Use one of the JDK's maps or sets, or keys such as strings.");
    }
  }

  /** In a library's own table such a key is nearly always in a cache, where a miss does no harm. */
  private boolean isKeyOfUsersTable(Node node) {
    Node holder = node.holder;
    while (holder != null && JdkTypes.isJdk(holder.value.getClass())) {
      holder = holder.holder;
    }
    return node.place.equals(JdkLevels.KEY)
        && (holder == null
            || holder.value.getClass().isHidden()
            || classPath.owner(holder.value.getClass()) == ClassPath.Owner.USER);
  }

  private static boolean isArrayOfObjects(Field field) {
    return field.getType().isArray() && !field.getType().getComponentType().isPrimitive();
  }

  private static Stream<?> keys(Object table, Class<?> level, List<Field> sent) {
    if (table instanceof Map<?, ?> map) {
      return map.keySet().stream();
    }
    if (table instanceof Set<?> set) {
      return set.stream();
    }
    // The elements of its arrays, or the fields of those that are its own entries.
    return sent.stream()
        .filter(Hashes::isArrayOfObjects)
        .flatMap(field -> partsOf(DeepAccess.get(field, table)))
        .flatMap(
            element ->
                element.getClass().getEnclosingClass() == level
                    ? partsOf(element).filter(part -> part.getClass() != element.getClass())
                    : Stream.of(element));
  }

  private static boolean isUnstable(@Nullable Object value, int depth) {
    if (value == null
        || (JdkTypes.isValue(value) && !(value instanceof Class || value instanceof Enum))) {
      return false;
    }
    try {
      Class<?> hasher = value.getClass().getMethod("hashCode").getDeclaringClass();
      boolean byIdentity =
          !value.getClass().isArray() && (hasher == Object.class || hasher == Enum.class);
      return byIdentity || hasUnstablePart(value, depth - 1);
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(e);
    }
  }

  private static boolean hasUnstablePart(Object value, int depth) {
    return depth > 0 && partsOf(value).anyMatch(part -> isUnstable(part, depth));
  }

  private static Stream<Object> partsOf(@Nullable Object value) {
    Stream<?> parts;
    if (value instanceof Object[] array) {
      parts = Arrays.stream(array);
    } else if (value instanceof Collection<?> elements) {
      parts = elements.stream();
    } else if (value instanceof Map<?, ?> map) {
      parts = Stream.concat(map.keySet().stream(), map.values().stream());
    } else if (value instanceof Optional<?> optional) {
      parts = optional.stream();
    } else {
      parts =
          Stream.<Class<?>>iterate(
                  value == null ? null : value.getClass(),
                  level -> level != null && !JdkTypes.isJdk(level),
                  Class::getSuperclass)
              .flatMap(level -> DeepAccess.fields(level).stream())
              .filter(
                  field ->
                      !Modifier.isStatic(field.getModifiers())
                          && !field.getType().isPrimitive()
                          && !field.isSynthetic())
              .map(field -> DeepAccess.get(field, value));
    }
    return parts.filter(Objects::nonNull).map(Object.class::cast);
  }

  private Habits habitsOf(Class<?> type) {
    return habits.computeIfAbsent(type, this::findHabits);
  }

  private Habits findHabits(Class<?> type) {
    Set<String> stored = new HashSet<>();
    Set<String> cached = new HashSet<>();
    boolean indexes = false;
    ClassPath.Owner owner = classPath.owner(type);
    if (owner == ClassPath.Owner.USER || owner == ClassPath.Owner.LIBRARY) {
      ParsedClass parsed = classPath.parse(Type.getInternalName(type));
      for (MethodNode method : parsed.node().methods) {
        if (hashesObjects(method)) {
          boolean isHashCode = method.name.equals("hashCode");
          (isHashCode ? cached : stored).addAll(parsed.facts(method).flows().hashFields());
          indexes |= !isHashCode && !method.name.equals("toString");
        }
      }
    }
    // A flag beside the cache would say that the zero is the hash.
    if (DeepAccess.fields(type).stream()
        .anyMatch(
            field -> field.getType() == boolean.class && field.getName().matches("(?i).*hash.*"))) {
      stored.addAll(cached);
    }
    cached.removeAll(stored);
    return new Habits(stored, cached, indexes);
  }

  private static boolean hashesObjects(MethodNode method) {
    for (AbstractInsnNode at : method.instructions) {
      Handle member = at instanceof MethodInsnNode ? MethodFacts.memberOf(at) : null;
      if (member != null && Flows.isHashOfObject(member)) {
        return true;
      }
    }
    return false;
  }
}
