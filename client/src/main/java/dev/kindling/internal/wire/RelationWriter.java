package dev.kindling.internal.wire;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnsafeByteOperations;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.SetKind;
import dev.kindling.internal.proto.Aggregate;
import dev.kindling.internal.proto.Join;
import dev.kindling.internal.proto.Relation;
import dev.kindling.internal.proto.SetOperation;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** Writes one step of a plan as protobuf, given its inputs as they have been written. */
final class RelationWriter implements Plan.Visitor<Relation> {
  private final ExpressionWriter expressions;
  private final Function<Plan, Relation> written;
  private final Relation.Builder out = Relation.newBuilder();

  RelationWriter(ExpressionWriter expressions, Function<Plan, Relation> written) {
    this.expressions = expressions;
    this.written = written;
  }

  @Override
  public Relation visit(Plan.NamedTable plan) {
    out.getReadBuilder()
        .getNamedTableBuilder()
        .setUnparsedIdentifier(plan.identifier())
        .putAllOptions(plan.options());
    return out.build();
  }

  @Override
  public Relation visit(Plan.Remote plan) {
    try {
      return Relation.parseFrom(plan.encoded());
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public Relation visit(Plan.Range plan) {
    out.getRangeBuilder().setStart(plan.start()).setEnd(plan.end()).setStep(plan.step());
    return out.build();
  }

  @Override
  public Relation visit(Plan.Inline plan) {
    // With an id, Spark 4 keeps the decoded rows for the next query.
    out.getCommonBuilder().setPlanId(plan.id());
    out.getLocalRelationBuilder().setData(UnsafeByteOperations.unsafeWrap(plan.arrow()));
    return out.build();
  }

  @Override
  public Relation visit(Plan.Uploaded plan) {
    out.getCommonBuilder().setPlanId(plan.id());
    out.getCachedLocalRelationBuilder().setHash(plan.hash());
    return out.build();
  }

  @Override
  public Relation visit(Plan.Project plan) {
    out.getProjectBuilder()
        .setInput(written.apply(plan.input()))
        .addAllExpressions(expressions.all(plan.columns()));
    return out.build();
  }

  @Override
  public Relation visit(Plan.Rename plan) {
    out.getToDfBuilder().setInput(written.apply(plan.input())).addAllColumnNames(plan.names());
    return out.build();
  }

  @Override
  public Relation visit(Plan.Filter plan) {
    out.getFilterBuilder()
        .setInput(written.apply(plan.input()))
        .setCondition(plan.condition().accept(expressions));
    return out.build();
  }

  @Override
  public Relation visit(Plan.Sort plan) {
    out.getSortBuilder()
        .setInput(written.apply(plan.input()))
        .addAllOrder(expressions.orders(plan.keys()))
        .setIsGlobal(plan.global());
    return out.build();
  }

  @Override
  public Relation visit(Plan.Limit plan) {
    out.getLimitBuilder().setInput(written.apply(plan.input())).setLimit(plan.rows());
    return out.build();
  }

  @Override
  public Relation visit(Plan.Repartition plan) {
    Relation input = written.apply(plan.input());
    if (plan.keys().isEmpty()) {
      out.getRepartitionBuilder()
          .setInput(input)
          .setNumPartitions(Objects.requireNonNull(plan.count()))
          .setShuffle(true);
    } else {
      var byKeys =
          out.getRepartitionByExpressionBuilder()
              .setInput(input)
              .addAllPartitionExprs(expressions.all(plan.keys()));
      Optional.ofNullable(plan.count()).ifPresent(byKeys::setNumPartitions);
    }
    return out.build();
  }

  @Override
  public Relation visit(Plan.Chain plan) {
    out.getRepartitionBuilder()
        .setInput(written.apply(plan.input()))
        .setNumPartitions(1)
        .setShuffle(false);
    return out.build();
  }

  @Override
  public Relation visit(Plan.Broadcast plan) {
    out.getHintBuilder().setInput(written.apply(plan.input())).setName("broadcast");
    return out.build();
  }

  @Override
  public Relation visit(Plan.Aggregate plan) {
    out.getAggregateBuilder()
        .setInput(written.apply(plan.input()))
        .setGroupType(Aggregate.GroupType.GROUP_TYPE_GROUPBY)
        .addAllGroupingExpressions(expressions.all(plan.keys()))
        .addAllAggregateExpressions(expressions.all(plan.results()));
    return out.build();
  }

  @Override
  public Relation visit(Plan.Distinct plan) {
    out.getDeduplicateBuilder()
        .setInput(written.apply(plan.input()))
        .addAllColumnNames(plan.columns());
    return out.build();
  }

  @Override
  public Relation visit(Plan.Join plan) {
    var joined =
        out.getJoinBuilder()
            .setLeft(written.apply(plan.left()))
            .setRight(written.apply(plan.right()))
            .setJoinType(
                switch (plan.kind()) {
                  case INNER -> Join.JoinType.JOIN_TYPE_INNER;
                  case LEFT -> Join.JoinType.JOIN_TYPE_LEFT_OUTER;
                  case RIGHT -> Join.JoinType.JOIN_TYPE_RIGHT_OUTER;
                  case FULL -> Join.JoinType.JOIN_TYPE_FULL_OUTER;
                  case SEMI -> Join.JoinType.JOIN_TYPE_LEFT_SEMI;
                  case ANTI -> Join.JoinType.JOIN_TYPE_LEFT_ANTI;
                  case CROSS -> Join.JoinType.JOIN_TYPE_CROSS;
                });
    Optional.ofNullable(plan.condition())
        .map(condition -> condition.accept(expressions))
        .ifPresent(joined::setJoinCondition);
    return out.build();
  }

  @Override
  public Relation visit(Plan.Combine plan) {
    out.getSetOpBuilder()
        .setLeftInput(written.apply(plan.left()))
        .setRightInput(written.apply(plan.right()))
        .setIsAll(plan.kind() == SetKind.UNION_ALL)
        .setSetOpType(
            switch (plan.kind()) {
              case UNION, UNION_ALL -> SetOperation.SetOpType.SET_OP_TYPE_UNION;
              case INTERSECT -> SetOperation.SetOpType.SET_OP_TYPE_INTERSECT;
              case EXCEPT -> SetOperation.SetOpType.SET_OP_TYPE_EXCEPT;
            });
    return out.build();
  }

  @Override
  public Relation visit(Plan.Run plan) {
    return Payloads.step(plan.job(), written.apply(plan.input()));
  }
}
