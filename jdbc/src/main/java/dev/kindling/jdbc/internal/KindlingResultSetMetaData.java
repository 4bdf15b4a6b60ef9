package dev.kindling.jdbc.internal;

import dev.kindling.ColumnInfo;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;

/** The columns of a result. The server does not say which table one came from. */
public final class KindlingResultSetMetaData implements ResultSetMetaData, SelfWrapper {
  private final List<ColumnInfo> columns;

  KindlingResultSetMetaData(List<ColumnInfo> columns) {
    this.columns = columns;
  }

  private ColumnInfo column(int index) throws SQLException {
    SqlErrors.requireIndex("column", index, columns.size());
    return columns.get(index - 1);
  }

  private JdbcTypes.Description type(int index) throws SQLException {
    return JdbcTypes.of(column(index));
  }

  /** An answer that is the same for every column that exists. */
  private <T> T forAny(int index, T answer) throws SQLException {
    SqlErrors.requireIndex("column", index, columns.size());
    return answer;
  }

  @Override
  public int getColumnCount() {
    return columns.size();
  }

  @Override
  public boolean isAutoIncrement(int index) throws SQLException {
    return forAny(index, false);
  }

  @Override
  public boolean isCaseSensitive(int index) throws SQLException {
    return type(index).isText();
  }

  @Override
  public boolean isSearchable(int index) throws SQLException {
    return forAny(index, true);
  }

  @Override
  public boolean isCurrency(int index) throws SQLException {
    return forAny(index, false);
  }

  @Override
  public int isNullable(int index) throws SQLException {
    return column(index).nullable() ? columnNullable : columnNoNulls;
  }

  @Override
  public boolean isSigned(int index) throws SQLException {
    return type(index).isNumber();
  }

  @Override
  public int getColumnDisplaySize(int index) throws SQLException {
    return type(index).displaySize();
  }

  @Override
  public String getColumnLabel(int index) throws SQLException {
    return column(index).name();
  }

  @Override
  public String getColumnName(int index) throws SQLException {
    return column(index).name();
  }

  @Override
  public String getSchemaName(int index) throws SQLException {
    return forAny(index, "");
  }

  @Override
  public int getPrecision(int index) throws SQLException {
    return type(index).precision();
  }

  @Override
  public int getScale(int index) throws SQLException {
    return type(index).scale();
  }

  @Override
  public String getTableName(int index) throws SQLException {
    return forAny(index, "");
  }

  @Override
  public String getCatalogName(int index) throws SQLException {
    return forAny(index, "");
  }

  @Override
  public int getColumnType(int index) throws SQLException {
    return type(index).code();
  }

  @Override
  public String getColumnTypeName(int index) throws SQLException {
    return type(index).name();
  }

  @Override
  public boolean isReadOnly(int index) throws SQLException {
    return forAny(index, true);
  }

  @Override
  public boolean isWritable(int index) throws SQLException {
    return forAny(index, false);
  }

  @Override
  public boolean isDefinitelyWritable(int index) throws SQLException {
    return forAny(index, false);
  }

  @Override
  public String getColumnClassName(int index) throws SQLException {
    return type(index).javaClass().getName();
  }
}
