package dev.kindling.internal.vector;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Row;
import dev.kindling.frame.Schema;
import dev.kindling.internal.util.Reflection;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the type that holds given Java values. */
public final class Inference {
  private static final Map<Class<?>, DataType> SIMPLE =
      Map.ofEntries(
          Map.entry(Boolean.class, Simple.BOOLEAN),
          Map.entry(Byte.class, Simple.BYTE),
          Map.entry(Short.class, Simple.SHORT),
          Map.entry(Integer.class, Simple.INT),
          Map.entry(Long.class, Simple.LONG),
          Map.entry(Float.class, Simple.FLOAT),
          Map.entry(Double.class, Simple.DOUBLE),
          Map.entry(String.class, Simple.STRING),
          Map.entry(byte[].class, Simple.BINARY),
          Map.entry(LocalDate.class, Simple.DATE),
          Map.entry(Instant.class, Simple.TIMESTAMP),
          Map.entry(ZonedDateTime.class, Simple.TIMESTAMP),
          Map.entry(OffsetDateTime.class, Simple.TIMESTAMP),
          Map.entry(LocalDateTime.class, Simple.TIMESTAMP_NTZ),
          Map.entry(Period.class, Simple.YEAR_MONTH_INTERVAL),
          Map.entry(Duration.class, Simple.DAY_TIME_INTERVAL),
          Map.entry(LocalTime.class, Simple.TIME));

  private Inference() {}

  /** A vector of this one value, in the narrowest type that holds it. */
  public static Vector single(@Nullable Object value) {
    List<?> values = Collections.singletonList(value);
    DataType type = typeOfAll(values);
    if (type instanceof DataType.Decimal widest && value instanceof Number number) {
      int digits =
          Numbers.toDecimal(number).precision()
              - Numbers.toDecimal(number).scale()
              + widest.scale();
      type =
          new DataType.Decimal(
              Math.min(38, Math.max(digits, Math.max(1, widest.scale()))), widest.scale());
    }
    VectorBuilder builder = VectorBuilder.of(type, 1);
    builder.add(value);
    return builder.build();
  }

  /** The type for a class whose every value has the same one, or null. Enums are strings. */
  public static @Nullable DataType typeOfClass(Class<?> type) {
    DataType simple = SIMPLE.get(type);
    return simple == null && Enum.class.isAssignableFrom(type) ? Simple.STRING : simple;
  }

  /** The class of the values that a frame gives for a type. */
  public static Class<?> classOfValues(DataType type) {
    if (type instanceof DataType.Decimal) {
      return BigDecimal.class;
    }
    if (type instanceof DataType.Struct) {
      return Row.class;
    }
    if (!(type instanceof Simple)) {
      return type instanceof DataType.MapOf ? Map.class : List.class;
    }
    if (type == Simple.TIMESTAMP) {
      return Instant.class;
    }
    for (Map.Entry<Class<?>, DataType> entry : SIMPLE.entrySet()) {
      if (entry.getValue().equals(type)) {
        return entry.getKey();
      }
    }
    return type == Simple.VARIANT ? String.class : Object.class;
  }

  public static DataType typeOfAll(Collection<?> values) {
    return typeOfAll(values, 0);
  }

  /** A record's components by name, in order. */
  public static Map<String, @Nullable Object> componentsOf(Record record) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (var field : Reflection.componentFields(record.getClass())) {
      values.put(field.getName(), Reflection.get(field, record));
    }
    return values;
  }

  /** The elements of a collection or of an array other than {@code byte[]}, or else null. */
  public static @Nullable Collection<?> elementsOf(Object value) {
    if (value instanceof Collection<?> collection) {
      return collection;
    }
    if (!value.getClass().isArray() || value instanceof byte[]) {
      return null;
    }
    return IntStream.range(0, Array.getLength(value)).mapToObj(i -> Array.get(value, i)).toList();
  }

  private static DataType typeOfAll(Collection<?> values, int depth) {
    DataType type = Simple.NULL;
    for (Object value : values) {
      type = widen(type, typeOf(value, depth));
    }
    return type;
  }

  private static DataType typeOf(@Nullable Object value, int depth) {
    if (value == null) {
      return Simple.NULL;
    }
    DataType simple = typeOfClass(value.getClass());
    if (simple != null) {
      return simple;
    }
    if (depth > DataType.MAX_DEPTH) {
      throw new ConversionException("values nest at most " + DataType.MAX_DEPTH + " deep");
    }
    if (value instanceof BigDecimal || value instanceof BigInteger) {
      return new DataType.Decimal(
          38, Math.max(0, Math.min(38, Numbers.toDecimal((Number) value).scale())));
    }
    if (value instanceof Row row) {
      return new DataType.Struct(row.schema());
    }
    if (value instanceof Record record) {
      return new DataType.Struct(Schema.of(record.getClass()));
    }
    if (value instanceof Map<?, ?> map) {
      return new DataType.MapOf(
          typeOfAll(map.keySet(), depth + 1), typeOfAll(map.values(), depth + 1));
    }
    DataType primitive =
        value.getClass().isArray()
            ? typeOfClass(
                MethodType.methodType(value.getClass().getComponentType()).wrap().returnType())
            : null;
    if (primitive != null) {
      return new DataType.ArrayOf(primitive);
    }
    Collection<?> elements = elementsOf(value);
    if (elements == null) {
      throw new ConversionException("Spark has no type for a " + value.getClass().getName());
    }
    return new DataType.ArrayOf(typeOfAll(elements, depth + 1));
  }

  private static DataType widen(DataType a, DataType b) {
    if (a == Simple.NULL || b == Simple.NULL || a.equals(b)) {
      return a == Simple.NULL ? b : a;
    }
    if (a instanceof DataType.Decimal x && b instanceof DataType.Decimal y) {
      return x.scale() > y.scale() ? x : y;
    }
    if (a.isNumeric() && b.isNumeric()) {
      if (a instanceof DataType.Decimal || b instanceof DataType.Decimal) {
        return a instanceof DataType.Decimal ? a : b;
      }
      return a.isIntegral() && b.isIntegral() ? Simple.LONG : Simple.DOUBLE;
    }
    if (a instanceof DataType.ArrayOf x && b instanceof DataType.ArrayOf y) {
      return new DataType.ArrayOf(widen(x.element(), y.element()));
    }
    if (a instanceof DataType.MapOf x && b instanceof DataType.MapOf y) {
      return new DataType.MapOf(widen(x.key(), y.key()), widen(x.value(), y.value()));
    }
    if (a instanceof DataType.Struct x
        && b instanceof DataType.Struct y
        && x.schema().names().equals(y.schema().names())) {
      return new DataType.Struct(
          Schema.of(
              x.schema().fields().stream()
                  .map(
                      field ->
                          new Field(
                              field.name(),
                              widen(field.type(), y.schema().field(field.name()).type())))
                  .toList()));
    }
    throw new ConversionException("the values mix " + a + " and " + b);
  }
}
