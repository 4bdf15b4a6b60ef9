package dev.kindling.internal.ship.state;

import dev.kindling.internal.loader.Packages;
import dev.kindling.internal.ship.reach.ClassPath;
import dev.kindling.internal.ship.reach.Reach;
import dev.kindling.internal.state.DeepAccess;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;

/**
 * The objects that are static final fields of classes which initialize themselves on the cluster.
 * Code compares with those by identity, as with a sentinel or a singleton, so they travel by name.
 */
final class Constants {
  private final ClassPath classPath;
  private final Reach reach;
  private final IdentityHashMap<Object, Field> fields = new IdentityHashMap<>();
  private final Set<Class<?>> searched = new HashSet<>();
  private final Set<Handle> followed = new HashSet<>();
  private int followedOfReach;

  Constants(ClassPath classPath, Reach reach) {
    this.classPath = classPath;
    this.reach = reach;
  }

  /**
   * The field whose value this is, among those that its class, its holders or the function can
   * name.
   */
  @Nullable Field find(Object value) {
    if (value instanceof Enum<?> constant && isForeign(constant.getDeclaringClass())) {
      return DeepAccess.findField(constant.getDeclaringClass(), constant.name());
    }
    followReach();
    search(value.getClass());
    return fields.get(value);
  }

  /** Whether an object that was taken for an ordinary one has turned out to be a constant. */
  boolean anyIs(Predicate<Object> copied) {
    followReach();
    return fields.keySet().stream().anyMatch(copied);
  }

  private boolean isForeign(Class<?> type) {
    return classPath.owner(type) != ClassPath.Owner.USER || reach.isImported(type);
  }

  private void followReach() {
    if (reach.statics().foreign().size() > followedOfReach) {
      followedOfReach = reach.statics().foreign().size();
      reach.statics().foreign().forEach(this::follow);
    }
  }

  private void search(Class<?> type) {
    if (type.isArray() || !searched.add(type)) {
      return;
    }
    if (type.isHidden()) {
      search(type.getNestHost());
    } else if (type == HashSet.class) {
      add(DeepAccess.field(type, "PRESENT"));
    } else if (type == java.util.concurrent.ForkJoinPool.class) {
      add(DeepAccess.field(type, "common"));
    } else if (type.getName().matches("java\\.util\\.Optional(Int|Long|Double)?")) {
      add(DeepAccess.field(type, "EMPTY"));
    } else if (type == java.io.PrintStream.class) {
      Stream.of("out", "err").forEach(name -> add(DeepAccess.field(System.class, name)));
    } else if (classPath.owner(type) == ClassPath.Owner.LIBRARY) {
      String name = Type.getInternalName(type);
      DeepAccess.fields(type).forEach(this::add);
      classPath.mentions(name).objectFields().forEach(this::follow);
      Stream.ofNullable(type.getEnclosingClass()).forEach(this::search);
    } else if (JdkTypes.isJdk(type) && !Serializable.class.isAssignableFrom(type)) {
      // A serializable one is copied, since the cluster's JDK may lack the constant.
      DeepAccess.fields(type).stream()
          .filter(field -> Modifier.isPublic(field.getModifiers()))
          .forEach(this::add);
    }
    Stream.ofNullable(type.getSuperclass()).forEach(this::search);
  }

  private void follow(Handle use) {
    if (!followed.add(use) || classPath.owner(use.getOwner()) == ClassPath.Owner.NOBODY) {
      return;
    }
    try {
      Class<?> owner = classPath.load(use.getOwner());
      if (isForeign(owner) && classPath.owner(owner) != ClassPath.Owner.CLIENT) {
        add(DeepAccess.field(owner, use.getName()));
      }
    } catch (LinkageError e) {
      // An optional dependency is missing, so the class has not been used and holds nothing.
    }
  }

  private void add(Field field) {
    int constant = Modifier.STATIC | Modifier.FINAL;
    if ((field.getModifiers() & constant) != constant
        || field.getType().isPrimitive()
        || !DeepAccess.isInitialized(field.getDeclaringClass())) {
      return;
    }
    Object value = DeepAccess.get(field, null);
    // A library may have computed a value, such as the default locale, that differs on the cluster.
    boolean mayDiffer =
        value != null && JdkTypes.isValue(value) && !JdkTypes.isJdk(field.getDeclaringClass());
    // With no provider here, every logger of SLF4J is its one constant that does nothing.
    if (value != null
        && !mayDiffer
        && !value.getClass().getName().equals(Packages.SLF4J + ".helpers.NOPLogger")) {
      fields.putIfAbsent(value, field);
    }
  }
}
