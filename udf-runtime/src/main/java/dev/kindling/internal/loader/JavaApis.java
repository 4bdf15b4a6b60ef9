package dev.kindling.internal.loader;

import dev.kindling.internal.state.DeepAccess;
import java.lang.invoke.MethodType;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks that this JVM has the JDK classes and members that newer code uses. */
public final class JavaApis {
  private JavaApis() {}

  /** In place of a member: the descriptor lists all instance fields that the class must have. */
  public static final String LAYOUT = "<fields>";

  /** The entry that requires a class to have the instance fields that it has in this JVM. */
  public static String layoutOf(Class<?> type) {
    return type.getName() + " " + LAYOUT + " " + fieldsOf(type);
  }

  private static String fieldsOf(Class<?> type) {
    return DeepAccess.fields(type).stream()
        .filter(field -> !Modifier.isStatic(field.getModifiers()))
        .map(field -> field.getName() + ":" + field.getType().getName())
        .collect(Collectors.joining(","));
  }

  /** Those that are missing. Each is a class name, or a class, a member and its descriptor. */
  public static List<String> missing(List<String> apis) {
    return apis.stream()
        .map(api -> api.split(" ", -1))
        .filter(parts -> !exists(parts))
        .map(JavaApis::describe)
        .distinct()
        .toList();
  }

  private static String describe(String[] parts) {
    if (parts.length == 1) {
      return parts[0];
    }
    return parts[1].equals(LAYOUT) ? "the fields of a " + parts[0] : parts[0] + "." + parts[1];
  }

  private static boolean exists(String[] parts) {
    try {
      Class<?> type = Class.forName(parts[0], false, ClassLoader.getSystemClassLoader());
      if (parts.length > 1 && parts[1].equals(LAYOUT)) {
        return fieldsOf(type).equals(parts[2]);
      }
      return parts.length == 1
          || has(type, parts[1], parts[2])
          || has(Object.class, parts[1], parts[2]);
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  private static boolean has(Class<?> type, String name, String descriptor) {
    if (name.equals("<init>")) {
      return Arrays.stream(type.getDeclaredConstructors())
          .anyMatch(c -> describe(void.class, c).equals(descriptor));
    }
    boolean declared =
        descriptor.startsWith("(")
            ? Arrays.stream(type.getDeclaredMethods())
                .anyMatch(
                    m ->
                        m.getName().equals(name)
                            && (isPolymorphic(m)
                                || describe(m.getReturnType(), m).equals(descriptor)))
            : Arrays.stream(type.getDeclaredFields())
                .anyMatch(field -> field.getName().equals(name));
    return declared
        || Stream.concat(
                Stream.ofNullable(type.getSuperclass()), Arrays.stream(type.getInterfaces()))
            .anyMatch(parent -> has(parent, name, descriptor));
  }

  /** MethodHandle.invoke and its kin take any descriptor. */
  private static boolean isPolymorphic(Method method) {
    return method.isVarArgs() && Modifier.isNative(method.getModifiers());
  }

  private static String describe(Class<?> result, Executable member) {
    return MethodType.methodType(result, member.getParameterTypes()).toMethodDescriptorString();
  }
}
