package dev.kindling.internal.ship.state;

import dev.kindling.frame.FrameBuilder;
import dev.kindling.internal.loader.JavaApis;
import dev.kindling.internal.loader.Packages;
import dev.kindling.internal.ship.reach.ClassPath;
import dev.kindling.internal.ship.reach.Reach;
import dev.kindling.internal.ship.reach.Unshippable;
import dev.kindling.internal.state.DeepAccess;
import dev.kindling.internal.state.Factory;
import dev.kindling.internal.state.SerialHooks;
import dev.kindling.internal.state.StateFormat.LevelTag;
import dev.kindling.internal.state.StateFormat.Resolution;
import dev.kindling.internal.task.RecordAdapter;
import java.io.Externalizable;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/**
 * Decides how an ordinary object is copied, one class of its hierarchy at a time.
 *
 * <p>The rule is an exact copy of its fields, with no constructor or hook run. A class's own serial
 * form may lose or change anything, so it is used only where it is the JDK's, where the user's
 * class has transient fields to fill, or where the exact copy cannot be made, as with native
 * memory. Even then a library's stand-in from {@code writeReplace} must be seen to come back equal.
 */
final class Instances {
  private static final ClassValue<SerialHooks> HOOKS =
      new ClassValue<>() {
        @Override
        protected SerialHooks computeValue(Class<?> type) {
          return SerialHooks.of(type);
        }
      };

