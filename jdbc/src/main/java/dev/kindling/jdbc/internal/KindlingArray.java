package dev.kindling.jdbc.internal;

import dev.kindling.frame.Column;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Frame;
import dev.kindling.tools.Texts;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The value of an array column. Immutable. */
public final class KindlingArray implements Array {
  private final DataType type;
  private final List<?> elements;
  private final ZoneId zone;

  KindlingArray(DataType elementType, List<?> elements, ZoneId zone) {
    this.type = elementType;
    this.elements = elements;
    this.zone = zone;
  }

  static KindlingArray create(String typeName, Object[] elements, ZoneId zone) throws SQLException {
    DataType type = JdbcTypes.parse("createArrayOf", typeName);
    if (!(ParameterValues.fit(ParameterValues.of(elements), new DataType.ArrayOf(type), zone)
        instanceof List<?> fitted)) {
      throw SqlErrors.badArgument(
          "createArrayOf", "the elements are null. For a null array, call setNull.");
    }
    return new KindlingArray(type, ParameterValues.column("element", type, fitted).values(), zone);
  }

  List<?> elements() {
    return elements;
  }

  @Override
  public String getBaseTypeName() {
    return JdbcTypes.ddl(type);
  }

  @Override
  public int getBaseType() {
    return JdbcTypes.of(type).code();
  }

  @Override
  public Object getArray() throws SQLException {
    return getArray(1, elements.size());
  }

  @Override
  public Object getArray(Map<String, Class<?>> map) throws SQLException {
    return getArray(1, elements.size(), map);
  }

  /** An array of the class that {@code getObject} gives for such a column, or else of objects. */
  @Override
  @SuppressWarnings("unchecked")
  public Object getArray(long index, int count) throws SQLException {
    Class<?> usual = JdbcTypes.of(type).javaClass();
    Object[] values =
        slice(index, count).stream().map(value -> Values.standard(value, type, zone)).toArray();
    if (!Arrays.stream(values).allMatch(value -> value == null || usual.isInstance(value))) {
      return values;
    }
    return Arrays.copyOf(values, values.length, (Class<? extends Object[]>) usual.arrayType());
  }

  @Override
  public Object getArray(long index, int count, Map<String, Class<?>> map) throws SQLException {
    Values.requireNoTypeMap("getArray", map);
    return getArray(index, count);
  }

  @Override
  public ResultSet getResultSet() throws SQLException {
    return getResultSet(1, elements.size());
  }

  @Override
  public ResultSet getResultSet(Map<String, Class<?>> map) throws SQLException {
    return getResultSet(1, elements.size(), map);
  }

  @Override
  public ResultSet getResultSet(long index, int count) throws SQLException {
    List<?> values = slice(index, count);
    int[] places = IntStream.range(0, values.size()).map(i -> (int) index + i).toArray();
    Column column =
        ParameterValues.column("VALUE", type == Simple.VARIANT ? Simple.STRING : type, values);
    return KindlingResultSet.of(Frame.of(Column.ofInts("INDEX", places), column), zone);
  }

  @Override
  public ResultSet getResultSet(long index, int count, Map<String, Class<?>> map)
      throws SQLException {
    Values.requireNoTypeMap("getResultSet", map);
    return getResultSet(index, count);
  }

  private List<?> slice(long index, int count) throws SQLException {
    if (index < 1 || index > elements.size() + 1L || count < 0) {
      throw SqlErrors.of(
          "2202E",
          "An array of "
              + elements.size()
              + " has no "
              + count
              + " elements from "
              + index
              + " on. They count from 1.");
    }
    return elements.subList((int) index - 1, (int) Math.min(elements.size(), index - 1 + count));
  }

  @Override
  public void free() {}

  /** The elements as JSON. */
  @Override
  public String toString() {
    return Texts.json(elements);
  }
}
