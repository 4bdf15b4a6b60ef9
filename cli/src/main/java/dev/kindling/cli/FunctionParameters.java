package dev.kindling.cli;

import com.google.common.primitives.Primitives;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.lang.model.SourceVersion;

/** Gives a Java function the values of {@code --param}, as static fields that travel with it. */
final class FunctionParameters {
  private FunctionParameters() {}

  /** Source text that declares a field for each parameter that a lambda names. It has no value. */
  static String declarations(String lambda, Map<String, Object> values) {
    StringBuilder fields = new StringBuilder();
    values.forEach(
        (name, value) -> {
          if (SourceVersion.isName(name) && mentions(lambda, name)) {
            String type = Primitives.unwrap(value.getClass()).getCanonicalName();
            fields.append("static ").append(type).append(' ').append(name).append("; ");
          }
        });
    return fields.toString();
  }

  static boolean mentions(String text, String word) {
    return Pattern.compile("(?<!\\w)" + Pattern.quote(word) + "(?!\\w)").matcher(text).find();
  }

  /** Sets the static fields that have the parameters' names, and gives those names. */
  static Set<String> assign(Class<?> owner, Map<String, Object> values)
      throws IllegalAccessException {
    Map<Field, Object> taken = new LinkedHashMap<>();
    for (Field field : owner.getDeclaredFields()) {
      Object value = values.get(field.getName());
      if (value != null) {
        requireFit(field, value);
        taken.put(field, value);
      }
    }
    // The first of these runs the initializer, which reads all the values.
    for (Map.Entry<Field, Object> entry : taken.entrySet()) {
      entry.getKey().setAccessible(true);
      entry.getKey().set(null, entry.getValue());
    }
    return taken.keySet().stream().map(Field::getName).collect(Collectors.toSet());
  }

  private static void requireFit(Field field, Object value) {
    String name = field.getName();
    String where = field.getDeclaringClass().getSimpleName() + "." + name;
    if (!Modifier.isStatic(field.getModifiers()) || Modifier.isFinal(field.getModifiers())) {
      throw new IllegalArgumentException(
          "--param " + name + ": the field " + where + " must be static, and not final.");
    }
    // Reflection would also widen a long to a double, which may round it.
    if (!Primitives.wrap(field.getType()).isInstance(value)) {
      String wanted = Primitives.unwrap(field.getType()).getSimpleName();
      throw new IllegalArgumentException(
          "--param %s: the field %s is of type %s, but the value is of type %s. Give its type, as in --param %s:%s=..."
              .formatted(
                  name,
                  where,
                  wanted,
                  Primitives.unwrap(value.getClass()).getSimpleName(),
                  name,
                  Primitives.unwrap(field.getType()).isPrimitive() ? wanted : "TYPE"));
    }
  }
}