  private static final ClassValue<List<Field>> INSTANCE_FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          return DeepAccess.fields(type).stream()
              .filter(field -> !Modifier.isStatic(field.getModifiers()))
              .toList();
        }
      };

  private final ClassPath classPath;
  private final Reach reach;
  private final Graph graph;
  private final Hashes hashes;
  private final Set<Class<?>> useOwnForm;
  private final Set<Class<?>> met = new HashSet<>();
  private final Map<Class<?>, Boolean> exactFirst = new HashMap<>();
  private final Set<Class<?>> laidOut = new HashSet<>();
  private final Set<Class<?>> hooked = new HashSet<>();
  private final Map<Class<?>, Map<Class<?>, List<Field>>> ownFields = new HashMap<>();
  private final Map<Class<?>, Boolean> nativeUsers = new HashMap<>();
  private final Map<Class<?>, Node.Mutability> mutabilities = new HashMap<>();
  private final Set<String> javaApis = new TreeSet<>();

  /** {@code useOwnForm} holds the classes whose exact copy has been tried and has failed. */
  Instances(
      ClassPath classPath, Reach reach, Graph graph, Hashes hashes, Set<Class<?>> useOwnForm) {
    this.classPath = classPath;
    this.reach = reach;
    this.graph = graph;
    this.hashes = hashes;
    this.useOwnForm = useOwnForm;
  }

  /** Whether a class has a serial form that takes the place of its fields. */
  static boolean hasOwnForm(Class<?> type) {
    return !type.isArray()
        && !type.isHidden()
        && (HOOKS.get(type).writeReplace() != null || Externalizable.class.isAssignableFrom(type));
  }

  /** Whether a class that is not the JDK's takes any part in its own serialization. */
  static boolean hasHooks(Class<?> type) {
    return !JdkTypes.isJdk(type)
        && !type.isArray()
        && !type.isHidden()
        && (hasOwnForm(type)
            || Stream.<Class<?>>iterate(type, level -> !JdkTypes.isJdk(level), Class::getSuperclass)
                .anyMatch(level -> HOOKS.get(level).usesStream()));
  }

  /** Hooks may change values, order and views, so they are left out wherever the fields will do. */
  private boolean triesExactCopy(Class<?> type) {
    if (!hasHooks(type) || useOwnForm.contains(type)) {
      return false;
    }
    Method writeReplace = HOOKS.get(type).writeReplace();
    if (writeReplace != null && JdkTypes.isJdk(writeReplace.getDeclaringClass())) {
      return false;
    }
    // A library's readResolve may stand for an identity that no field shows.
    return graph.isUsers(type)
        ? !hasTransientField(type)
        : classPath.owner(type) == ClassPath.Owner.LIBRARY && HOOKS.get(type).readResolve() == null;
  }

  /** What the cluster's JDK must have for the JDK's objects among these. */
  Set<String> javaApis() {
    return javaApis;
  }

  /** Whether code that was reached later reads a field that was left out. */
  boolean missedAField() {
    return ownFields.entrySet().stream()
        .anyMatch(
            type ->
                type.getValue().entrySet().stream()
                    .anyMatch(
                        level ->
                            !level.getValue().equals(readFields(type.getKey(), level.getKey()))));
  }

  void shape(Node node) {
    Class<?> type = node.value.getClass();
    if (met.add(type)) {
      meet(node, type);
    }
    try {
      if (JdkTypes.isImmutableTable(node.value)) {
        node.levels = List.of(JdkLevels.immutableTable(graph, node));
      } else if (!node.helper && exactFirst.computeIfAbsent(type, this::triesExactCopy)) {
        copy(node, false);
      } else if (!hasOwnForm(type)) {
        copy(node, true);
      } else if (!takesOwnForm(node)) {
        copy(node, false);
      }
    } catch (Obstacle | Unshippable | InaccessibleObjectException | VirtualMachineError e) {
      throw e;
    } catch (Throwable e) {
      // The message might quote a value.
      throw new Obstacle(node, "reading it threw a " + e.getClass().getName());
    }
    boolean standsIn = node.helper && node.resolution == Resolution.REPLACE;
    node.mutability =
        standsIn
            ? Node.Mutability.SHALLOW
            : mutabilities.computeIfAbsent(type, key -> mutabilityOf(node));
  }

  private void meet(Node node, Class<?> type) {
    if (type.isHidden()) {
      throw new Obstacle(node, "the JVM generated its class");
    }
    switch (classPath.owner(type)) {
      case CLIENT ->
          throw new Obstacle(
              node,
              "Kindling's client does not exist there",
              "A function sees only frames. Collect what it needs beforehand, and capture that Frame.");
      case NOBODY ->
          throw new Obstacle(
              node, "its class has no file, as one that a mocking library makes has none");
      default -> {
        reach.values().instance(type);
        reach.settle();
      }
    }
    if (JdkTypes.isJdk(type) && Runtime.version().feature() > 17) {
      javaApis.add(type.getName());
    }
  }

  /** Tries the form that the class gives itself, and tells whether that is what travels. */
  private boolean takesOwnForm(Node node) throws Throwable {
    Class<?> type = node.value.getClass();
    Method writeReplace = HOOKS.get(type).writeReplace();
    Class<?> author = writeReplace == null ? type : writeReplace.getDeclaringClass();

    boolean trusted = JdkTypes.isJdk(author) || graph.isUsers(author) || node.helper;
    if (writeReplace != null
        && !trusted
        && type.getMethod("equals", Object.class).getDeclaringClass() == Object.class) {
      return false;
    }
    // As in serialization, a stand-in of the same class is not replaced again.
    boolean replaced = node.helper && node.holder != null && node.holder.value.getClass() == type;
    Object standIn =
        writeReplace == null || replaced ? node.value : DeepAccess.call(writeReplace, node.value);
    if (standIn == null || isSame(standIn, node.value)) {
      copyByOwnForm(node);
    } else if (trusted || comesBackEqual(standIn, node.value)) {
      Shaper.built(node, Factory.SAME, Node.Mutability.MUTABLE);
      node.items.add(graph.helper(node, standIn));
    } else {
      return false;
    }
    return true;
  }

  @SuppressWarnings("ReferenceEquality")
  private static boolean isSame(Object first, Object second) {
    return first == second;
  }

  private static boolean comesBackEqual(Object standIn, Object original) {
    Method readResolve = HOOKS.get(standIn.getClass()).readResolve();
    try {
      return original.equals(readResolve == null ? standIn : DeepAccess.call(readResolve, standIn));
    } catch (RuntimeException e) {
      return false;
    }
  }

  private void copyByOwnForm(Node node) throws Throwable {
    if (!(node.value instanceof Externalizable external)) {
      copy(node, true);
      return;
    }
    useHooks(node.value.getClass());
    HookOutput out = hookOutput(node, List.of());
    external.writeExternal(out);
    node.levels = List.of(new Node.Level(node.value.getClass(), LevelTag.EXTERNAL, out.items()));
    node.resolution = Resolution.REPLACE;
  }

  /** Without hooks, only the JDK's classes in the hierarchy get to use theirs. */
  private void copy(Node node, boolean withHooks) throws Throwable {
    Class<?> type = node.value.getClass();
    List<Node.Level> levels = new ArrayList<>(2);
    for (Class<?> level = type; level != Object.class; level = level.getSuperclass()) {
      Node.Level share =
          JdkTypes.isJdk(level) ? jdkLevel(node, level) : level(node, level, withHooks);
      if (share != null) {
        levels.add(0, share);
      }
    }
    node.levels = levels;
    Method readResolve = HOOKS.get(type).readResolve();
    if (readResolve == null || !withHooks) {
      return;
    }
    // The user's readResolve mostly restores an identity, which one graph never lost.
    if (node.helper || !graph.isUsers(readResolve.getDeclaringClass())) {
      node.resolution = Resolution.REPLACE;
    } else if (hasTransientField(type)) {
      node.resolution = Resolution.ABSORB;
    }
    if (node.resolution != Resolution.NONE) {
      useHooks(type);
    }
  }

  private Node.@Nullable Level jdkLevel(Node node, Class<?> level) throws Throwable {
    if (JdkLevels.knows(level)) {
      return JdkLevels.of(graph, node, level);
    }
    if (level
        .getName()
        .matches(
            "java\\.util\\.concurrent\\.atomic\\.(Striped64|(Long|Double)(Adder|Accumulator))")) {
      // This is a subclass, which does not inherit the private writeReplace that these rely on.
      return fieldsLevel(node, level, instanceFields(level));
    }
    if (Serializable.class.isAssignableFrom(level)) {
      return HOOKS.get(level).usesStream()
          ? hookLevel(node, level)
          : fieldsLevel(node, level, serialFields(level));
    }
    List<Field> fields = instanceFields(level);
    // An abstract collection's own fields are views and counts that are made again on demand.
    if (Modifier.isAbstract(level.getModifiers())
        && (fields.stream().allMatch(Instances::isTransient) || isCoveredBySubclass(node, level))) {
      return null;
    }
    if (!JdkTypes.isPlainData(level)) {
      throw new Obstacle(
          node,
          level == node.value.getClass()
              ? (node.value instanceof Iterator || node.value instanceof Matcher
                  ? "it is in the middle of another object"
                  : "it belongs to this JVM")
              : "it is a " + level.getName() + ", which belongs to this JVM");
    }
    if (laidOut.add(level)) {
      javaApis.add(JavaApis.layoutOf(level));
    }
    return fieldsLevel(node, level, fields);
  }

  /**
   * Whether the serial form of one of the JDK's subclasses, such as StringBuilder, holds a class's
   * share.
   */
  private static boolean isCoveredBySubclass(Node node, Class<?> level) {
    return Stream.<Class<?>>iterate(
            node.value.getClass(), type -> type != level, Class::getSuperclass)
        .anyMatch(type -> JdkTypes.isJdk(type) && Serializable.class.isAssignableFrom(type));
  }

  private Node.@Nullable Level level(Node node, Class<?> level, boolean withHooks)
      throws Throwable {
    if (withHooks && HOOKS.get(level).usesStream()) {
      useHooks(node.value.getClass());
      return hookLevel(node, level);
    }
    Class<?> type = node.value.getClass();
    boolean own = graph.isUsers(level);
    boolean serializable = withHooks && Serializable.class.isAssignableFrom(level);
    List<Field> fields;
    if (own) {
      fields =
          ownFields
              .computeIfAbsent(type, key -> new HashMap<>())
              .computeIfAbsent(level, key -> readFields(type, level));
    } else {
      fields =
          instanceFields(level).stream()
              .filter(field -> !serializable || !isTransient(field))
              .toList();
    }
    if (own || !serializable) {
      requireNoAddress(node, level, fields);
    }
    return fieldsLevel(node, level, hashes.check(node, level, fields, !withHooks));
  }

  /**
   * The fields of the user's class that any code can read. The others stay here: they may be
   * secret.
   */
  private List<Field> readFields(Class<?> type, Class<?> level) {
    boolean isEnum = Enum.class.isAssignableFrom(type);
    return instanceFields(level).stream()
        .filter(field -> (isEnum || !isTransient(field)) && reach.fields().isRead(field, type))
        .toList();
  }

  private void requireNoAddress(Node node, Class<?> level, List<Field> fields) {
    for (Field field : fields) {
      if (field.getType() == long.class
          && !Long.valueOf(0).equals(DeepAccess.get(field, node.value))
          && nativeUsers.computeIfAbsent(level, this::usesNativeCode)) {
        throw new Obstacle(
            node, "its field " + field.getName() + " may be an address in this process");
      }
    }
  }

  private boolean usesNativeCode(Class<?> type) {
    ClassPath.Owner owner = classPath.owner(type);
    String name = Type.getInternalName(type);
    // The user's class is suspected by the company that it keeps only if it has a serial form to
    // fall back on.
    if (owner != ClassPath.Owner.LIBRARY && !(owner == ClassPath.Owner.USER && hasHooks(type))) {
      return owner == ClassPath.Owner.USER && classPath.parse(name).hasNativeMethods();
    }
    return classPath.mentions(name).types().stream()
        .anyMatch(
            other ->
                other.equals("sun/misc/Unsafe")
                    || (Set.of(ClassPath.Owner.LIBRARY, ClassPath.Owner.USER)
                            .contains(classPath.owner(other))
                        && classPath.mentions(other).hasNativeMethods()));
  }

  private Node.@Nullable Level fieldsLevel(Node node, Class<?> level, List<Field> fields) {
    return fields.isEmpty()
        ? null
        : new Node.Level(level, LevelTag.FIELDS, List.of(graph.fields(node, fields)));
  }

  private Node.Level hookLevel(Node node, Class<?> level) throws Throwable {
    HookOutput out = hookOutput(node, serialFields(level));
    MethodHandle writeObject = HOOKS.get(level).writeObject();
    if (writeObject == null) {
      out.defaultWriteObject();
    } else {
      writeObject.invokeExact(node.value, (ObjectOutputStream) out);
    }
    return new Node.Level(level, LevelTag.HOOK, out.items());
  }

  private HookOutput hookOutput(Node node, List<Field> defaults) throws IOException {
    return new HookOutput(
        (value, place) -> graph.part(node, value, place, Object.class),
        () -> graph.fields(node, defaults));
  }

  private void useHooks(Class<?> type) {
    if (hooked.add(type)) {
      reach.values().serialHooks(type);
    }
  }

  /**
   * What is known before all code has been reached. {@link Sections} decides the user's own
   * classes.
   */
  private Node.Mutability mutabilityOf(Node node) {
    Class<?> type = node.value.getClass();
    if (type == RecordAdapter.class) {
      return Node.Mutability.SHALLOW;
    }
    if (JdkTypes.isValue(node.value) || Packages.homeOf(type.getName()) == Packages.Home.RUNTIME) {
      return type == FrameBuilder.class ? Node.Mutability.MUTABLE : Node.Mutability.FROZEN;
    }
    if (JdkTypes.isImmutableHolder(type)) {
      return Node.Mutability.SHALLOW;
    }
    for (Class<?> level = type;
        level != Object.class && level != Enum.class && level != Record.class;
        level = level.getSuperclass()) {
      Predicate<Field> changes =
          graph.isUsers(level)
              ? Instances::isTransient
              : field -> isTransient(field) || !Modifier.isFinal(field.getModifiers());
      if (JdkTypes.isJdk(level)
          || node.factory != null
          || instanceFields(level).stream().anyMatch(changes)) {
        return Node.Mutability.MUTABLE;
      }
    }
    return Node.Mutability.SHALLOW;
  }

  private static List<Field> serialFields(Class<?> level) {
    return Arrays.stream(ObjectStreamClass.lookup(level).getFields())
        .map(field -> DeepAccess.findField(level, field.getName()))
        .filter(Objects::nonNull)
        .toList();
  }

  static List<Field> instanceFields(Class<?> level) {
    return INSTANCE_FIELDS.get(level);
  }

  private boolean hasTransientField(Class<?> type) {
    return Stream.<Class<?>>iterate(type, graph::isUsers, Class::getSuperclass)
        .flatMap(level -> instanceFields(level).stream())
        .anyMatch(Instances::isTransient);
  }

  private static boolean isTransient(Field field) {
    return Modifier.isTransient(field.getModifiers());
  }
}
