package dev.kindling.internal.loader;

import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** The values that the client's thread had in a function's thread-local variables. */
final class ThreadLocals {
  private final IdentityHashMap<ThreadLocal<@Nullable Object>, @Nullable Object> values =
      new IdentityHashMap<>();

  void add(ThreadLocal<@Nullable Object> variable, @Nullable Object value) {
    values.put(variable, value);
  }

  /** Gives them to this thread. */
  void enter() {
    values.forEach(ThreadLocal::set);
  }

  /** Takes them back as they are now, so that no two threads ever have one. */
  void leave() {
    values.replaceAll((variable, before) -> variable.get());
    values.keySet().forEach(ThreadLocal::remove);
  }
}
