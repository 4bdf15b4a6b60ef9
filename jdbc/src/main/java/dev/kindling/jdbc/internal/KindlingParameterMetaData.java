package dev.kindling.jdbc.internal;

import dev.kindling.ColumnInfo;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Map;
import java.util.Optional;

/** The parameters of a statement. One whose type is unknown takes any object. */
public final class KindlingParameterMetaData implements ParameterMetaData, SelfWrapper {
  private static final JdbcTypes.Description UNKNOWN =
      new JdbcTypes.Description(Types.OTHER, "UNKNOWN", Object.class, 0, 0);

  private final int count;
  private final Map<Integer, ColumnInfo> columns;

  /** The columns go by the number of their parameter, from 0. */
  KindlingParameterMetaData(int count, Map<Integer, ColumnInfo> columns) {
    this.count = count;
    this.columns = columns;
  }

  private Optional<ColumnInfo> column(int index) throws SQLException {
    SqlErrors.requireIndex("parameter", index, count);
    return Optional.ofNullable(columns.get(index - 1));
  }

  private JdbcTypes.Description type(int index) throws SQLException {
    return column(index).map(JdbcTypes::of).orElse(UNKNOWN);
  }

  @Override
  public int getParameterCount() {
    return count;
  }

  @Override
  public int isNullable(int index) throws SQLException {
    return column(index)
        .map(known -> known.nullable() ? parameterNullable : parameterNoNulls)
        .orElse(parameterNullableUnknown);
  }

  @Override
  public boolean isSigned(int index) throws SQLException {
    return type(index).isNumber();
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
  public int getParameterType(int index) throws SQLException {
    return type(index).code();
  }

  @Override
  public String getParameterTypeName(int index) throws SQLException {
    return type(index).name();
  }

  @Override
  public String getParameterClassName(int index) throws SQLException {
    return type(index).javaClass().getName();
  }

  @Override
  public int getParameterMode(int index) throws SQLException {
    SqlErrors.requireIndex("parameter", index, count);
    return parameterModeIn;
  }
}
