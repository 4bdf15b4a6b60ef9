package dev.kindling.internal.loader;

import dev.kindling.internal.state.DeepAccess;
import dev.kindling.udf.PerExecutor;

/** Kindling's view of the insides of a {@link PerExecutor}, which its users do not get. */
public final class PerExecutors {
  private PerExecutors() {}

  public static String id(PerExecutor<?> shared) {
    return (String) DeepAccess.require(shared, "id");
  }

  public static PerExecutor.Recipe<?> recipe(PerExecutor<?> shared) {
    return (PerExecutor.Recipe<?>) DeepAccess.require(shared, "recipe");
  }

  /** Drops the value, so that the next use builds another. */
  static void forget(PerExecutor<?> shared) {
    DeepAccess.set(DeepAccess.field(PerExecutor.class, "value"), shared, null);
  }
}
