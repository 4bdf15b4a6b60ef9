package dev.kindling.internal.state;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes fields that reflection keeps closed: those of the JDK's classes, of records, and
 * static final ones. Thread-safe.
 *
 * <p>Plain reflection is tried first. The rest goes through the JDK's own unrestricted lookup.
 * Spark opens {@code java.lang.invoke} on every executor, so there the lookup is simply read. A
 * client has no such flag, and gets one from {@code sun.reflect.ReflectionFactory}, which the JDK
 * keeps for serialization libraries. A JDK that allows neither gives an error that names the flag.
 */
public final class DeepAccess {
  private static final int UNRESTRICTED = -1;
  private static final Map<Field, MethodHandle> JDK_GETTERS = new ConcurrentHashMap<>();

  private static final ClassValue<Map<String, Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected Map<String, Field> computeValue(Class<?> type) {
          Map<String, Field> fields = new TreeMap<>();
          for (Field field : type.getDeclaredFields()) {
            fields.put(field.getName(), field);
          }
          return fields;
        }
      };

  private static volatile @Nullable Access access;

  private record Access(
      MethodHandles.Lookup lookup, MethodHandle allocate, MethodHandle isUninitialized) {}

  /** Sets one field. The owner of a static field is null. */
  interface Setter {
    void set(@Nullable Object owner, @Nullable Object value);
  }

  /** Sets any field. */
  interface Writer {
    void set(Field field, @Nullable Object owner, @Nullable Object value);
  }

  private DeepAccess() {}

  /** A lookup with all the rights of a class's own code. */
  public static MethodHandles.Lookup lookupIn(Class<?> type) {
    return access().lookup().in(type);
  }

  /** The fields that a class itself declares, in the order of their names. */
  public static Collection<Field> fields(Class<?> type) {
    return FIELDS.get(type).values();
  }

  public static @Nullable Field findField(Class<?> type, String name) {
    return FIELDS.get(type).get(name);
  }

  /** The field of that name in a class or its nearest superclass. */
  public static Field field(Class<?> type, String name) {
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      Field field = findField(level, name);
      if (field != null) {
        return field;
      }
    }
    throw new NoSuchFieldError(type.getName() + "." + name);
  }

  public static @Nullable Object get(Field field, @Nullable Object owner) {
    try {
      if (field.trySetAccessible()) {
        return field.get(owner);
      }
      MethodHandle getter = JDK_GETTERS.get(field);
      if (getter == null) {
        getter = access().lookup().unreflectGetter(field);
        if (Modifier.isStatic(field.getModifiers())) {
          getter = MethodHandles.dropArguments(getter, 0, Object.class);
        }
        getter = getter.asType(MethodType.genericMethodType(1));
        JDK_GETTERS.put(field, getter);
      }
      return (Object) getter.invokeExact(owner);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** The value of a field that is never null. */
  public static Object require(Object owner, String name) {
    return Objects.requireNonNull(named(owner, name), name);
  }

  /** The value of the instance field of that name. */
  public static @Nullable Object named(Object owner, String name) {
    return get(field(owner.getClass(), name), owner);
  }

  /** Sets a field once. To set it often, keep its {@link #setter}. */
  public static void set(Field field, @Nullable Object owner, @Nullable Object value) {
    setter(field).set(owner, value);
  }

  static Setter setter(Field field) {
    Class<?> type = field.getDeclaringClass();
    boolean isStatic = Modifier.isStatic(field.getModifiers());
    MethodHandle handle;
    try {
      handle =
          isStatic
              ? MethodHandles.dropArguments(
                  access().lookup().findStaticSetter(type, field.getName(), field.getType()),
                  0,
                  Object.class)
              : access().lookup().findSetter(type, field.getName(), field.getType());
    } catch (ReflectiveOperationException e) {
      throw unchecked(e);
    }
    MethodHandle general =
        handle.asType(MethodType.methodType(void.class, Object.class, Object.class));
    return (owner, value) -> {
      try {
        general.invokeExact(owner, value);
      } catch (Throwable e) {
        throw unchecked(e);
      }
    };
  }

  /** Copies the instance fields that one class declares. */
  public static void copyFields(Class<?> level, Object from, Object to) {
    copyFields(level, from, to, DeepAccess::set);
  }

  static void copyFields(Class<?> level, Object from, Object to, Writer writer) {
    for (Field field : fields(level)) {
      if (!Modifier.isStatic(field.getModifiers())) {
        writer.set(field, to, get(field, from));
      }
    }
  }

  /** An instance on which no constructor has run. */
  public static Object allocate(Class<?> type) {
    try {
      return (Object) access().allocate().invokeExact(type);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** Whether a class's static initializer has run. Asking does not run it. */
  public static boolean isInitialized(Class<?> type) {
    try {
      return !(boolean) access().isUninitialized().invokeExact(type);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** Calls a method or constructor of any visibility. A receiver is the first argument. */
  public static @Nullable Object call(Executable member, @Nullable Object... arguments) {
    try {
      MethodHandles.Lookup lookup = access().lookup();
      MethodHandle handle =
          member instanceof Method method
              ? lookup.unreflect(method)
              : lookup.unreflectConstructor((Constructor<?>) member);
      return handle.asFixedArity().invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** Calls the method of that name and number of parameters that the receiver's class declares. */
  public static @Nullable Object callOn(
      Object receiver, Class<?> type, String name, Object... arguments) {
    for (Method method : type.getDeclaredMethods()) {
      if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
        return call(method, Stream.concat(Stream.of(receiver), Arrays.stream(arguments)).toArray());
      }
    }
    throw new NoSuchMethodError(type.getName() + "." + name);
  }

  /** Throws an error as it is, and gives any exception as an unchecked one. */
  public static RuntimeException unchecked(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    return failure instanceof RuntimeException own ? own : new IllegalStateException(failure);
  }

  private static Access access() {
    Access known = access;
    if (known == null) {
      known = open();
      access = known;
    }
    return known;
  }

  private static Access open() {
    try {
      MethodHandles.Lookup lookup = unrestrictedLookup();
      Class<?> type = Class.forName("jdk.internal.misc.Unsafe");
      Object unsafe = lookup.findStatic(type, "getUnsafe", MethodType.methodType(type)).invoke();
      return new Access(
          lookup,
          lookup.bind(unsafe, "allocateInstance", MethodType.methodType(Object.class, Class.class)),
          lookup.bind(
              unsafe, "shouldBeInitialized", MethodType.methodType(boolean.class, Class.class)));
    } catch (Throwable e) {
      throw new InaccessibleObjectException(
          "this JVM does not let Kindling copy the JDK's objects ("
              + e
              + "). Start it with --add-opens java.base/java.lang.invoke=ALL-UNNAMED.");
    }
  }

  private static MethodHandles.Lookup unrestrictedLookup() throws ReflectiveOperationException {
    Class<MethodHandles.Lookup> type = MethodHandles.Lookup.class;
    Field ready = type.getDeclaredField("IMPL_LOOKUP");
    if (ready.trySetAccessible()) {
      return type.cast(ready.get(null));
    }
    Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
    Constructor<?> constructor =
        (Constructor<?>)
            factory
                .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                .invoke(
                    factory.getMethod("getReflectionFactory").invoke(null),
                    type,
                    type.getDeclaredConstructor(Class.class, Class.class, int.class));
    return type.cast(constructor.newInstance(Object.class, null, UNRESTRICTED));
  }
}
