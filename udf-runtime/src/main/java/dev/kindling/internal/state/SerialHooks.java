package dev.kindling.internal.state;

import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

/**
 * The methods by which a serializable class takes part in its own copying.
 *
 * @param writeObject declared by the class itself, as is {@code readObject}
 * @param writeReplace declared or inherited, as is {@code readResolve}
 */
public record SerialHooks(
    @Nullable MethodHandle writeObject,
    @Nullable MethodHandle readObject,
    @Nullable Method writeReplace,
    @Nullable Method readResolve) {

  public static SerialHooks of(Class<?> type) {
    if (!Serializable.class.isAssignableFrom(type) || Enum.class.isAssignableFrom(type)) {
      return new SerialHooks(null, null, null, null);
    }
    return new SerialHooks(
        own(type, "writeObject", ObjectOutputStream.class),
        own(type, "readObject", ObjectInputStream.class),
        inherited(type, "writeReplace"),
        inherited(type, "readResolve"));
  }

  public boolean usesStream() {
    return writeObject != null || readObject != null;
  }

  private static @Nullable MethodHandle own(Class<?> type, String name, Class<?> stream) {
    try {
      Method method = type.getDeclaredMethod(name, stream);
      return type.isRecord()
              || !Modifier.isPrivate(method.getModifiers())
              || Modifier.isStatic(method.getModifiers())
          ? null
          : DeepAccess.lookupIn(type)
              .unreflect(method)
              .asType(MethodType.methodType(void.class, Object.class, stream));
    } catch (NoSuchMethodException e) {
      return null;
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private static @Nullable Method inherited(Class<?> type, String name) {
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      for (Method method : level.getDeclaredMethods()) {
        if (method.getName().equals(name) && method.getParameterCount() == 0) {
          return applies(method, type) ? method : null;
        }
      }
    }
    return null;
  }

  /** The rule of the serialization specification. */
  private static boolean applies(Method method, Class<?> type) {
    int modifiers = method.getModifiers();
    Class<?> owner = method.getDeclaringClass();
    if (method.getReturnType() != Object.class || Modifier.isStatic(modifiers)) {
      return false;
    }
    if (Modifier.isPrivate(modifiers)) {
      return owner == type;
    }
    return Modifier.isPublic(modifiers)
        || Modifier.isProtected(modifiers)
        || owner.getPackageName().equals(type.getPackageName());
  }
}
