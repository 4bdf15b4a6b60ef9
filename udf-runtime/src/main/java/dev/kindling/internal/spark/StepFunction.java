package dev.kindling.internal.spark;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import scala.runtime.AbstractFunction1;

/** A Scala function that belongs to one step of a plan, and is known by that step's name. */
abstract class StepFunction<A, R> extends AbstractFunction1<A, R> implements Serializable {
  private static final long serialVersionUID = 1;

  final String step;

  StepFunction(String step) {
    this.step = step;
  }

  /** By name, so that Spark finds a cached plan even after it has rebuilt its class loader. */
  @Override
  @SuppressWarnings("EqualsGetClass") // The same class of another loader is no instance of this.
  public final boolean equals(@Nullable Object other) {
    return other != null
        && other.getClass().getName().equals(getClass().getName())
        && other.toString().equals(step);
  }

  @Override
  public final int hashCode() {
    return step.hashCode();
  }

  @Override
  public final String toString() {
    return step;
  }
}
