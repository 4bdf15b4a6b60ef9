package dev.kindling.internal.loader;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the client writes into a function's object streams, besides the user's objects. */
public sealed interface Entry extends Serializable {
  /** The suffix of the class that holds an interface's fields, which could not be set in place. */
  String HOLDER = "$KindlingStatics";

  /** The prefix of the method that repeats a static field's initializer. */
  String INITIALIZER = "kindling$init$";

  /** The function itself. */
  record Root(Object function) implements Entry {}

  /** Sets a field of an object, or with no target a static field. */
  record Assign(String owner, String field, @Nullable Object target, @Nullable Object value)
      implements Entry {}

  /** Sets a static field by running its initializer again. */
  record Recompute(String owner, String field) implements Entry {}

  /** Stands for the value of a static field, so that the two stay one object. */
  record StaticValue(String owner, String field) implements Entry {}

  /** Stands for an object that is not serializable. Its fields follow as {@link Assign}. */
  record Shell(Class<?> type) implements Entry {}

  /** Stands for a record that is not serializable. */
  record RecordCopy(Class<?> type, List<@Nullable Object> components) implements Entry {}
}
