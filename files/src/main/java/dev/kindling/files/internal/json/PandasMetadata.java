package dev.kindling.files.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What pandas says about a Parquet or Arrow file beside its columns.
 *
 * @param index an index that is kept only here, unless it is the usual count from 0
 * @param periods the columns that count months, weeks or the like, which only pandas can name
 */
public record PandasMetadata(@Nullable Range index, List<String> periods) {
  /** A RangeIndex. */
  public record Range(String name, long start, long stop, long step) {
    public long size() {
      return Math.max(0, -Math.floorDiv(start - stop, step));
    }
  }

  public static PandasMetadata parse(String json) throws IOException {
    byte[] bytes = json.getBytes(UTF_8);
    Map<String, JsonTree> root =
        JsonCursor.explained(
            () -> {
              try (JsonCursor cursor =
                  new JsonCursor(() -> new ByteArrayInputStream(bytes), null)) {
                return cursor.parser.nextToken() == null
                    ? Map.of()
                    : JsonTree.read(cursor.parser).members();
              }
            });
    List<String> periods = new ArrayList<>();
    for (JsonTree column : items(root, "columns")) {
      if (text(column, "numpy_type").startsWith("period[")) {
        periods.add(text(column, "field_name"));
      }
    }
    List<JsonTree> levels = items(root, "index_columns");
    return new PandasMetadata(levels.size() == 1 ? range(levels.get(0)) : null, periods);
  }

  private static @Nullable Range range(JsonTree level) {
    String numbers = text(level, "start") + " " + text(level, "stop") + " " + text(level, "step");
    boolean named = !text(level, "name").equals("null");
    if (!numbers.matches("(-?\\d{1,18} ){2}-?[1-9]\\d{0,17}")
        || (!named && numbers.matches("0 .* 1"))) {
      return null;
    }
    long[] parts = Stream.of(numbers.split(" ")).mapToLong(Long::parseLong).toArray();
    // This is the name that pandas gives any other index without one.
    return new Range(
        named ? text(level, "name") : "__index_level_0__", parts[0], parts[1], parts[2]);
  }

  private static List<JsonTree> items(Map<String, JsonTree> root, String name) {
    JsonTree array = root.get(name);
    return array == null ? List.of() : array.items();
  }

  private static String text(JsonTree object, String name) {
    JsonTree member = object.members().get(name);
    return member == null ? "" : member.text();
  }
}
