package dev.kindling.internal.scoring;

import dev.kindling.frame.Column;
import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes typed columns of an API's predictions. Numbers are doubles, since JSON writes a whole
 * double as it does an integer, and the next batch may have fractions.
 */
final class ApiColumns {
  /** How R writes the numbers that JSON lacks. */
  private static final Set<String> NUMBERS_AS_TEXT = Set.of("NA", "NaN", "Inf", "-Inf");

  private ApiColumns() {}

  static Frame frame(List<Map<?, ?>> rows, boolean expectsText) {
    List<String> names = names(rows);
    List<Column> columns = new ArrayList<>();
    for (String name : names.isEmpty() ? List.of(ApiRows.UNNAMED) : names) {
      List<?> values = members(rows, name);
      boolean mayBeLabels = expectsText || name.equals("predict") || name.equals(".pred_class");
      DataType type = type(name, values, mayBeLabels);
      columns.add(Column.of(name, type, values.stream().map(value -> cell(value, type)).toList()));
    }
    return Frame.of(columns);
  }

  private static List<String> names(List<?> objects) {
    return objects.stream()
        .flatMap(object -> ((Map<?, ?>) object).keySet().stream())
        .map(Object::toString)
        .distinct()
        .toList();
  }

  private static List<?> members(List<?> objects, String name) {
    return objects.stream().map(object -> ((Map<?, ?>) object).get(name)).toList();
  }

  private static DataType type(String column, List<?> all, boolean mayBeLabels) {
    List<?> values = all.stream().filter(Objects::nonNull).toList();
    if (values.isEmpty()) {
      return Simple.NULL;
    }
    boolean areStrings = values.stream().allMatch(String.class::isInstance);
    if (values.stream()
            .allMatch(value -> value instanceof Number || NUMBERS_AS_TEXT.contains(value))
        && !(areStrings && mayBeLabels)) {
      return values.stream().anyMatch(Long.class::isInstance) ? Simple.LONG : Simple.DOUBLE;
    }
    if (areStrings) {
      return Simple.STRING;
    }
    if (values.stream().allMatch(Boolean.class::isInstance)) {
      return Simple.BOOLEAN;
    }
    if (values.stream().allMatch(List.class::isInstance)) {
      List<?> elements = values.stream().flatMap(list -> ((List<?>) list).stream()).toList();
      return new DataType.ArrayOf(type(column, elements, mayBeLabels));
    }
    if (values.stream().allMatch(Map.class::isInstance)) {
      return new DataType.Struct(
          Schema.of(
              names(values).stream()
                  .map(name -> new Field(name, type(column, members(values, name), mayBeLabels)))
                  .toList()));
    }
    throw new IllegalStateException(
        "the API's predictions in `"
            + column
            + "` are of several types, such as numbers and text.");
  }

  private static @Nullable Object cell(@Nullable Object value, DataType type) {
    if (value instanceof String text && type.isNumeric()) {
      return text.equals("NA") ? null : Double.valueOf(text.replace("Inf", "Infinity"));
    }
    if (value instanceof List<?> list && type instanceof DataType.ArrayOf array) {
      return list.stream().map(item -> cell(item, array.element())).toList();
    }
    if (value instanceof Map<?, ?> object && type instanceof DataType.Struct struct) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      struct
          .schema()
          .fields()
          .forEach(field -> fields.put(field.name(), cell(object.get(field.name()), field.type())));
      return fields;
    }
    return value;
  }
}
