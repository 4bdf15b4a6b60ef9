package dev.kindling.internal.wire;

import com.google.protobuf.ByteString;
import dev.kindling.QueryException;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.internal.plan.Expression.Call;
import dev.kindling.internal.plan.Expression.Literal;
import dev.kindling.internal.plan.Expressions;
import dev.kindling.internal.proto.Expression;
import dev.kindling.internal.vector.FixedVector;
import dev.kindling.internal.vector.ListVector;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.Vector;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Values as the protocol's literals. */
final class Literals {
  private Literals() {}

  /** The server reads these literals through java.sql, whose calendar lacks ten days of 1582. */
  private static boolean mayShift(Vector vector, int row) {
    Object value =
        vector.type() == Simple.DATE || vector.type() == Simple.TIMESTAMP ? vector.get(row) : null;
    LocalDate day =
        value instanceof Instant instant
            ? LocalDate.ofInstant(instant, ZoneOffset.UTC)
            : (LocalDate) value;
    return day != null && day.getYear() == 1582 && day.getMonth() == Month.OCTOBER;
  }

  /** Nested values are built by functions, which all versions read alike. */
  static dev.kindling.internal.plan.Expression asCall(Vector vector, int row) {
    if (mayShift(vector, row)) {
      long count = ((FixedVector) vector).longAt(row);
      return vector.type() == Simple.DATE
          ? Expressions.call("date_from_unix_date", Expressions.literal((int) count))
          : Expressions.call("timestamp_micros", Expressions.literal(count));
    }
    if (vector.isNull(row) || !(vector instanceof StructVector || vector instanceof ListVector)) {
      return new Literal(vector.slice(row, row + 1));
    }
    if (vector instanceof StructVector struct) {
      Map<String, dev.kindling.internal.plan.Expression> fields = new LinkedHashMap<>();
      IntStream.range(0, struct.schema().size())
          .forEach(i -> fields.put(struct.schema().field(i).name(), asCall(struct.child(i), row)));
      return Expressions.struct(fields);
    }
    ListVector list = (ListVector) vector;
    IntStream elements = IntStream.range(list.offsets()[row], list.offsets()[row + 1]);
    Call call =
        list.type() instanceof DataType.MapOf && list.child() instanceof StructVector entries
            ? Expressions.call(
                "map",
                elements
                    .boxed()
                    .flatMap(
                        i -> Stream.of(asCall(entries.child(0), i), asCall(entries.child(1), i)))
                    .toList())
            : Expressions.call("array", elements.mapToObj(i -> asCall(list.child(), i)).toList());
    return call.children().isEmpty() ? Expressions.cast(call, list.type()) : call;
  }

  @SuppressWarnings(
      "deprecation") // Spark 3.5 and 4.0 know only the old place of an element's type.
  static Expression.Literal of(Vector vector, int row) {
    var literal = Expression.Literal.newBuilder();
    Object value = vector.get(row);
    if (value == null) {
      return literal.setNull(WireTypes.write(vector.type())).build();
    }
    if (mayShift(vector, row)) {
      throw new QueryException(
          "sql: the server would move " + value + " by some days. Pass it as text, and cast that.");
    }
    if (vector.type() instanceof DataType.Decimal decimal) {
      literal
          .getDecimalBuilder()
          .setValue(((BigDecimal) value).toPlainString())
          .setPrecision(decimal.precision())
          .setScale(decimal.scale());
      return literal.build();
    }
    if (vector instanceof ListVector list
        && list.type() instanceof DataType.ArrayOf array
        && list.child().nulls() == null) {
      var elements =
          literal
              .getArrayBuilder()
              .setElementType(
                  WireTypes.write(
                      array.element() == Simple.NULL ? Simple.STRING : array.element()));
      IntStream.range(list.offsets()[row], list.offsets()[row + 1])
          .forEach(i -> elements.addElements(of(list.child(), i)));
      return literal.build();
    }
    if (!(vector.type() instanceof Simple simple) || simple == Simple.VARIANT) {
      throw new QueryException(
          "sql: a parameter can be a simple value or a list of those without nulls, but this is "
              + vector.type()
              + ".");
    }
    LongSupplier count = () -> ((FixedVector) vector).longAt(row);
    return (switch (simple) {
          case BOOLEAN -> literal.setBoolean((Boolean) value);
          case BYTE -> literal.setByte((Byte) value);
          case SHORT -> literal.setShort((Short) value);
          case INT -> literal.setInteger((Integer) value);
          case LONG -> literal.setLong((Long) value);
          case FLOAT -> literal.setFloat((Float) value);
          case DOUBLE -> literal.setDouble((Double) value);
          case BINARY -> literal.setBinary(ByteString.copyFrom((byte[]) value));
          case DATE -> literal.setDate((int) count.getAsLong());
          case TIMESTAMP -> literal.setTimestamp(count.getAsLong());
          case TIMESTAMP_NTZ -> literal.setTimestampNtz(count.getAsLong());
          case YEAR_MONTH_INTERVAL -> literal.setYearMonthInterval((int) count.getAsLong());
          case DAY_TIME_INTERVAL -> literal.setDayTimeInterval(count.getAsLong());
          case TIME ->
              literal.setTime(Expression.Literal.Time.newBuilder().setNano(count.getAsLong()));
          default -> literal.setString((String) value);
        })
        .build();
  }
}
