package dev.kindling.jdbc.internal;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.frame.Row;
import dev.kindling.tools.Texts;
import java.sql.SQLException;
import java.sql.Struct;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The value of a struct column. Immutable. */
public final class KindlingStruct implements Struct {
  private final Row row;
  private final ZoneId zone;

  KindlingStruct(Row row, ZoneId zone) {
    this.row = row;
    this.zone = zone;
  }

  static KindlingStruct create(String typeName, Object[] attributes, ZoneId zone)
      throws SQLException {
    if (!(JdbcTypes.parse("createStruct", typeName) instanceof DataType.Struct type)
        || attributes == null
        || attributes.length != type.schema().size()) {
      throw SqlErrors.badArgument(
          "createStruct",
          "give a type such as struct<a:int,b:string>, and a value for each of its fields.");
    }
    Map<String, @Nullable Object> fields = new HashMap<>();
    for (int i = 0; i < attributes.length; i++) {
      Field field = type.schema().field(i);
      fields.put(
          field.name(), ParameterValues.fit(ParameterValues.of(attributes[i]), field.type(), zone));
    }
    return new KindlingStruct(
        (Row)
            Objects.requireNonNull(ParameterValues.column("struct", type, List.of(fields)).get(0)),
        zone);
  }

  Row row() {
    return row;
  }

  @Override
  public String getSQLTypeName() {
    return JdbcTypes.ddl(new DataType.Struct(row.schema()));
  }

  @Override
  public Object[] getAttributes() {
    return IntStream.range(0, row.schema().size())
        .mapToObj(i -> Values.standard(row.get(i), row.schema().field(i).type(), zone))
        .toArray();
  }

  @Override
  public Object[] getAttributes(Map<String, Class<?>> map) throws SQLException {
    Values.requireNoTypeMap("getAttributes", map);
    return getAttributes();
  }

  /** The fields as JSON. */
  @Override
  public String toString() {
    return Texts.json(row);
  }
}
