package dev.kindling;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.JavaFunction;
import dev.kindling.internal.plan.Symbolic;
import dev.kindling.internal.verbs.Applies;
import dev.kindling.udf.Scalar;
import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A Java function of values, to use in expressions or, after {@link Spark#register}, in SQL. It
 * ships as the function of an {@code apply} does, when a verb is given it. Its arguments convert to
 * their declared types only without loss. A column that it computes has one value for each row of a
 * query, but each query, and each retried task, calls it again.
 *
 * <pre>{@code
 * Udf initials = Udf.of("name string", "string", (String name) -> name.substring(0, 1));
 * people.mutate("initial", initials.call(col("name")));
 * }</pre>
 */
public final class Udf {
  private final JavaFunction term;

  private Udf(Schema arguments, int count, DataType result, Serializable function) {
    this.term =
        Calls.named(
            "Udf.of",
            () -> {
              if (arguments.size() != count) {
                throw new IllegalArgumentException(
                    "`arguments` declares "
                        + arguments.size()
                        + ", but the function takes "
                        + count
                        + ".");
              }
              Applies.requireCarried(arguments, "`arguments`");
              Applies.requireCarried(Schema.of(new Field("result", result)), "the function");
              return new JavaFunction(arguments, result, function);
            });
  }

  private Udf(String arguments, int count, String result, Serializable function) {
    this(
        Calls.named("Udf.of", () -> Calls.schema("arguments", arguments)),
        count,
        Calls.named("Udf.of", () -> DataType.parse(result)),
        function);
  }

  /** A function of one value. The arguments and the result's type are Spark DDL. */
  public static <A> Udf of(String arguments, String result, Scalar.Of1<A> function) {
    return new Udf(arguments, 1, result, function);
  }

  /** A function of one value, with its arguments as a schema. */
  public static <A> Udf of(Schema arguments, DataType result, Scalar.Of1<A> function) {
    return new Udf(arguments, 1, result, function);
  }

  /** A function of two values. The arguments and the result's type are Spark DDL. */
  public static <A, B> Udf of(String arguments, String result, Scalar.Of2<A, B> function) {
    return new Udf(arguments, 2, result, function);
  }

  /** A function of two values, with its arguments as a schema. */
  public static <A, B> Udf of(Schema arguments, DataType result, Scalar.Of2<A, B> function) {
    return new Udf(arguments, 2, result, function);
  }

  /** A function of three values. The arguments and the result's type are Spark DDL. */
  public static <A, B, C> Udf of(String arguments, String result, Scalar.Of3<A, B, C> function) {
    return new Udf(arguments, 3, result, function);
  }

  /** A function of three values, with its arguments as a schema. */
  public static <A, B, C> Udf of(Schema arguments, DataType result, Scalar.Of3<A, B, C> function) {
    return new Udf(arguments, 3, result, function);
  }

  /** The function's value for each row. Each argument is an Expr or a Java value. */
  public Expr call(@Nullable Object... arguments) {
    if (arguments.length != term.arguments().size()) {
      throw new QueryException(
          "call: the function takes ("
              + term.arguments()
              + "), but is given "
              + arguments.length
              + " values.");
    }
    return new Expr(new Symbolic.JavaCall(term, Expr.expressions(Arrays.asList(arguments))));
  }

  JavaFunction term() {
    return term;
  }
}
