package dev.kindling.internal.loader;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/** Links the pattern switches of Java 21 and later, which Java 17's own bootstraps cannot. */
public final class PatternSwitches {
  private PatternSwitches() {}

  /** Takes the place of both {@code SwitchBootstraps.typeSwitch} and {@code enumSwitch}. */
  public static CallSite link(
      MethodHandles.Lookup caller, String name, MethodType type, Object... labels)
      throws ReflectiveOperationException {
    MethodHandle select =
        MethodHandles.lookup()
            .findStatic(
                PatternSwitches.class,
                "select",
                MethodType.methodType(int.class, Object.class, int.class, Object[].class));
    return new ConstantCallSite(
        MethodHandles.insertArguments(select, 2, (Object) labels).asType(type));
  }

  /** The index of the first label from {@code restart} on that matches, or -1 for null. */
  static int select(@Nullable Object value, int restart, Object[] labels) {
    if (value == null) {
      return -1;
    }
    int index = restart;
    while (index < labels.length && !matches(value, labels[index])) {
      index++;
    }
    return index;
  }

  private static boolean matches(Object value, Object label) {
    if (label instanceof Class<?> type) {
      return (type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type)
          .isInstance(value);
    }
    if (value instanceof Enum<?> constant) {
      return label.equals(constant.name())
          || label.equals(constant.describeConstable().orElse(null));
    }
    if (label instanceof Integer number) {
      return value instanceof Character c
          ? c.charValue() == number
          : value instanceof Number n && n.intValue() == number;
    }
    return label.equals(value);
  }
}
