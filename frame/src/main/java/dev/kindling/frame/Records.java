package dev.kindling.frame;

import dev.kindling.internal.util.Names;
import dev.kindling.internal.util.Reflection;
import dev.kindling.internal.vector.ConversionException;
import dev.kindling.internal.vector.Inference;
import dev.kindling.internal.vector.MissingValueException;
import dev.kindling.internal.vector.Numbers;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Maps record classes to schemas, and rows to records and back. */
final class Records {
  private Records() {}

  static Schema schema(Class<?> type) {
    return ((DataType.Struct) typeOf(type, type.getSimpleName(), 0)).schema();
  }

  static <R> List<R> read(List<Row> rows, Schema schema, Class<R> type) {
    Function<Object, Object> reader = recordReader(type, schema);
    return rows.stream().map(row -> type.cast(reader.apply(row))).toList();
  }

  static Frame write(Class<?> type, Collection<? extends Record> records) {
    FrameBuilder rows = new FrameBuilder(schema(type));
    List<java.lang.reflect.Field> fields = Reflection.componentFields(type);
    @Nullable Object[] values = new Object[fields.size()];
    for (Record record : records) {
      if (record == null) {
        throw new IllegalArgumentException(
            "a frame has no row for null, which is among the " + type.getSimpleName() + " records");
      }
      for (int i = 0; i < values.length; i++) {
        values[i] = Reflection.get(fields.get(i), record);
      }
      rows.add(values);
    }
    return rows.build();
  }

  private static DataType typeOf(Type type, String path, int depth) {
    if (depth > DataType.MAX_DEPTH) {
      throw new IllegalArgumentException("a record that contains itself has no schema");
    }
    Class<?> raw = raw(type);
    if (raw.isRecord()) {
      List<Field> fields = new ArrayList<>();
      for (RecordComponent part : raw.getRecordComponents()) {
        fields.add(
            new Field(
                part.getName(),
                typeOf(part.getGenericType(), path + "." + part.getName(), depth + 1)));
      }
      return new DataType.Struct(Schema.of(fields));
    }
    if (raw == Map.class) {
      return new DataType.MapOf(
          typeOf(argument(type, 0), path, depth + 1), typeOf(argument(type, 1), path, depth + 1));
    }
    if (isSequence(raw)) {
      return new DataType.ArrayOf(typeOf(element(type), path, depth + 1));
    }
    DataType simple =
        raw == BigDecimal.class ? new DataType.Decimal(38, 18) : Inference.typeOfClass(boxed(raw));
    if (simple == null) {
      throw new IllegalArgumentException(
          path + " is a " + type.getTypeName() + ", for which Spark has no type");
    }
    return simple;
  }

  private static Function<Object, Object> recordReader(Class<?> type, Schema schema) {
    RecordComponent[] parts = type.getRecordComponents();
    List<String> names = schema.names();
    int[] positions = new int[parts.length];
    List<Function<@Nullable Object, @Nullable Object>> readers = new ArrayList<>();
    for (int i = 0; i < parts.length; i++) {
      String name = parts[i].getName();
      positions[i] = schema.indexOf(Objects.requireNonNullElse(Names.match(name, names), name));
      readers.add(reader(parts[i].getGenericType(), schema.field(positions[i])));
    }
    Constructor<?> constructor = Reflection.canonicalConstructor(type);
    return row -> {
      @Nullable Object[] arguments = new Object[parts.length];
      for (int i = 0; i < parts.length; i++) {
        arguments[i] = readers.get(i).apply(((Row) row).get(positions[i]));
      }
      return Reflection.construct(constructor, arguments);
    };
  }

  private static Function<@Nullable Object, @Nullable Object> reader(Type type, Field source) {
    Function<Object, Object> present = valueReader(type, source);
    return value -> {
      if (value == null && raw(type).isPrimitive()) {
        throw new MissingValueException(
            "`"
                + source.name()
                + "` has a null, which "
                + type
                + " cannot hold. Use "
                + boxed(raw(type)).getSimpleName()
                + ".");
      }
      return value == null ? null : present.apply(value);
    };
  }

