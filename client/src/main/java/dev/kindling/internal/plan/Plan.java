package dev.kindling.internal.plan;

import com.google.common.collect.Streams;
import dev.kindling.QueryException;
import java.util.List;
import java.util.stream.Stream;

/** One step of a query, with the steps that feed it. Compared by identity. */
public final class Plan {
  /** Protobuf on the server parses 1,024 levels, two for each step and two for each expression. */
  public static final int MAX_DEPTH = 300;

  private static final int MAX_STEPS = 20_000;

  private final Op op;
  private final List<Plan> inputs;
  private final int depth;
  private final int steps;

  public Plan(Op op, Plan... inputs) {
    this.op = op;
    this.inputs = List.of(inputs);
    // A job is three steps on the wire.
    this.depth =
        (op instanceof Op.Run ? 3 : 1) + this.inputs.stream().mapToInt(Plan::depth).max().orElse(0);
    this.steps = 1 + this.inputs.stream().mapToInt(input -> input.steps).sum();
    if (depth > MAX_DEPTH || steps > MAX_STEPS) {
      throw new QueryException(
          "The query is too deep: Spark takes about "
              + MAX_DEPTH
              + " steps in a chain, and "
              + MAX_STEPS
              + " in all."
              + "\n  Give one mutate or filter many expressions, or write a step to a table and go on from that.");
    }
  }

  /** A step that the server built, or SQL text, in the server's encoding. */
  public static Plan remote(byte[] encoded) {
    return new Plan(new Op.Remote(encoded));
  }

  public Op op() {
    return op;
  }

  public List<Plan> inputs() {
    return inputs;
  }

  public int depth() {
    return depth;
  }

  /** The plan that has this one as its only input. */
  public Plan then(Op next) {
    return new Plan(next, this);
  }

  /** This step and all that feed it. */
  public Stream<Plan> walk() {
    return Streams.stream(
        com.google.common.graph.Traverser.<Plan>forGraph(Plan::inputs).breadthFirst(this));
  }
}
