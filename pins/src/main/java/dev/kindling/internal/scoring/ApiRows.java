package dev.kindling.internal.scoring;

import dev.kindling.frame.Frame;
import dev.kindling.frame.Row;
import dev.kindling.internal.http.Reply;
import dev.kindling.internal.util.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The JSON of a request to a vetiver API, and the rows in each shape of reply. */
final class ApiRows {
  /** R's name for a prediction, which serves where a reply gives none. */
  static final String UNNAMED = ".pred";

  private ApiRows() {}

  static String write(Frame rows) {
    List<String> keys = rows.columnNames().stream().map(name -> Json.quote(name) + ":").toList();
    StringJoiner array = new StringJoiner(",", "[", "]");
    for (Row row : rows.rows()) {
      StringJoiner object = new StringJoiner(",", "{", "}");
      for (int i = 0; i < keys.size(); i++) {
        object.add(keys.get(i) + write(row.get(i)));
      }
      array.add(object.toString());
    }
    return array.toString();
  }

  /** JSON has no infinity. Both R and Python read this spelling, as they do "NaN". */
  private static String write(@Nullable Object value) {
    if (value instanceof Number number && Double.isInfinite(number.doubleValue())) {
      return number.doubleValue() > 0 ? "\"Inf\"" : "\"-Inf\"";
    }
    return Json.write(value);
  }

  /** One map for each row that was sent, or an error. */
  static List<Map<?, ?>> read(Reply reply, int sent) throws IOException {
    Object json = reply.json();
    if (json instanceof List<?> items && items.stream().allMatch(Map.class::isInstance)) {
      requireCount(reply, items, sent);
      return items.stream().<Map<?, ?>>map(Map.class::cast).toList();
    }
    Map<?, ?> columns =
        json instanceof Map<?, ?> map ? map : Collections.singletonMap(UNNAMED, json);
    if (columns.isEmpty() || columns.containsKey("error")) {
      throw reply.failure("gave no predictions");
    }
    List<Map<Object, @Nullable Object>> rows = new ArrayList<>();
    for (int i = 0; i < sent; i++) {
      rows.add(new LinkedHashMap<>());
    }
    for (Map.Entry<?, ?> column : columns.entrySet()) {
      // R writes an array of one value as that value.
      List<?> values =
          column.getValue() instanceof List<?> list
              ? list
              : Collections.singletonList(column.getValue());
      requireCount(reply, values, sent);
      for (int i = 0; i < sent; i++) {
        rows.get(i).put(column.getKey(), values.get(i));
      }
    }
    return List.copyOf(rows);
  }

  private static void requireCount(Reply reply, List<?> values, int sent) throws IOException {
    if (values.size() != sent) {
      throw reply.failure(
          "gave %s predictions for %s rows, so they cannot be matched"
              .formatted(values.size(), sent));
    }
  }
}
