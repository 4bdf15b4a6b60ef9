package dev.kindling.udf;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Functions from values to a value. Arguments and results are the plain Java values that {@link
 * dev.kindling.frame.DataType} names, and any of them may be null.
 */
public final class Scalar {
  private Scalar() {}

  /** A function of one argument. */
  @FunctionalInterface
  public interface Of1<A> extends Serializable {
    /** Computes the value for one row. */
    @Nullable Object apply(A a) throws Exception;
  }

  /** A function of two arguments. */
  @FunctionalInterface
  public interface Of2<A, B> extends Serializable {
    /** Computes the value for one row. */
    @Nullable Object apply(A a, B b) throws Exception;
  }

  /** A function of three arguments. For more, pass a struct: it arrives as a Row. */
  @FunctionalInterface
  public interface Of3<A, B, C> extends Serializable {
    /** Computes the value for one row. */
    @Nullable Object apply(A a, B b, C c) throws Exception;
  }
}
