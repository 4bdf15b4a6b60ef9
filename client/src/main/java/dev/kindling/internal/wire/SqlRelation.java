package dev.kindling.internal.wire;

import dev.kindling.frame.Schema;
import dev.kindling.internal.plan.Action.SqlColumn;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.proto.Aggregate;
import dev.kindling.internal.proto.Expression;
import dev.kindling.internal.proto.Relation;
import dev.kindling.internal.util.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A few steps whose expressions are SQL text, for what reads and writes ask of the server. */
public final class SqlRelation {
  final Relation relation;

  SqlRelation(Relation relation) {
    this.relation = relation;
  }

  public static SqlRelation read(
      String format, @Nullable Schema schema, Map<String, String> options, List<String> paths) {
    Relation.Builder out = Relation.newBuilder();
    var source =
        out.getReadBuilder()
            .getDataSourceBuilder()
            .setFormat(format)
            .putAllOptions(options)
            .addAllPaths(paths);
    if (schema != null) {
      source.setSchema(WireTypes.ddl(schema));
    }
    return new SqlRelation(out.build());
  }

  public static SqlRelation table(String identifier) {
    Relation.Builder out = Relation.newBuilder();
    out.getReadBuilder().getNamedTableBuilder().setUnparsedIdentifier(identifier);
    return new SqlRelation(out.build());
  }

  public static SqlRelation query(String sql) {
    Relation.Builder out = Relation.newBuilder();
    out.getSqlBuilder().setQuery(sql);
    return new SqlRelation(out.build());
  }

  /** One row with one boolean. */
  public static SqlRelation tableExists(String identifier) {
    Relation.Builder out = Relation.newBuilder();
    out.getCatalogBuilder().getTableExistsBuilder().setTableName(identifier);
    return new SqlRelation(out.build());
  }

  SqlRelation renamed(List<String> names) {
    Relation.Builder out = Relation.newBuilder();
    out.getToDfBuilder().setInput(relation).addAllColumnNames(names);
    return new SqlRelation(out.build());
  }

  public SqlRelation select(List<SqlColumn> columns) {
    Relation.Builder out = Relation.newBuilder();
    out.getProjectBuilder().setInput(relation).addAllExpressions(expressions(columns));
    return new SqlRelation(out.build());
  }

  public SqlRelation where(String condition) {
    Relation.Builder out = Relation.newBuilder();
    out.getFilterBuilder().setInput(relation).setCondition(expression(condition));
    return new SqlRelation(out.build());
  }

  public SqlRelation groupBy(List<String> keys, List<SqlColumn> aggregates) {
    Relation.Builder out = Relation.newBuilder();
    out.getAggregateBuilder()
        .setInput(relation)
        .setGroupType(Aggregate.GroupType.GROUP_TYPE_GROUPBY)
        .addAllGroupingExpressions(keys.stream().map(SqlRelation::expression).toList())
        .addAllAggregateExpressions(expressions(aggregates));
    return new SqlRelation(out.build());
  }

  /** The same rows, whose number the server reports under this name. */
  SqlRelation counted(String name) {
    Relation.Builder out = Relation.newBuilder();
    out.getCollectMetricsBuilder()
        .setInput(relation)
        .setName(name)
        .addAllMetrics(expressions(List.of(new SqlColumn("rows", "count(1)"))));
    return new SqlRelation(out.build());
  }

  public SqlRelation limit(int rows) {
    Relation.Builder limited = Relation.newBuilder();
    limited.getLimitBuilder().setInput(relation).setLimit(rows);
    return new SqlRelation(limited.build());
  }

  public Plan plan() {
    return Plan.remote(relation.toByteArray());
  }

  static Expression expression(String sql) {
    Expression.Builder out = Expression.newBuilder();
    out.getExpressionStringBuilder().setExpression(sql);
    return out.build();
  }

  private static List<Expression> expressions(List<SqlColumn> columns) {
    return columns.stream().map(SqlRelation::aliased).toList();
  }

  private static Expression aliased(SqlColumn column) {
    Expression.Builder out = Expression.newBuilder();
    var alias = out.getAliasBuilder().setExpr(expression(column.sql())).addName(column.name());
    if (!column.metadata().isEmpty()) {
      alias.setMetadata(
          column.metadata().entrySet().stream()
              .map(entry -> Json.quote(entry.getKey()) + ":" + Json.quote(entry.getValue()))
              .collect(Collectors.joining(",", "{", "}")));
    }
    return out.build();
  }
}
