package dev.kindling.internal.spark;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * This JVM's SparkContext. It is called by reflection, because a sandbox for functions may have
 * only the Connect client's empty class of that name.
 */
record DriverContext(Object context) {
  /** Nothing on an executor, or in a sandbox. */
  static Optional<DriverContext> active() {
    try {
      Object module = Class.forName("org.apache.spark.SparkContext$").getField("MODULE$").get(null);
      var active = (scala.Option<?>) module.getClass().getMethod("getActive").invoke(module);
      return active.isDefined() ? Optional.of(new DriverContext(active.get())) : Optional.empty();
    } catch (ReflectiveOperationException | SecurityException e) {
      return Optional.empty();
    }
  }

  /** A property that the jobs of this thread would get. */
  @Nullable String localProperty(String name) {
    try {
      return (String)
          context.getClass().getMethod("getLocalProperty", String.class).invoke(context, name);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
