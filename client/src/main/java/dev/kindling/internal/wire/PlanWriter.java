package dev.kindling.internal.wire;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import dev.kindling.internal.plan.Limits;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Plans;
import dev.kindling.internal.plan.ServerFeatures;
import dev.kindling.internal.proto.LocalRelation;
import dev.kindling.internal.proto.Relation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.IdentityHashMap;
import java.util.Objects;

/** Writes plans as protobuf, for one server version. Thread-safe. */
public final class PlanWriter {
  /** Spark's analyzer gives up after 100 passes. The estimates of {@link StepCost} are rough. */
  private static final int PASSES_PER_ANALYSIS = 64;

  /**
   * A step on the wire.
   *
   * @param depth how many operators it stacks
   * @param passes how many passes the analyzer needs for those that it has not seen
   */
  private record Written(Relation relation, int depth, int passes) {
    /** A drop of no columns changes nothing, but the server analyzes all below it at once. */
    Written analyzed() {
      Relation.Builder out = Relation.newBuilder();
      out.getDropBuilder().setInput(relation);
      return new Written(out.build(), depth + 1, 0);
    }
  }

  private final ExpressionWriter expressions;

  public PlanWriter(ServerFeatures server) {
    this.expressions = new ExpressionWriter(server);
  }

  public dev.kindling.internal.proto.Plan plan(Plan plan) {
    return dev.kindling.internal.proto.Plan.newBuilder().setRoot(relation(plan)).build();
  }

  /** The bytes of an Arrow stream in the wrapping that {@link Plan.Uploaded} refers to. */
  public static ByteString uploadable(ByteString arrow) {
    return ByteString.copyFrom(lengthPrefix(arrow.size())).concat(arrow);
  }

  private static byte[] lengthPrefix(int length) {
    byte[] prefix = new byte[1 + CodedOutputStream.computeUInt32SizeNoTag(length)];
    try {
      CodedOutputStream out = CodedOutputStream.newInstance(prefix);
      out.writeTag(LocalRelation.DATA_FIELD_NUMBER, WireFormat.WIRETYPE_LENGTH_DELIMITED);
      out.writeUInt32NoTag(length);
      return prefix;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Relation relation(Plan plan) {
    IdentityHashMap<Plan, Written> done = new IdentityHashMap<>();
    Plans.walk(plan).forEachOrdered(step -> done.put(step, write(step, done)));
    return Objects.requireNonNull(done.get(plan)).relation();
  }

  private Written write(Plan step, IdentityHashMap<Plan, Written> done) {
    StepCost cost = StepCost.of(step);
    IdentityHashMap<Plan, Relation> inputs = new IdentityHashMap<>();
    // The step's expressions nest in the message just as its inputs do.
    int depth = cost.levels();
    int passes = 0;
    for (Plan input : step.inputs()) {
      Written written = Objects.requireNonNull(done.get(input));
      if (written.passes() > 0 && written.passes() + cost.passes() > PASSES_PER_ANALYSIS) {
        written = written.analyzed();
      }
      inputs.put(input, written.relation());
      depth = Math.max(depth, written.depth());
      passes = Math.max(passes, written.passes());
    }
    if (depth + cost.operators() > Limits.OPERATORS) {
      throw Limits.tooDeep();
    }
    Relation relation =
        step.accept(
            new RelationWriter(expressions, input -> Objects.requireNonNull(inputs.get(input))));
    // Sizes are remembered, so taking each on the way up spares one deep recursion later.
    int unused = relation.getSerializedSize();
    return new Written(relation, depth + cost.operators(), passes + cost.passes());
  }
}
