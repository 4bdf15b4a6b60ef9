package dev.kindling.internal.wire;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnsafeByteOperations;
import com.google.protobuf.WireFormat;
import dev.kindling.internal.plan.Op;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.proto.Aggregate;
import dev.kindling.internal.proto.Join;
import dev.kindling.internal.proto.LocalRelation;
import dev.kindling.internal.proto.Relation;
import dev.kindling.internal.proto.SetOperation;
import dev.kindling.internal.task.Job;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Writes plans and actions as protobuf, for one server version. Thread-safe. */
public final class PlanWriter {
  private final ExpressionWriter expressions;

  public PlanWriter(String sparkVersion) {
    this.expressions = new ExpressionWriter(sparkVersion.startsWith("3."));
  }

  public dev.kindling.internal.proto.Plan plan(Plan plan) {
    return dev.kindling.internal.proto.Plan.newBuilder().setRoot(relation(plan)).build();
  }

  /** The bytes of an Arrow stream in the wrapping that {@link Op.Uploaded} refers to. */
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
    return relation(plan, new IdentityHashMap<>());
  }

  private Relation relation(Plan plan, IdentityHashMap<Plan, Relation> done) {
    Relation known = done.get(plan);
    if (known != null) {
      return known;
    }
    List<Relation> inputs = new ArrayList<>();
    for (Plan input : plan.inputs()) {
      inputs.add(relation(input, done));
    }
    Relation.Builder out = Relation.newBuilder();
    switch (inputs.size()) {
      case 0 -> source(plan.op(), out);
      case 1 -> step(plan.op(), inputs.get(0), out);
      default -> pair(plan.op(), inputs.get(0), inputs.get(1), out);
    }
    Relation relation = out.build();
    // Sizes are remembered, so taking each on the way up spares one deep recursion later.
    int unused = relation.getSerializedSize();
    done.put(plan, relation);
    return relation;
  }

  private static void source(Op op, Relation.Builder out) {
    if (op instanceof Op.NamedTable table) {
      out.getReadBuilder()
          .getNamedTableBuilder()
          .setUnparsedIdentifier(table.identifier())
          .putAllOptions(table.options());
    } else if (op instanceof Op.Files files) {
      var source =
          out.getReadBuilder()
              .getDataSourceBuilder()
              .putAllOptions(files.options())
              .addAllPaths(files.paths());
      Optional.ofNullable(files.format()).ifPresent(source::setFormat);
      Optional.ofNullable(files.schema())
          .ifPresent(schema -> source.setSchema(WireTypes.ddl(schema)));
    } else if (op instanceof Op.Range range) {
      out.getRangeBuilder().setStart(range.start()).setEnd(range.end()).setStep(range.step());
    } else if (op instanceof Op.Inline inline) {
      // With an id, Spark 4 keeps the decoded rows for the next query.
      out.getCommonBuilder().setPlanId(inline.id());
      out.getLocalRelationBuilder().setData(UnsafeByteOperations.unsafeWrap(inline.arrow()));
    } else if (op instanceof Op.Uploaded uploaded) {
      out.getCommonBuilder().setPlanId(uploaded.id());
      out.getCachedLocalRelationBuilder().setHash(uploaded.hash());
    } else {
      try {
        out.mergeFrom(((Op.Remote) op).encoded());
      } catch (InvalidProtocolBufferException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private void step(Op op, Relation input, Relation.Builder out) {
    if (op instanceof Op.Project project) {
      out.getProjectBuilder().setInput(input).addAllExpressions(expressions.all(project.columns()));
    } else if (op instanceof Op.Rename rename) {
      out.getToDfBuilder().setInput(input).addAllColumnNames(rename.names());
    } else if (op instanceof Op.Analyze) {
      out.getDropBuilder().setInput(input);
    } else if (op instanceof Op.Filter filter) {
      out.getFilterBuilder().setInput(input).setCondition(expressions.write(filter.condition()));
    } else if (op instanceof Op.Sort sort) {
      out.getSortBuilder()
          .setInput(input)
          .addAllOrder(expressions.orders(sort.keys()))
          .setIsGlobal(sort.global());
    } else if (op instanceof Op.Limit limit) {
      out.getLimitBuilder().setInput(input).setLimit(limit.rows());
    } else if (op instanceof Op.Repartition spread && spread.keys().isEmpty()) {
      out.getRepartitionBuilder()
          .setInput(input)
          .setNumPartitions(Objects.requireNonNull(spread.count()))
          .setShuffle(true);
    } else if (op instanceof Op.Repartition spread) {
      var byKeys =
          out.getRepartitionByExpressionBuilder()
              .setInput(input)
              .addAllPartitionExprs(expressions.all(spread.keys()));
      Optional.ofNullable(spread.count()).ifPresent(byKeys::setNumPartitions);
    } else if (op instanceof Op.Chain) {
      out.getRepartitionBuilder().setInput(input).setNumPartitions(1).setShuffle(false);
    } else if (op instanceof Op.Aggregate aggregate) {
      out.getAggregateBuilder()
          .setInput(input)
          .setGroupType(Aggregate.GroupType.GROUP_TYPE_GROUPBY)
          .addAllGroupingExpressions(expressions.all(aggregate.keys()))
          .addAllAggregateExpressions(expressions.all(aggregate.results()));
    } else if (op instanceof Op.Distinct distinct) {
      out.getDeduplicateBuilder().setInput(input).addAllColumnNames(distinct.columns());
    } else if (op instanceof Op.Sample sample) {
      out.getSampleBuilder()
          .setInput(input)
          .setUpperBound(sample.fraction())
          .setSeed(sample.seed());
    } else {
      Job.OfTable job = ((Op.Run) op).job();
      out.mergeFrom(Payloads.step(job, input));
    }
  }

  private void pair(Op op, Relation left, Relation right, Relation.Builder out) {
    if (op instanceof Op.Join join) {
      var joined =
          out.getJoinBuilder()
              .setLeft(left)
              .setRight(right)
              .setJoinType(
                  switch (join.kind()) {
                    case INNER -> Join.JoinType.JOIN_TYPE_INNER;
                    case LEFT -> Join.JoinType.JOIN_TYPE_LEFT_OUTER;
                    case RIGHT -> Join.JoinType.JOIN_TYPE_RIGHT_OUTER;
                    case FULL -> Join.JoinType.JOIN_TYPE_FULL_OUTER;
                    case SEMI -> Join.JoinType.JOIN_TYPE_LEFT_SEMI;
                    case ANTI -> Join.JoinType.JOIN_TYPE_LEFT_ANTI;
                    case CROSS -> Join.JoinType.JOIN_TYPE_CROSS;
                  });
      Optional.ofNullable(join.condition())
          .map(expressions::write)
          .ifPresent(joined::setJoinCondition);
      return;
    }
    Op.SetKind kind = ((Op.Combine) op).kind();
    out.getSetOpBuilder()
        .setLeftInput(left)
        .setRightInput(right)
        .setIsAll(kind == Op.SetKind.UNION_ALL)
        .setSetOpType(
            switch (kind) {
              case UNION, UNION_ALL -> SetOperation.SetOpType.SET_OP_TYPE_UNION;
              case INTERSECT -> SetOperation.SetOpType.SET_OP_TYPE_INTERSECT;
              case EXCEPT -> SetOperation.SetOpType.SET_OP_TYPE_EXCEPT;
            });
  }
}
