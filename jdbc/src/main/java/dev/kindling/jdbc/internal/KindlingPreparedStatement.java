package dev.kindling.jdbc.internal;

import dev.kindling.ColumnInfo;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement with parameters. Nothing is sent until it runs or is described. */
public final class KindlingPreparedStatement extends ParameterSetters {
  private final ParsedSql sql;
  private final @Nullable Object[] values;
  private final boolean[] given;
  private @Nullable ParameterMetaData parameters;

  KindlingPreparedStatement(KindlingConnection connection, ParsedSql sql) {
    super(connection);
    this.sql = sql;
    this.values = new Object[sql.parameterCount()];
    this.given = new boolean[values.length];
  }

  @Override
  ParsedSql parse(String other) throws SQLException {
    throw SqlErrors.of(
        "HY010",
        "A prepared statement runs only its own text. Use createStatement for other text.");
  }

  @Override
  void set(int index, @Nullable Object value) throws SQLException {
    requireOpen();
    SqlErrors.requireIndex("parameter", index, values.length);
    values[index - 1] = value;
    given[index - 1] = true;
  }

  @Override
  public void clearParameters() throws SQLException {
    requireOpen();
    Arrays.fill(values, null);
    Arrays.fill(given, false);
  }

  private List<@Nullable Object> allValues() throws SQLException {
    requireOpen();
    for (int i = 0; i < given.length; i++) {
      if (!given[i]) {
        throw SqlErrors.of(
            "07001",
            "Parameter "
                + (i + 1)
                + " of "
                + given.length
                + " has no value. For a null, call setNull.");
      }
    }
    return Arrays.asList(values.clone());
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    return query(sql, allValues());
  }

  @Override
  public int executeUpdate() throws SQLException {
    return smallCount(executeLargeUpdate());
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return update(sql, allValues());
  }

  @Override
  public boolean execute() throws SQLException {
    return run(sql, allValues(), Expected.EITHER);
  }

  @Override
  public void addBatch() throws SQLException {
    add(new Entry(sql, allValues()));
  }

  /**
   * The columns of a query, which is not run. A parameter that has no value yet counts as null. Any
   * other statement gives null, since only running it would tell.
   */
  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    ResultSet current = getResultSet();
    if (current != null && !current.isClosed()) {
      return current.getMetaData();
    }
    if (sql.kind() != StatementKind.QUERY) {
      return null;
    }
    List<@Nullable Object> known = Arrays.asList(values.clone());
    for (int at = 0; at < sql.tokens().size(); at++) {
      Token token = sql.tokens().get(at);
      if (token.isMarker()
          && !given[token.parameter()]
          && Tokens.keywordAt(sql.tokens(), at - 1).matches("limit|offset")) {
        known.set(token.parameter(), 0);
      }
    }
    BoundSql bound = BoundSql.of(sql, known);
    return new KindlingResultSetMetaData(
        session.read(newControl(), spark -> bound.run(spark).columnInfo()));
  }

  /** A parameter's type is known where it is a whole value of an INSERT. */
  @Override
  public ParameterMetaData getParameterMetaData() throws SQLException {
    requireOpen();
    if (parameters == null) {
      Map<Integer, ColumnInfo> columns = new HashMap<>();
      ValuesInsert insert = sql.insert();
      if (insert != null && StatementRunner.appends(sql)) {
        InsertTarget target = session.read(newControl(), spark -> InsertTarget.find(spark, insert));
        for (List<List<Token>> row : insert.rows()) {
          for (int i = 0; i < row.size(); i++) {
            columns.put(ValuesInsert.bareParameter(row.get(i)), target.listed().get(i));
          }
        }
      }
      parameters = new KindlingParameterMetaData(values.length, columns);
    }
    return parameters;
  }

  /** The statement, without its values. */
  @Override
  public String toString() {
    return sql.text();
  }
}
