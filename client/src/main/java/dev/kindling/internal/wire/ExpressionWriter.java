package dev.kindling.internal.wire;

import static dev.kindling.internal.plan.Expressions.call;
import static dev.kindling.internal.plan.Expressions.literal;

import dev.kindling.QueryException;
import dev.kindling.internal.loader.Code;
import dev.kindling.internal.plan.Expression.Alias;
import dev.kindling.internal.plan.Expression.Call;
import dev.kindling.internal.plan.Expression.Cast;
import dev.kindling.internal.plan.Expression.Column;
import dev.kindling.internal.plan.Expression.Extract;
import dev.kindling.internal.plan.Expression.Lambda;
import dev.kindling.internal.plan.Expression.Literal;
import dev.kindling.internal.plan.Expression.Shipped;
import dev.kindling.internal.plan.Expression.SortKey;
import dev.kindling.internal.plan.Expression.Sql;
import dev.kindling.internal.plan.Expression.Variable;
import dev.kindling.internal.plan.Expression.Visitor;
import dev.kindling.internal.plan.Expression.Window;
import dev.kindling.internal.plan.ExpressionText;
import dev.kindling.internal.plan.Identifiers;
import dev.kindling.internal.plan.ServerFeatures;
import dev.kindling.internal.plan.Symbolic;
import dev.kindling.internal.plan.WindowSpec;
import dev.kindling.internal.proto.Expression;
import dev.kindling.internal.proto.Expression.SortOrder.NullOrdering;
import dev.kindling.internal.proto.Expression.SortOrder.SortDirection;
import dev.kindling.internal.proto.Expression.Window.WindowFrame;
import dev.kindling.internal.util.Names;
import java.util.ArrayList;
import java.util.List;

/** Writes expressions as protobuf. Thread-safe. */
final class ExpressionWriter implements Visitor<Expression> {
  private final ServerFeatures server;

  ExpressionWriter(ServerFeatures server) {
    this.server = server;
  }

  List<Expression> all(List<dev.kindling.internal.plan.Expression> expressions) {
    List<Expression> written = new ArrayList<>(expressions.size());
    for (var expression : expressions) {
      written.add(expression.accept(this));
    }
    return written;
  }

  List<Expression.SortOrder> orders(List<SortKey> keys) {
    return keys.stream().map(key -> visit(key).getSortOrder()).toList();
  }

  @Override
  public Expression visit(Column column) {
    Expression.Builder out = Expression.newBuilder();
    out.getUnresolvedAttributeBuilder().setUnparsedIdentifier(Names.backticked(column.name()));
    return out.build();
  }

  @Override
  public Expression visit(Literal literal) {
    var built = Literals.asCall(literal.value(), 0);
    return built instanceof Literal
        ? Expression.newBuilder().setLiteral(Literals.of(literal.value(), 0)).build()
        : built.accept(this);
  }

  @Override
  public Expression visit(Sql sql) {
    Expression.Builder out = Expression.newBuilder();
    out.getExpressionStringBuilder().setExpression(text(sql));
    return out.build();
  }

  /** By now each hole holds a column, or more text. */
  private static String text(Sql sql) {
    StringBuilder text = new StringBuilder(sql.pieces().get(0));
    for (int i = 0; i < sql.holes().size(); i++) {
      var hole = sql.holes().get(i);
      text.append(
          hole instanceof Sql inner
              ? "(" + text(inner) + ")"
              : Identifiers.inSql(((Column) hole).name()));
      text.append(sql.pieces().get(i + 1));
    }
    return text.toString();
  }

  @Override
  public Expression visit(Call call) {
    Expression.Builder out = Expression.newBuilder();
    out.getUnresolvedFunctionBuilder()
        .setFunctionName(call.function())
        .setIsDistinct(call.distinct())
        .addAllArguments(all(call.arguments()));
    return out.build();
  }

  @Override
  public Expression visit(Alias alias) {
    Expression.Builder out = Expression.newBuilder();
    out.getAliasBuilder().setExpr(alias.value().accept(this)).addAllName(alias.names());
    return out.build();
  }

