package dev.kindling.internal.ship;

import com.google.common.collect.Sets;
import dev.kindling.internal.util.Reflection;
import dev.kindling.internal.vector.Inference;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/** Finds the way from a function to a value that cannot travel, and words the refusal. */
final class CapturePath {
  private static final int MAX_OBJECTS = 500_000;

  private record Step(Object value, String name, @Nullable Step from) {}

  private CapturePath() {}

  static Unshippable refusal(String rootName, Object root, Object culprit, Reach reach) {
    Deque<String> path = new ArrayDeque<>();
    for (Step step = find(new Step(root, rootName, null), culprit, reach);
        step != null;
        step = step.from()) {
      path.addFirst(
          step.name()
              + (step.value().getClass().isHidden()
                  ? ""
                  : " (" + step.value().getClass().getSimpleName() + ")"));
    }
    Class<?> type = culprit.getClass();
    String fix;
    if (type.isHidden()) {
      fix =
          "Give the lambda a type that extends Serializable, or call a static method in its place.";
    } else if (reach.classPath().owner(Type.getInternalName(type)) == ClassPath.Owner.CLIENT) {
      fix =
          "A function sees only frames. Collect what it needs beforehand, and capture that Frame.";
    } else {
      fix =
          (reach.hierarchy().find(Type.getInternalName(type)).isPresent()
                  ? "Make the class implement Serializable"
                  : "Capture only the data that the function needs")
              + ", or build the value on the cluster with PerExecutor.of(() -> ...).";
    }
    return new Unshippable(
        (type.isHidden() ? "a lambda" : "a " + type.getName())
            + " cannot be sent to the cluster, because it is not serializable."
            + "\n  path: "
            + String.join(" -> ", path)
            + "\n  "
            + fix);
  }

  /** The step that reaches the culprit, or the root if the way leads through the JDK's insides. */
  @SuppressWarnings("ReferenceEquality")
  private static Step find(Step root, Object culprit, Reach reach) {
    Set<Object> seen = Sets.newIdentityHashSet();
    Deque<Step> waiting = new ArrayDeque<>(List.of(root));
    while (!waiting.isEmpty() && seen.size() < MAX_OBJECTS) {
      Step step = waiting.remove();
      if (step.value() == culprit) {
        return step;
      }
      forEachPart(
          step.value(),
          reach,
          (name, part) -> {
            if (part != null && !ValueStream.isValue(part) && seen.add(part)) {
              waiting.add(new Step(part, name, step));
            }
          });
    }
    return root;
  }

  private static void forEachPart(
      Object value, Reach reach, BiConsumer<String, @Nullable Object> visit) {
    Optional<SerializedLambda> lambda = ValueStream.lambdaOf(value);
    if (lambda.isPresent()) {
      for (int i = 0; i < lambda.get().getCapturedArgCount(); i++) {
        visit.accept(variableName(lambda.get(), i, reach), lambda.get().getCapturedArg(i));
      }
    } else if (value instanceof Map<?, ?> map) {
      // Keys are not shown: they are captured values, and may be secret.
      map.keySet().forEach(key -> visit.accept("a key", key));
      map.values().forEach(item -> visit.accept("a value", item));
    } else if (value instanceof Collection || value instanceof Object[]) {
      int index = 0;
      for (Object item : Objects.requireNonNull(Inference.elementsOf(value))) {
        visit.accept("[" + index++ + "]", item);
      }
    } else {
      fieldsOf(value, reach).stream()
          .filter(java.lang.reflect.Field::trySetAccessible)
          .forEach(
              field ->
                  visit.accept(
                      field
                          .getName()
                          .replaceFirst("^val\\$", "")
                          .replaceFirst("^this\\$\\d+", "this"),
                      Reflection.get(field, value)));
    }
  }

  /**
   * The fields that travel: those that serialization writes, or else those that reached code uses.
   */
  static List<java.lang.reflect.Field> fieldsOf(Object value, Reach reach) {
    return Stream.<Class<?>>iterate(value.getClass(), Objects::nonNull, Class::getSuperclass)
        .flatMap(type -> Arrays.stream(type.getDeclaredFields()))
        .filter(field -> !Modifier.isStatic(field.getModifiers()))
        .filter(
            field ->
                (value instanceof Serializable || value instanceof Record)
                    ? !Modifier.isTransient(field.getModifiers())
                    : reach
                        .hierarchy()
                        .find(Type.getInternalName(field.getDeclaringClass()))
                        .filter(
                            own ->
                                own.field(field.getName())
                                    .filter(own.keptFields::contains)
                                    .isPresent())
                        .isPresent())
        .toList();
  }

  /** The name in the source, if the class was compiled with its variables' names. */
  private static String variableName(SerializedLambda lambda, int position, Reach reach) {
    return reach
        .hierarchy()
        .resolve(lambda.getImplClass(), lambda.getImplMethodName(), lambda.getImplMethodSignature())
        .stream()
        .flatMap(member -> Stream.ofNullable(member.method().localVariables).flatMap(List::stream))
        .sorted(Comparator.comparingInt(variable -> variable.index))
        .skip(position)
        .findFirst()
        .map(variable -> variable.name)
        .orElse("captured value " + (position + 1));
  }
}
