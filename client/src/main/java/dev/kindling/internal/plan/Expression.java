package dev.kindling.internal.plan;

import dev.kindling.frame.DataType;
import dev.kindling.internal.task.Job;
import dev.kindling.internal.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A value for each row. The kinds that are declared here go to Spark as they are; the {@link
 * Symbolic} ones are replaced on the way.
 */
public sealed interface Expression
    permits Symbolic,
        Expression.Column,
        Expression.Literal,
        Expression.Sql,
        Expression.Call,
        Expression.Alias,
        Expression.Cast,
        Expression.SortKey,
        Expression.Extract,
        Expression.Lambda,
        Expression.Variable,
        Expression.Window,
        Expression.Shipped {

  <R> R accept(Visitor<R> visitor);

  /** This expression with each of its direct children changed. */
  default Expression map(UnaryOperator<Expression> change) {
    return this;
  }

  default List<Expression> children() {
    List<Expression> children = new ArrayList<>();
    Expression unused =
        map(
            child -> {
              children.add(child);
              return child;
            });
    return children;
  }

  /** Whether this expression, or any below it, passes the test. */
  default boolean contains(Predicate<Expression> test) {
    if (test.test(this)) {
      return true;
    }
    for (Expression child : children()) {
      if (child.contains(test)) {
        return true;
      }
    }
    return false;
  }

  /** Has a method for each kind, so that a kind which is forgotten does not compile. */
  interface Visitor<R> {
    R visit(Column column);

    R visit(Literal literal);

    R visit(Sql sql);

    R visit(Call call);

    R visit(Alias alias);

    R visit(Cast cast);

    R visit(SortKey key);

    R visit(Extract extract);

    R visit(Lambda lambda);

    R visit(Variable variable);

    R visit(Window window);

    R visit(Shipped shipped);

    R visitSymbolic(Symbolic symbolic);
  }

  record Column(String name) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** The one value of a vector. */
  record Literal(Vector value) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Literal that
          && value.type().equals(that.value.type())
          && Objects.deepEquals(value.get(0), that.value.get(0));
    }

    @Override
    public int hashCode() {
      return value.get(0) instanceof Number number ? number.hashCode() : value.type().hashCode();
    }
  }

  /**
   * SQL text with holes for the parts that Kindling computes itself.
   *
   * @param text what the user wrote
   * @param pieces the text before, between and after the holes
   * @param mentions the columns that the pieces may name, which must keep their names
   * @param closed whether the pieces are known to name no column
   */
  record Sql(
      String text,
      List<String> pieces,
      List<Expression> holes,
      List<Expression> mentions,
      boolean closed)
      implements Expression {
    /** Text that nobody has looked into. */
    public static Sql of(String text) {
      return new Sql(text, List.of(text), List.of(), List.of(), false);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public Sql map(UnaryOperator<Expression> change) {
      return with(Expressions.mapAll(holes, change), Expressions.mapAll(mentions, change));
    }

    public Sql with(List<Expression> newHoles, List<Expression> newMentions) {
      return new Sql(text, pieces, newHoles, newMentions, closed);
    }
  }

  record Call(String function, boolean distinct, List<Expression> arguments) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public Call map(UnaryOperator<Expression> change) {
      return with(Expressions.mapAll(arguments, change));
    }

    public Call with(List<Expression> newArguments) {
      return new Call(function, distinct, newArguments);
    }

    public Expression argument(int position) {
      return arguments.get(position);
    }
  }

  /** Several names go with a function that gives several columns. */
  record Alias(Expression value, List<String> names) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public Alias map(UnaryOperator<Expression> change) {
      return new Alias(change.apply(value), names);
    }
  }

  record Cast(Expression value, DataType type, boolean nullOnFailure) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public Cast map(UnaryOperator<Expression> change) {
      return new Cast(change.apply(value), type, nullOnFailure);
    }
  }

  record SortKey(Expression value, boolean descending, boolean nullsFirst) implements Expression {
    /** The expression as an ascending key with nulls last, unless it is a key already. */
    public static SortKey of(Expression value) {
      return value instanceof SortKey key ? key : new SortKey(value, false, false);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    /** A value that turns out to be a key itself, as SQL text may, keeps its own direction. */
    @Override
    public SortKey map(UnaryOperator<Expression> change) {
      Expression changed = change.apply(value);
      return changed instanceof SortKey own ? own : new SortKey(changed, descending, nullsFirst);
    }

    public SortKey reversed() {
      return new SortKey(value, !descending, !nullsFirst);
    }
  }

  /** A struct's field, a map's value or an array's element. */
  record Extract(Expression value, Expression key) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public Extract map(UnaryOperator<Expression> change) {
      return new Extract(change.apply(value), change.apply(key));
    }
  }

  record Lambda(List<String> variables, Expression body) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public Lambda map(UnaryOperator<Expression> change) {
      return new Lambda(variables, change.apply(body));
    }
  }

  record Variable(String name) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Spark's window: one function over a complete specification, or text that has its own. */
  record Window(Expression function, @Nullable WindowSpec spec) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public Window map(UnaryOperator<Expression> change) {
      return new Window(change.apply(function), spec == null ? null : spec.map(change));
    }
  }

  /**
   * A call of a Java function that the session has.
   *
   * @param site tells the calls in one verb apart; equal calls share one value
   * @param repeatable whether Spark may call the function again in place of keeping its value
   */
  record Shipped(Job.Call job, List<Expression> arguments, int site, boolean repeatable)
      implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public Shipped map(UnaryOperator<Expression> change) {
      return new Shipped(job, Expressions.mapAll(arguments, change), site, repeatable);
    }
  }
}
