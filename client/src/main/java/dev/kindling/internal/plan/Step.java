package dev.kindling.internal.plan;

import dev.kindling.internal.plan.Expression.SortKey;
import dev.kindling.internal.task.Job;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a verb means, in terms of the columns that the user sees. No step has a hidden column, a
 * sort or a window of Spark's: the lowering adds those where a query needs them.
 */
public sealed interface Step {
  <R> R accept(Visitor<R> visitor);

  default List<Relation> inputs() {
    return List.of();
  }

  /** Has a method for each kind, so that a kind which is forgotten does not compile. */
  interface Visitor<R> {
    R visit(Range step);

    R visit(Upload step);

    R visit(External step);

    R visit(Cached step);

    R visit(Mutate step);

    R visit(Select step);

    R visit(Filter step);

    R visit(Arrange step);

    R visit(Head step);

    R visit(Slice step);

    R visit(SliceBy step);

    R visit(Distinct step);

    R visit(Repartition step);

    R visit(Broadcast step);

    R visit(Summarise step);

    R visit(Explode step);

    R visit(Join step);

    R visit(Combine step);

    R visit(Stack step);

    R visit(Apply step);

    R visit(AddColumns step);
  }

  /** The numbers of a range, as {@code id}, in their order. */
  record Range(Plan.Range plan) implements Step {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** The rows of a frame, in their order. */
  record Upload(Plan plan) implements Step {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Files, a table or SQL text. Only the server knows how its rows lie. */
  record External(Plan plan) implements Step {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** The rows of a table that the cluster keeps. */
  record Cached(CacheEntry entry) implements Step {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Adds or replaces columns. Each batch sees those before it, and all keep the same groups. */
  record Mutate(Relation input, List<String> groups, List<Map<String, Expression>> batches)
      implements Step {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Relation> inputs() {
      return List.of(input);
    }
  }

  /** Keeps only these columns, each computed from the input. */
  record Select(Relation input, List<String> groups, Map<String, Expression> columns)
      implements Step {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Relation> inputs() {
      return List.of(input);
    }
  }

  record Filter(Relation input, List<String> groups, Expression condition) implements Step {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Relation> inputs() {
      return List.of(input);
    }
  }

  /** A stable sort. */
  record Arrange(Relation input, List<SortKey> keys) implements Step {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Relation> inputs() {
      return List.of(input);
    }
  }

  /** The first rows of the table. */
  record Head(Relation input, int rows) implements Step {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Relation> inputs() {
      return List.of(input);
    }
  }

  /** The first or last rows of each group. */
  record Slice(Relation input, List<String> groups, int rows, boolean fromEnd) implements Step {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Relation> inputs() {
      return List.of(input);
    }
  }

  /** The rows of each group that rank first by a key, with ties, in order of group and key. */
  record SliceBy(Relation input, List<String> groups, SortKey key, int rows) implements Step {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Relation> inputs() {
      return List.of(input);
    }
  }

  /** The first row for each value of the keys; {@code whole} if they are all the columns. */
  record Distinct(Relation input, List<String> keys, boolean whole) implements Step {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Relation> inputs() {
      return List.of(input);
    }
  }

  record Repartition(Relation input, int count, List<String> keys) implements Step {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Relation> inputs() {
      return List.of(input);
    }
  }

  record Broadcast(Relation input) implements Step {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Relation> inputs() {
      return List.of(input);
    }
  }

  /** One row for each group. Each batch sees those before it. If {@code sorted}, in key order. */
  record Summarise(
      Relation input, List<String> keys, List<Map<String, Expression>> batches, boolean sorted)
      implements Step {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Relation> inputs() {
      return List.of(input);
    }
  }

  /** A row for each element of an array or a map, with new columns for it at the end. */
  record Explode(Relation input, Expression collection, boolean keepEmpty, List<String> made)
      implements Step {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Relation> inputs() {
      return List.of(input);
    }
  }

  /** The condition and the columns name their inputs with {@link Symbolic.Side}. */
  record Join(
      Relation left,
      Relation right,
      JoinKind kind,
      @Nullable Expression condition,
      Map<String, Expression> columns)
      implements Step {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Relation> inputs() {
      return List.of(left, right);
    }
  }

  /** A set operation, with columns matched by name. */
  record Combine(Relation left, Relation right, SetKind kind) implements Step {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Relation> inputs() {
      return List.of(left, right);
    }
  }

  /** The rows of two tables with the same columns, where each table's rows keep their order. */
  record Stack(Relation left, Relation right) implements Step {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Relation> inputs() {
      return List.of(left, right);
    }
  }

  /** Runs a job on each partition or, with cuts, on each set of rows that are equal in them. */
  record Apply(Relation input, String verb, Job.OfTable job, List<String> cuts, Spread spread)
      implements Step {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Relation> inputs() {
      return List.of(input);
    }
  }

  /** As {@link Apply}, for a job that gives the rows that it takes, with other columns. */
  record AddColumns(
      Relation input, String verb, Job.AddColumns job, List<String> cuts, Spread spread)
      implements Step {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Relation> inputs() {
      return List.of(input);
    }
  }
}
