package dev.kindling.internal.plan;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The expressions that Spark does not know. A verb or the lowering replaces each of them. */
public sealed interface Symbolic extends Expression {
  @Override
  default <R> R accept(Visitor<R> visitor) {
    return visitor.visitSymbolic(this);
  }

  // Replaced by the verb, once it knows its table

  /** A function of each selected column: as many results, or one if it has a joining function. */
  record Across(Selection selection, UnaryOperator<Expression> function, @Nullable String joinedBy)
      implements Symbolic {}

  /** A call of a Java function that has not been shipped yet. */
  record JavaCall(JavaFunction function, List<Expression> arguments) implements Symbolic {
    @Override
    public JavaCall map(UnaryOperator<Expression> change) {
      return new JavaCall(function, Expressions.mapAll(arguments, change));
    }
  }

  // Replaced by the lowering

  /** A column of one side of a join. */
  record Side(boolean left, String name) implements Symbolic {}

  /** Gives a window to all that is inside. What it leaves out comes from the window around it. */
  record Over(Expression value, WindowSpec spec) implements Symbolic {
    @Override
    public Over map(UnaryOperator<Expression> change) {
      return new Over(change.apply(value), spec.map(change));
    }
  }

  /** An aggregate from the first row to the current one. Its argument keeps the window around. */
  record Running(String function, Expression argument) implements Symbolic {
    @Override
    public Running map(UnaryOperator<Expression> change) {
      return new Running(function, change.apply(argument));
    }
  }

  /** A ranking function, by its own keys or, with none, by the order around it. */
  record Ranking(String function, List<Expression> arguments, List<Expression> keys)
      implements Symbolic {
    @Override
    public Ranking map(UnaryOperator<Expression> change) {
      return new Ranking(
          function, Expressions.mapAll(arguments, change), Expressions.mapAll(keys, change));
    }

    /** Whether rows that tie get different values, so that the order among them matters. */
    public boolean splitsTies() {
      return function.equals("row_number") || function.equals("ntile");
    }
  }

  /** One of Spark's random functions, as a function of the seed and of which row this is. */
  record Random(String function, Expression seed, List<Expression> arguments) implements Symbolic {
    @Override
    public Random map(UnaryOperator<Expression> change) {
      return new Random(function, change.apply(seed), Expressions.mapAll(arguments, change));
    }
  }

  /** An aggregate that depends on order, over only the rows that meet a condition. */
  record Filtered(Call aggregate, Expression condition) implements Symbolic {
    @Override
    public Filtered map(UnaryOperator<Expression> change) {
      return new Filtered(aggregate.map(change), change.apply(condition));
    }
  }

  /** A call of an aggregate or window function with clauses that only SQL text can express. */
  record SqlCall(String function, Sql text) implements Symbolic {
    @Override
    public SqlCall map(UnaryOperator<Expression> change) {
      return new SqlCall(function, text.map(change));
    }
  }

  /**
   * SQL text with its own OVER clause.
   *
   * @param head the text up to the end of the clause's sort keys
   * @param beforeOrder what joins the table's order to the head, or null if ties do not matter
   * @param tail the rest of the clause
   */
  record SqlWindow(Sql head, @Nullable String beforeOrder, String tail) implements Symbolic {
    @Override
    public SqlWindow map(UnaryOperator<Expression> change) {
      return new SqlWindow(head.map(change), beforeOrder, tail);
    }
  }

  /** A value of each row during the lowering. Only the projection decides its column's name. */
  record Slot(int id) implements Symbolic {}
}
