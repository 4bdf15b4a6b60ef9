package dev.kindling.internal.wire;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.proto.Command;
import dev.kindling.internal.proto.Expression;
import dev.kindling.internal.proto.Relation;
import dev.kindling.internal.proto.WriteOperation;
import dev.kindling.internal.vector.Vector;
import java.util.Optional;

/** Writes actions as protobuf. Thread-safe. */
public final class ActionWriter {
  private final PlanWriter plans;

  public ActionWriter(PlanWriter plans) {
    this.plans = plans;
  }

  @SuppressWarnings(
      "deprecation") // The old fields of a SQL command are the ones all versions read.
  public dev.kindling.internal.proto.Plan action(Action action) {
    Command.Builder out = Command.newBuilder();
    if (action instanceof Action.Sql sql) {
      out.getSqlCommandBuilder()
          .setSql(sql.text())
          .putAllArgs(Maps.transformValues(sql.named(), ActionWriter::literal))
          .addAllPosArgs(Lists.transform(sql.positional(), ActionWriter::literal));
    } else if (action instanceof Action.CreateView view) {
      out.getCreateDataframeViewBuilder()
          .setInput(plans.relation(view.plan()))
          .setName(view.identifier())
          .setReplace(true);
    } else if (action instanceof Action.Register register) {
      out.setRegisterFunction(Payloads.of(register.job()).setFunctionName(register.name()));
    } else {
      write((Action.Write) action, out.getWriteOperationBuilder());
    }
    return dev.kindling.internal.proto.Plan.newBuilder().setCommand(out).build();
  }

  /** A statement as a step of a plan, which runs it each time that the plan runs. */
  @SuppressWarnings("deprecation")
  public static Plan query(Action.Sql sql) {
    Relation.Builder out = Relation.newBuilder();
    out.getSqlBuilder()
        .setQuery(sql.text())
        .putAllArgs(Maps.transformValues(sql.named(), ActionWriter::literal))
        .addAllPosArgs(Lists.transform(sql.positional(), ActionWriter::literal));
    return Plan.remote(out.build().toByteArray());
  }

  private static Expression.Literal literal(Vector value) {
    return Literals.of(value, 0);
  }

  private void write(Action.Write write, WriteOperation.Builder out) {
    out.setInput(plans.relation(write.plan()))
        .putAllOptions(write.options())
        .addAllPartitioningColumns(write.partitionBy())
        .setMode(
            switch (write.mode()) {
              case CREATE -> WriteOperation.SaveMode.SAVE_MODE_ERROR_IF_EXISTS;
              case APPEND -> WriteOperation.SaveMode.SAVE_MODE_APPEND;
              case OVERWRITE -> WriteOperation.SaveMode.SAVE_MODE_OVERWRITE;
            });
    Optional.ofNullable(write.format()).ifPresent(out::setSource);
    Optional.ofNullable(write.path()).ifPresent(out::setPath);
    if (write.table() != null) {
      out.getTableBuilder()
          .setTableName(write.table())
          .setSaveMethod(WriteOperation.SaveTable.TableSaveMethod.TABLE_SAVE_METHOD_SAVE_AS_TABLE);
    }
  }
}