  private static Function<Object, Object> valueReader(Type type, Field source) {
    Class<?> raw = raw(type);
    if (raw.isRecord() && source.type() instanceof DataType.Struct struct) {
      return recordReader(raw, struct.schema());
    }
    if (raw == Map.class && source.type() instanceof DataType.MapOf map) {
      var keys = reader(argument(type, 0), new Field(source.name(), map.key()));
      var values = reader(argument(type, 1), new Field(source.name(), map.value()));
      return value -> {
        Map<@Nullable Object, @Nullable Object> read = new LinkedHashMap<>();
        ((Map<?, ?>) value).forEach((k, v) -> read.put(keys.apply(k), values.apply(v)));
        return Collections.unmodifiableMap(read);
      };
    }
    if (isSequence(raw) && source.type() instanceof DataType.ArrayOf array) {
      var elements = reader(element(type), new Field(source.name(), array.element()));
      return value -> sequence(raw, ((List<?>) value).stream().map(elements).toList());
    }
    Class<?> wanted = boxed(raw);
    requireCompatible(wanted, source);
    return value -> scalar(value, wanted, source);
  }

  /** Fails at once where no value could fit. Numbers are judged one by one. */
  private static void requireCompatible(Class<?> type, Field source) {
    DataType wanted =
        type == BigDecimal.class ? DataType.Simple.DOUBLE : Inference.typeOfClass(type);
    boolean fits =
        source.type() == DataType.Simple.NULL
            || (wanted != null && wanted.isNumeric() && source.type().isNumeric())
            || (type.isEnum() && source.type() == DataType.Simple.STRING)
            || type.isAssignableFrom(Inference.classOfValues(source.type()));
    if (!fits) {
      throw new IllegalArgumentException(
          "`"
              + source.name()
              + "` holds "
              + source.type()
              + ", which does not fit a component of type "
              + type.getSimpleName()
              + ". Change the component's type, or cast the column.");
    }
  }

  private static Object sequence(Class<?> type, List<?> values) {
    if (!type.isArray()) {
      return type == Set.class ? Collections.unmodifiableSet(new LinkedHashSet<>(values)) : values;
    }
    Object array = Array.newInstance(type.getComponentType(), values.size());
    for (int i = 0; i < values.size(); i++) {
      Array.set(array, i, values.get(i));
    }
    return array;
  }

  private static Object scalar(Object value, Class<?> type, Field source) {
    if (type.isInstance(value)) {
      return value;
    }
    if (type.isEnum()) {
      for (Object constant : type.getEnumConstants()) {
        if (((Enum<?>) constant).name().equals(value)) {
          return constant;
        }
      }
    }
    DataType wanted = Inference.typeOfClass(type);
    if (type == BigDecimal.class && value instanceof Number number) {
      return Numbers.toDecimal(number);
    }
    if (wanted != null && wanted.isNumeric()) {
      return Objects.requireNonNull(Column.of(source.name(), wanted, List.of(value)).get(0));
    }
    throw ConversionException.doesNotFit(value, type.getSimpleName()).inColumn(source.name());
  }

  private static boolean isSequence(Class<?> type) {
    return type == List.class
        || type == Set.class
        || type == Collection.class
        || (type.isArray() && type != byte[].class);
  }

  private static Type element(Type type) {
    return raw(type).isArray() ? raw(type).getComponentType() : argument(type, 0);
  }

  private static Type argument(Type type, int position) {
    return type instanceof ParameterizedType generic
        ? generic.getActualTypeArguments()[position]
        : Object.class;
  }

  private static Class<?> raw(Type type) {
    if (type instanceof ParameterizedType generic) {
      return raw(generic.getRawType());
    }
    return type instanceof Class<?> plain ? plain : Object.class;
  }

  private static Class<?> boxed(Class<?> type) {
    return MethodType.methodType(type).wrap().returnType();
  }
}
