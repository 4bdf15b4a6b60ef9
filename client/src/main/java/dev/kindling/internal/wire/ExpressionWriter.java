package dev.kindling.internal.wire;

import dev.kindling.QueryException;
import dev.kindling.internal.plan.Node;
import dev.kindling.internal.plan.Term;
import dev.kindling.internal.proto.Expression;
import dev.kindling.internal.proto.Expression.Window.WindowFrame;
import dev.kindling.internal.util.Names;
import java.util.ArrayList;
import java.util.List;

/** Writes expressions as protobuf. */
final class ExpressionWriter {
  private final boolean spark3;

  ExpressionWriter(boolean spark3) {
    this.spark3 = spark3;
  }

  List<Expression> all(List<Node> nodes) {
    List<Expression> written = new ArrayList<>(nodes.size());
    for (Node node : nodes) {
      written.add(write(node));
    }
    return written;
  }

  List<Expression.SortOrder> orders(List<Node> keys) {
    return keys.stream().map(key -> write(key.asOrder()).getSortOrder()).toList();
  }

  Expression write(Node node) {
    Term term = node.term();
    Expression.Builder out = Expression.newBuilder();
    if (term instanceof Term.Column column) {
      out.getUnresolvedAttributeBuilder().setUnparsedIdentifier(Names.backticked(column.name()));
    } else if (term instanceof Term.Literal literal) {
      Node built = Literals.asCall(literal.value(), 0);
      return built.term() instanceof Term.Literal
          ? out.setLiteral(Literals.of(literal.value(), 0)).build()
          : write(built);
    } else if (term instanceof Term.Sql sql) {
      out.getExpressionStringBuilder().setExpression(sql.text());
    } else if (term instanceof Term.Call call) {
      out.getUnresolvedFunctionBuilder()
          .setFunctionName(call.function())
          .setIsDistinct(call.distinct())
          .addAllArguments(all(node.children()));
    } else if (term instanceof Term.Alias alias) {
      out.getAliasBuilder().setExpr(write(node.child(0))).addAllName(alias.names());
    } else if (term instanceof Term.Cast cast) {
      return cast(node.child(0), cast);
    } else if (term instanceof Term.Order order) {
      out.getSortOrderBuilder()
          .setChild(write(node.child(0)))
          .setDirection(
              order.descending()
                  ? Expression.SortOrder.SortDirection.SORT_DIRECTION_DESCENDING
                  : Expression.SortOrder.SortDirection.SORT_DIRECTION_ASCENDING)
          .setNullOrdering(Expression.SortOrder.NullOrdering.SORT_NULLS_LAST);
    } else if (term instanceof Term.Extract) {
      out.getUnresolvedExtractValueBuilder()
          .setChild(write(node.child(0)))
          .setExtraction(write(node.child(1)));
    } else if (term instanceof Term.Lambda lambda) {
      out.getLambdaFunctionBuilder()
          .setFunction(write(node.child(0)))
          .addArgumentsBuilder()
          .addNameParts(lambda.variable());
    } else if (term instanceof Term.Variable variable) {
      out.getUnresolvedNamedLambdaVariableBuilder().addNameParts(variable.name());
    } else if (term instanceof Term.Window window) {
      window(node.children(), window, out.getWindowBuilder());
    } else if (term instanceof Term.Shipped shipped) {
      out.setCommonInlineUserDefinedFunction(
          Payloads.of(shipped.job()).addAllArguments(all(node.children())));
    } else {
      throw new QueryException(node + " cannot be used here.");
    }
    return out.build();
  }

  private Expression cast(Node value, Term.Cast cast) {
    if (cast.nullOnFailure() && spark3) {
      // Spark 3.5 would ignore the mode. Only its parser knows try_cast, so the value goes to a
      // lambda.
      Node lambda =
          new Node(new Term.Sql("_v -> try_cast(_v AS " + WireTypes.ddl(cast.type()) + ")"));
      return write(
          Node.call(
              "element_at",
              Node.call("transform", Node.call("array", value), lambda),
              Node.literal(1)));
    }
    var out =
        Expression.Cast.newBuilder().setExpr(write(value)).setType(WireTypes.write(cast.type()));
    return Expression.newBuilder()
        .setCast(
            cast.nullOnFailure() ? out.setEvalMode(Expression.Cast.EvalMode.EVAL_MODE_TRY) : out)
        .build();
  }

  private void window(List<Node> parts, Term.Window window, Expression.Window.Builder out) {
    out.setWindowFunction(write(parts.get(0)))
        .addAllPartitionSpec(all(parts.subList(1, 1 + window.partitions())))
        .addAllOrderSpec(orders(parts.subList(1 + window.partitions(), parts.size())));
    Term.Bounds bounds = window.bounds();
    if (bounds != null) {
      out.getFrameSpecBuilder()
          .setFrameType(
              bounds.byRows()
                  ? WindowFrame.FrameType.FRAME_TYPE_ROW
                  : WindowFrame.FrameType.FRAME_TYPE_RANGE)
          .setLower(boundary(bounds.from()))
          .setUpper(boundary(bounds.to()));
    }
  }

  private WindowFrame.FrameBoundary.Builder boundary(long offset) {
    var boundary = WindowFrame.FrameBoundary.newBuilder();
    if (offset == Long.MIN_VALUE || offset == Long.MAX_VALUE) {
      return boundary.setUnbounded(true);
    }
    Node value = offset == (int) offset ? Node.literal((int) offset) : Node.literal(offset);
    return offset == 0 ? boundary.setCurrentRow(true) : boundary.setValue(write(value));
  }
}
