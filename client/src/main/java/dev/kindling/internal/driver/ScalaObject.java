package dev.kindling.internal.driver;

import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One of the server's objects, used by name, since signatures differ between Scala 2.12 and 2.13
 * and fields are added with each Spark. Whatever goes wrong is an {@link IOException}.
 */
record ScalaObject(@Nullable Object value) {
  private interface Invocation {
    @Nullable Object run() throws ReflectiveOperationException;
  }

  static ScalaObject module(String name) throws IOException {
    return attempt(() -> load(name + "$").getField("MODULE$").get(null));
  }

  static ScalaObject create(String name, Object... arguments) throws IOException {
    Object[] plain = unwrapped(arguments);
    return attempt(
        () -> {
          Constructor<?> constructor = fitting(load(name).getConstructors(), name, plain);
          return constructor.newInstance(plain);
        });
  }

  static ScalaObject callStatic(String type, String name, Object... arguments) throws IOException {
    Object[] plain = unwrapped(arguments);
    return attempt(() -> fitting(load(type).getMethods(), name, plain).invoke(null, plain));
  }

  static ScalaObject option(@Nullable Object value) throws IOException {
    return value == null ? module("scala.None") : create("scala.Some", value);
  }

  static ScalaObject seq(List<?> items) throws IOException {
    ScalaObject list = module("scala.collection.immutable.Nil");
    for (int i = items.size() - 1; i >= 0; i--) {
      list = create("scala.collection.immutable.$colon$colon", items.get(i), list);
    }
    return list;
  }

  static ScalaObject map(Map<String, String> entries) throws IOException {
    ScalaObject map = module("scala.collection.immutable.Map").call("empty");
    for (var entry : entries.entrySet()) {
      map = map.call("updated", entry.getKey(), entry.getValue());
    }
    return map;
  }

  ScalaObject call(String name, Object... arguments) throws IOException {
    Object[] plain = unwrapped(arguments);
    Object target = Objects.requireNonNull(value, name);
    return attempt(
        () -> {
          Method method = fitting(target.getClass().getMethods(), name, plain);
          method.trySetAccessible();
          return method.invoke(target, plain);
        });
  }

  /** A copy of a case class with one field changed. */
  ScalaObject with(String field, Object changed) throws IOException {
    Constructor<?> primary =
        Arrays.stream(Objects.requireNonNull(value).getClass().getConstructors())
            .max(Comparator.comparingInt(Constructor::getParameterCount))
            .orElseThrow();
    int position =
        Arrays.stream(primary.getParameters()).map(Parameter::getName).toList().indexOf(field);
    if (position < 0) {
      throw new IOException(primary.getName() + " has no field " + field);
    }
    Object[] fields = new Object[primary.getParameterCount()];
    for (int i = 0; i < fields.length; i++) {
      fields[i] = i == position ? changed : call("productElement", i);
    }
    return attempt(() -> primary.newInstance(unwrapped(fields)));
  }

  /** The elements of an array, or of a Scala collection or option. */
  List<ScalaObject> items() throws IOException {
    if (value instanceof Object[] array) {
      return Arrays.stream(array).map(ScalaObject::new).toList();
    }
    List<ScalaObject> items = new ArrayList<>();
    for (ScalaObject rest = call("iterator"); rest.call("hasNext").isTrue(); ) {
      items.add(rest.call("next"));
    }
    return items;
  }

  List<String> texts() throws IOException {
    return items().stream().map(ScalaObject::text).toList();
  }

  Map<String, String> entries() throws IOException {
    Map<String, String> entries = new HashMap<>();
    for (ScalaObject pair : items()) {
      entries.put(pair.call("_1").text(), pair.call("_2").text());
    }
    return entries;
  }

  boolean is(String simpleClassName) {
    return value != null && value.getClass().getName().endsWith("." + simpleClassName);
  }

  boolean isTrue() {
    return Objects.equals(value, true);
  }

  String text() {
    return String.valueOf(value);
  }

  private static Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(name, true, ScalaObject.class.getClassLoader());
  }

  private static Object[] unwrapped(Object[] arguments) {
    return Arrays.stream(arguments)
        .map(argument -> argument instanceof ScalaObject wrapped ? wrapped.value : argument)
        .toArray();
  }

  private static <T extends Executable> T fitting(T[] candidates, String name, Object[] arguments)
      throws NoSuchMethodException {
    // A generic overload, such as a Scala function's apply(Object), fits too but is not the one
    // meant.
    return Arrays.stream(candidates)
        .filter(
            candidate ->
                candidate.getName().equals(name) && takes(candidate.getParameterTypes(), arguments))
        .min(
            Comparator.comparingInt(
                candidate ->
                    Collections.frequency(List.of(candidate.getParameterTypes()), Object.class)))
        .orElseThrow(() -> new NoSuchMethodException(name));
  }

  private static boolean takes(Class<?>[] types, Object[] arguments) {
    boolean fits = types.length == arguments.length;
    for (int i = 0; fits && i < types.length; i++) {
      fits = MethodType.methodType(types[i]).wrap().returnType().isInstance(arguments[i]);
    }
    return fits;
  }

  private static ScalaObject attempt(Invocation invocation) throws IOException {
    try {
      return new ScalaObject(invocation.run());
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof IOException io ? io : new IOException(e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new IOException(e);
    }
  }
}
