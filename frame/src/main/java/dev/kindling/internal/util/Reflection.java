package dev.kindling.internal.util;

import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The few reflective calls that Kindling makes on users' classes. */
public final class Reflection {
  private Reflection() {}

  public static Constructor<?> canonicalConstructor(Class<?> record) {
    Class<?>[] types =
        Arrays.stream(record.getRecordComponents())
            .map(RecordComponent::getType)
            .toArray(Class<?>[]::new);
    try {
      Constructor<?> constructor = record.getDeclaredConstructor(types);
      constructor.setAccessible(true);
      return constructor;
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The fields that hold a record's components, in order. */
  public static List<java.lang.reflect.Field> componentFields(Class<?> record) {
    List<java.lang.reflect.Field> fields = new ArrayList<>();
    for (RecordComponent part : record.getRecordComponents()) {
      try {
        fields.add(record.getDeclaredField(part.getName()));
      } catch (NoSuchFieldException e) {
        throw new IllegalStateException(e);
      }
    }
    return fields;
  }

  /** Calls a constructor, letting its own unchecked exception through. */
  public static Object construct(Constructor<?> constructor, @Nullable Object... arguments) {
    try {
      return constructor.newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw e.getCause() instanceof RuntimeException own ? own : new IllegalStateException(e);
    }
  }

  /** Reads a field of any visibility. The owner of a static field is null. */
  public static @Nullable Object get(java.lang.reflect.Field field, @Nullable Object owner) {
    try {
      field.setAccessible(true);
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
