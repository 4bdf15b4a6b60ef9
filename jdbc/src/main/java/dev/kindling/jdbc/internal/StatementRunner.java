package dev.kindling.jdbc.internal;

import dev.kindling.CancelledException;
import dev.kindling.ColumnInfo;
import dev.kindling.Spark;
import dev.kindling.Table;
import dev.kindling.frame.Column;
import dev.kindling.frame.DataType;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Runs one statement on a session. */
final class StatementRunner {
  /** The count of a statement that changed rows, if the server does not tell how many. */
  static final long UNKNOWN_COUNT = Statement.SUCCESS_NO_INFO;

  /** What a statement gave: rows, or else a count. */
  record Outcome(List<ColumnInfo> columns, @Nullable RowSource rows, long count) {
    static Outcome count(long count) {
      return new Outcome(List.of(), null, count);
    }
  }

  private final JdbcSession session;
  private final CallControl control;
  private final long maxRows;

  StatementRunner(JdbcSession session, CallControl control, long maxRows) {
    this.session = session;
    this.control = control;
    this.maxRows = maxRows;
  }

  /** Whether {@link #append} takes a statement. */
  static boolean appends(ParsedSql sql) {
    return sql.insert() != null && sql.parameterCount() > 0;
  }

  /** Stores the rows of all runs of an INSERT, and gives the count of each run. */
  int append(ParsedSql sql, List<List<@Nullable Object>> runs) throws SQLException {
    ValuesInsert insert = Objects.requireNonNull(sql.insert());
    return session.write(
        sql,
        List.of(),
        control,
        spark -> new InsertWriter(spark, insert, runs, session.zone).write());
  }

  Outcome run(ParsedSql sql, List<@Nullable Object> values) throws SQLException {
    if (!values.isEmpty() && appends(sql)) {
      return Outcome.count(append(sql, List.of(values)));
    }
    BoundSql bound = BoundSql.of(sql, values);
    if (sql.kind() == StatementKind.QUERY) {
      return session.read(control, spark -> query(spark, bound));
    }
    Table result =
        sql.kind().mayWrite()
            ? session.write(sql, values, control, spark -> write(spark, bound))
            : session.read(control, bound::run);
    if (sql.kind() == StatementKind.SESSION) {
      session.readZone(control);
    }
    return switch (sql.kind()) {
      case DEFINITION -> Outcome.count(0);
      case CHANGE -> Outcome.count(count(sql, result));
      default -> session.call(control, spark -> rowsIfAny(sql, result));
    };
  }

  private static Table write(Spark spark, BoundSql bound) {
    try {
      return bound.run(spark);
    } catch (CancelledException e) {
      throw new CancelledException(
          e.getMessage()
              + "\n  It may have ended just before. If it changes data, look before you run it again.");
    }
  }

  /** The write has happened, so nothing that goes wrong here may make it seem to have failed. */
  private long count(ParsedSql sql, Table result) {
    if (sql.insert() != null) {
      return sql.insert().rows().size();
    }
    try {
      return session.call(new CallControl(control.timeoutSeconds()), spark -> affectedRows(result));
    } catch (SQLException e) {
      return UNKNOWN_COUNT;
    }
  }

  /** Delta tells the count in a column, where a negative number means that it does not know. */
  private static long affectedRows(Table result) {
    String column = "num_affected_rows";
    if (result.schema().has(column)) {
      Column counts = result.collect().column(column);
      if (counts.size() == 1 && !counts.isNull(0) && counts.getLong(0) >= 0) {
        return counts.getLong(0);
      }
    }
    return UNKNOWN_COUNT;
  }

  private Outcome rowsIfAny(ParsedSql sql, Table result) {
    List<ColumnInfo> columns = result.columnInfo();
    if (columns.isEmpty()) {
      return Outcome.count(sql.kind() == StatementKind.OTHER ? UNKNOWN_COUNT : 0);
    }
    return new Outcome(columns, new QueryRows(session, control, result, maxRows), -1);
  }

  /**
   * The limit, and the casts of types that a frame cannot hold, go into an outer query. It names
   * the columns by position, since labels may repeat.
   */
  private Outcome query(Spark spark, BoundSql bound) {
    Table table = bound.run(spark);
    List<ColumnInfo> columns = table.columnInfo();
    StringJoiner names = new StringJoiner(", ", " result(", ")").setEmptyValue("");
    StringJoiner values = new StringJoiner(", ").setEmptyValue("*");
    boolean casts = false;
    for (int i = 0; i < columns.size(); i++) {
      String name = "c" + i;
      String value = readable(name, columns.get(i).type());
      casts |= !value.equals(name);
      names.add(name);
      values.add(value);
    }
    String limit = maxRows > 0 && maxRows < Integer.MAX_VALUE ? " LIMIT " + maxRows : "";
    if (casts || !limit.isEmpty()) {
      table = bound.runWithin(spark, "SELECT " + values + " FROM ", names + limit);
    }
    return new Outcome(columns, new QueryRows(session, control, table, maxRows), -1);
  }

  private static String readable(String column, DataType type) {
    if (JdbcTypes.isSpatial(type)) {
      return "st_asbinary(" + column + ")";
    }
    return JdbcTypes.contains(type, part -> part instanceof DataType.Unsupported)
        ? "CAST(" + column + " AS STRING)"
        : column;
  }
}
