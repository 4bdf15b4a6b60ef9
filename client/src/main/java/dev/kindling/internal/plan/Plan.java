package dev.kindling.internal.plan;

import dev.kindling.internal.plan.Expression.SortKey;
import dev.kindling.internal.task.Job;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What Spark is asked to do, one record for each of its operators. Plans can be hundreds of steps
 * deep, so compare them by identity and walk them with {@link Plans}.
 */
@SuppressWarnings("ArrayRecordComponent") // No array is changed.
public sealed interface Plan {
  <R> R accept(Visitor<R> visitor);

  default List<Plan> inputs() {
    return List.of();
  }

  /** A step that the server built, or SQL text, in the server's encoding. */
  static Plan remote(byte[] encoded) {
    return new Remote(encoded);
  }

  /** Has a method for each kind, so that a kind which is forgotten does not compile. */
  interface Visitor<R> {
    R visit(NamedTable plan);

    R visit(Remote plan);

    R visit(Range plan);

    R visit(Inline plan);

    R visit(Uploaded plan);

    R visit(Project plan);

    R visit(Rename plan);

    R visit(Filter plan);

    R visit(Sort plan);

    R visit(Limit plan);

    R visit(Repartition plan);

    R visit(Chain plan);

    R visit(Broadcast plan);

    R visit(Aggregate plan);

    R visit(Distinct plan);

    R visit(Join plan);

    R visit(Combine plan);

    R visit(Run plan);
  }

  record NamedTable(String identifier, Map<String, String> options) implements Plan {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A step that the server built, or SQL text, in the server's encoding. */
  record Remote(byte[] encoded) implements Plan {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Range(long start, long end, long step) implements Plan {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Rows as an Arrow stream of one batch. */
  record Inline(long id, byte[] arrow) implements Plan {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Rows that were uploaded before. */
  record Uploaded(long id, String hash) implements Plan {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Project(Plan input, List<Expression> columns) implements Plan {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Plan> inputs() {
      return List.of(input);
    }
  }

  /** Names the columns by position. */
  record Rename(Plan input, List<String> names) implements Plan {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Plan> inputs() {
      return List.of(input);
    }
  }

  record Filter(Plan input, Expression condition) implements Plan {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Plan> inputs() {
      return List.of(input);
    }
  }

  record Sort(Plan input, List<SortKey> keys, boolean global) implements Plan {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Plan> inputs() {
      return List.of(input);
    }
  }

  record Limit(Plan input, int rows) implements Plan {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Plan> inputs() {
      return List.of(input);
    }
  }

  /** With no count the server chooses one; with no keys rows are dealt out evenly. */
  record Repartition(Plan input, @Nullable Integer count, List<Expression> keys) implements Plan {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Plan> inputs() {
      return List.of(input);
    }
  }

  /** Reads all partitions in turn, in one task. */
  record Chain(Plan input) implements Plan {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Plan> inputs() {
      return List.of(input);
    }
  }

  /** Asks a join to send these rows to every executor. */
  record Broadcast(Plan input) implements Plan {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Plan> inputs() {
      return List.of(input);
    }
  }

  /** Gives the keys, then the results. */
  record Aggregate(Plan input, List<Expression> keys, List<Expression> results) implements Plan {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Plan> inputs() {
      return List.of(input);
    }
  }

  record Distinct(Plan input, List<String> columns) implements Plan {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Plan> inputs() {
      return List.of(input);
    }
  }

  record Join(Plan left, Plan right, JoinKind kind, @Nullable Expression condition)
      implements Plan {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Plan> inputs() {
      return List.of(left, right);
    }
  }

  /** Combines two inputs by position. */
  record Combine(Plan left, Plan right, SetKind kind) implements Plan {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Plan> inputs() {
      return List.of(left, right);
    }
  }

  /** Runs one of Kindling's jobs on each partition; {@code verb} is the call that asked for it. */
  record Run(Plan input, String verb, Job.OfTable job) implements Plan {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public List<Plan> inputs() {
      return List.of(input);
    }
  }
}
