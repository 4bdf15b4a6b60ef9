package dev.kindling.internal.spark;

import dev.kindling.frame.DataType;
import dev.kindling.internal.vector.VectorBuilder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.jspecify.annotations.Nullable;

/**
 * Converts the arguments of a scalar function. Spark is told no types for them, since it would cast
 * to those with loss and match a struct's fields by position. So each arrives as what it is.
 */
final class Arguments {
  private static final Map<DataType, Class<?>> AS_THEY_ARE =
      Map.of(
          DataType.Simple.LONG, Long.class,
          DataType.Simple.INT, Integer.class,
          DataType.Simple.DOUBLE, Double.class,
          DataType.Simple.STRING, String.class,
          DataType.Simple.BOOLEAN, Boolean.class,
          DataType.Simple.BINARY, byte[].class);

  private Arguments() {}

  static @Nullable Object convert(@Nullable Object value, DataType type) {
    if (value == null
        || (type instanceof DataType.Simple && AS_THEY_ARE.get(type) == value.getClass())) {
      return value;
    }
    VectorBuilder converted = VectorBuilder.of(type, 1);
    converted.add(plain(value));
    return converted.build().get(0);
  }

  /** A value without Scala's and Spark's types. */
  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof Row struct) {
      String[] names = struct.schema().fieldNames();
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      for (int i = 0; i < names.length; i++) {
        fields.put(names[i], plain(struct.get(i)));
      }
      return fields;
    }
    if (value instanceof scala.collection.Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (var rest = ((scala.collection.Iterable<?>) map).iterator(); rest.hasNext(); ) {
        scala.Tuple2<?, ?> entry = (scala.Tuple2<?, ?>) rest.next();
        entries.put(plain(entry._1()), plain(entry._2()));
      }
      return entries;
    }
    if (value instanceof scala.collection.Iterable<?> array) {
      List<@Nullable Object> elements = new ArrayList<>();
      for (var rest = array.iterator(); rest.hasNext(); ) {
        elements.add(plain(rest.next()));
      }
      return elements;
    }
    // These come only if the session would not take spark.sql.datetime.java8API.enabled.
    if (value instanceof java.sql.Date date) {
      return LocalDate.ofEpochDay(DateTimeUtils.fromJavaDate(date));
    }
    if (value instanceof java.sql.Timestamp time) {
      return Instant.EPOCH.plus(DateTimeUtils.fromJavaTimestamp(time), ChronoUnit.MICROS);
    }
    return value;
  }
}