  @Override
  public Expression visit(Cast cast) {
    if (cast.nullOnFailure() && !server.hasTryCastMode()) {
      // Spark 3.5 would ignore the mode. Only its parser knows try_cast, so the value goes to a
      // lambda.
      Sql lambda = Sql.of("_v -> try_cast(_v AS " + WireTypes.ddl(cast.type()) + ")");
      return visit(
          call("element_at", call("transform", call("array", cast.value()), lambda), literal(1)));
    }
    var out =
        Expression.Cast.newBuilder()
            .setExpr(cast.value().accept(this))
            .setType(WireTypes.write(cast.type()));
    return Expression.newBuilder()
        .setCast(
            cast.nullOnFailure() ? out.setEvalMode(Expression.Cast.EvalMode.EVAL_MODE_TRY) : out)
        .build();
  }

  @Override
  public Expression visit(SortKey key) {
    Expression.Builder out = Expression.newBuilder();
    out.getSortOrderBuilder()
        .setChild(key.value().accept(this))
        .setDirection(
            key.descending()
                ? SortDirection.SORT_DIRECTION_DESCENDING
                : SortDirection.SORT_DIRECTION_ASCENDING)
        .setNullOrdering(
            key.nullsFirst() ? NullOrdering.SORT_NULLS_FIRST : NullOrdering.SORT_NULLS_LAST);
    return out.build();
  }

  @Override
  public Expression visit(Extract extract) {
    Expression.Builder out = Expression.newBuilder();
    out.getUnresolvedExtractValueBuilder()
        .setChild(extract.value().accept(this))
        .setExtraction(extract.key().accept(this));
    return out.build();
  }

  @Override
  public Expression visit(Lambda lambda) {
    Expression.Builder out = Expression.newBuilder();
    var function = out.getLambdaFunctionBuilder().setFunction(lambda.body().accept(this));
    lambda.variables().forEach(name -> function.addArgumentsBuilder().addNameParts(name));
    return out.build();
  }

  @Override
  public Expression visit(Variable variable) {
    Expression.Builder out = Expression.newBuilder();
    out.getUnresolvedNamedLambdaVariableBuilder().addNameParts(variable.name());
    return out.build();
  }

  @Override
  public Expression visit(Window window) {
    WindowSpec spec = window.spec();
    if (spec == null) {
      return window.function().accept(this);
    }
    var out =
        Expression.Window.newBuilder()
            .setWindowFunction(window.function().accept(this))
            .addAllPartitionSpec(all(spec.partition()))
            .addAllOrderSpec(orders(spec.order()));
    WindowSpec.Bounds bounds = spec.bounds();
    if (bounds != null) {
      out.getFrameSpecBuilder()
          .setFrameType(
              bounds.byRows()
                  ? WindowFrame.FrameType.FRAME_TYPE_ROW
                  : WindowFrame.FrameType.FRAME_TYPE_RANGE)
          .setLower(boundary(bounds.from()))
          .setUpper(boundary(bounds.to()));
    }
    return Expression.newBuilder().setWindow(out).build();
  }

  private WindowFrame.FrameBoundary.Builder boundary(long offset) {
    var boundary = WindowFrame.FrameBoundary.newBuilder();
    if (offset == Long.MIN_VALUE || offset == Long.MAX_VALUE) {
      return boundary.setUnbounded(true);
    }
    var value = offset == (int) offset ? literal((int) offset) : literal(offset);
    return offset == 0 ? boundary.setCurrentRow(true) : boundary.setValue(value.accept(this));
  }

  @Override
  public Expression visit(Shipped shipped) {
    // Spark copies a deterministic function into each filter that reads its column, which
    // does no harm to a pure one and lets other filters pass it.
    var function =
        Payloads.of(shipped.job(), shipped.site())
            .setDeterministic(
                shipped.repeatable() || shipped.job().code().purity() == Code.Purity.PURE)
            .addAllArguments(all(shipped.arguments()));
    return Expression.newBuilder().setCommonInlineUserDefinedFunction(function).build();
  }

  @Override
  public Expression visitSymbolic(Symbolic symbolic) {
    throw new QueryException(ExpressionText.of(symbolic) + " cannot be used here.");
  }
}
