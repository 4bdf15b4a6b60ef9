package dev.kindling.internal.wire;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.kindling.internal.plan.Action;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.proto.Command;
import dev.kindling.internal.proto.Expression;
import dev.kindling.internal.proto.Relation;
import dev.kindling.internal.proto.WriteOperation;
import dev.kindling.internal.proto.WriteOperation.SaveMode;
import dev.kindling.internal.proto.WriteOperation.SaveTable.TableSaveMethod;
import dev.kindling.internal.proto.WriteOperationV2;
import dev.kindling.internal.vector.Vector;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;

/** Writes actions as protobuf. Thread-safe. */
public final class ActionWriter {
  /** How the name of a write's observed row count begins. */
  public static final String ROW_COUNT = "kindling.rows.";

  private final PlanWriter plans;

  public ActionWriter(PlanWriter plans) {
    this.plans = plans;
  }

  @SuppressWarnings("deprecation") // All versions read the old fields of a SQL command.
  public dev.kindling.internal.proto.Plan action(Action action) {
    Command.Builder out = Command.newBuilder();
    if (action instanceof Action.Sql sql) {
      out.getSqlCommandBuilder()
          .setSql(sql.text())
          .putAllArgs(Maps.transformValues(sql.named(), ActionWriter::literal))
          .addAllPosArgs(Lists.transform(sql.positional(), ActionWriter::literal));
    } else if (action instanceof Action.CreateView view) {
      view(plans.relation(view.plan()), view.identifier(), out);
    } else if (action instanceof Action.CreateRowsView view) {
      view(rows(view.rows()).relation, view.identifier(), out);
    } else if (action instanceof Action.Register register) {
      out.setRegisterFunction(Payloads.of(register.job(), 0).setFunctionName(register.name()));
    } else if (action instanceof Action.Write write) {
      write(write, out);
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

  public SqlRelation rows(Action.Rows rows) {
    return new SqlRelation(plans.relation(rows.plan()))
        .renamed(IntStream.range(0, rows.width()).mapToObj(Action.Rows::input).toList())
        .select(rows.columns());
  }

  private static Expression.Literal literal(Vector value) {
    return Literals.of(value, 0);
  }

  private static void view(Relation rows, String name, Command.Builder out) {
    out.getCreateDataframeViewBuilder().setInput(rows).setName(name).setReplace(true);
  }

  private void write(Action.Write write, Command.Builder out) {
    SqlRelation rows = rows(write.rows());
    Relation input =
        (write.counted() ? rows.counted(ROW_COUNT + UUID.randomUUID()) : rows).relation;
    TableSaveMethod save = TableSaveMethod.TABLE_SAVE_METHOD_SAVE_AS_TABLE;
    TableSaveMethod insert = TableSaveMethod.TABLE_SAVE_METHOD_INSERT_INTO;
    Command.Builder unused =
        switch (write.method()) {
          case SAVE_NEW -> v1(write, input, SaveMode.SAVE_MODE_ERROR_IF_EXISTS, save, out);
          case SAVE_APPEND -> v1(write, input, SaveMode.SAVE_MODE_APPEND, save, out);
          case SAVE_OVERWRITE -> v1(write, input, SaveMode.SAVE_MODE_OVERWRITE, save, out);
          case INSERT -> v1(write, input, SaveMode.SAVE_MODE_APPEND, insert, out);
          case INSERT_OVERWRITE -> v1(write, input, SaveMode.SAVE_MODE_OVERWRITE, insert, out);
          case V2_APPEND -> v2(write, input, WriteOperationV2.Mode.MODE_APPEND, out);
          case V2_OVERWRITE -> v2(write, input, WriteOperationV2.Mode.MODE_OVERWRITE, out);
          case V2_OVERWRITE_PARTITIONS ->
              v2(write, input, WriteOperationV2.Mode.MODE_OVERWRITE_PARTITIONS, out);
        };
  }

  private static Command.Builder v1(
      Action.Write write,
      Relation input,
      SaveMode mode,
      TableSaveMethod method,
      Command.Builder command) {
    WriteOperation.Builder out =
        WriteOperation.newBuilder()
            .setInput(input)
            .setMode(mode)
            .putAllOptions(write.options())
            .addAllPartitioningColumns(write.partitionBy());
    Optional.ofNullable(write.format()).ifPresent(out::setSource);
    Optional.ofNullable(write.path()).ifPresent(out::setPath);
    if (write.table() != null) {
      out.getTableBuilder().setTableName(write.table()).setSaveMethod(method);
    }
    return command.setWriteOperation(out);
  }

  private static Command.Builder v2(
      Action.Write write, Relation input, WriteOperationV2.Mode mode, Command.Builder command) {
    WriteOperationV2.Builder out =
        WriteOperationV2.newBuilder()
            .setInput(input)
            .setMode(mode)
            .setTableName(Objects.requireNonNull(write.table()))
            .putAllOptions(write.options());
    if (mode == WriteOperationV2.Mode.MODE_OVERWRITE) {
      out.getOverwriteConditionBuilder().getLiteralBuilder().setBoolean(true);
    }
    return command.setWriteOperationV2(out);
  }
}
