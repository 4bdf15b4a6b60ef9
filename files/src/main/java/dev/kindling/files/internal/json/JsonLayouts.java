package dev.kindling.files.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonToken;
import dev.kindling.files.internal.json.JsonTree.Members;
import dev.kindling.internal.csv.CsvSettings;
import dev.kindling.internal.util.ByteSource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the rows of a JSON file that is one object, as pandas and R write tables. */
final class JsonLayouts {
  private static final Pattern COUNT = Pattern.compile("\\d{1,18}");

  private JsonLayouts() {}

  /** The same table with an object for each row, in UTF-8; or null if the file has that form. */
  static @Nullable ByteSource asRows(ByteSource bytes, CsvSettings settings) throws IOException {
    Map<String, JsonTree> root;
    try (JsonCursor cursor = new JsonCursor(bytes, settings.charset)) {
      JsonToken first = cursor.parser.nextToken();
      if (first == null) {
        throw new IllegalArgumentException("the file is empty.");
      }
      if (first != JsonToken.START_OBJECT) {
        return null;
      }
      root = JsonTree.read(cursor.parser).members();
      if (cursor.parser.nextToken() != null) {
        return null;
      }
    }
    List<JsonTree> rows = rows(root, settings.notes);
    if (rows == null) {
      settings.notes.accept("The file is one object, and is read as one row.");
      return null;
    }
    byte[] text = new JsonTree.Array(rows).json().getBytes(UTF_8);
    return () -> new ByteArrayInputStream(text);
  }

  private static @Nullable List<JsonTree> rows(Map<String, JsonTree> root, Consumer<String> notes) {
    if (root.isEmpty()) {
      return null;
    }
    JsonTree first = root.values().iterator().next();
    JsonTree data = root.get("data");
    if (data != null && root.keySet().equals(Set.of("schema", "data"))) {
      return isRecords(data) ? data.items() : null;
    }
    if (root.size() == 1 && isRecords(first)) {
      return first.items();
    }
    JsonTree names = root.get("columns");
    if (data != null
        && names != null
        && Set.of("columns", "index", "data").containsAll(root.keySet())) {
      return split(names.items(), root.get("index"), data.items());
    }
    Collection<JsonTree> columns = root.values();
    if (columns.stream()
        .allMatch(
            column ->
                column instanceof JsonTree.Array
                    && column.items().size() == first.items().size())) {
      notes.accept("The file is one object of arrays, and each is read as a column.");
      return transposed(root, first.items().size(), (column, row) -> column.items().get(row));
    }
    if (columns.stream()
        .allMatch(
            column ->
                column instanceof Members
                    && column.members().keySet().equals(first.members().keySet()))) {
      return indexed(root, List.copyOf(first.members().keySet()), notes);
    }
    return null;
  }

  private static boolean isRecords(JsonTree value) {
    return !value.items().isEmpty() && value.items().stream().allMatch(Members.class::isInstance);
  }

  /** pandas' default, {column: {index: value}}, or its orient="index", the other way round. */
  private static List<JsonTree> indexed(
      Map<String, JsonTree> root, List<String> inner, Consumer<String> notes) {
    if (areCounts(root.keySet()) && !areCounts(inner)) {
      return withIndex(List.copyOf(root.values()), labels(root.keySet()));
    }
    if (!areCounts(inner)) {
      notes.accept(
          "The file is one object of objects. As in pandas, the outer names are read as columns, and the inner ones as the column `index`.");
    }
    return withIndex(
        transposed(root, inner.size(), (column, row) -> column.members().get(inner.get(row))),
        labels(inner));
  }

  private static boolean areCounts(Collection<String> names) {
    return names.stream().allMatch(COUNT.asMatchPredicate());
  }

  private static List<JsonTree> labels(Collection<String> names) {
    boolean numbers = areCounts(names) && names.stream().noneMatch(name -> name.matches("0.+"));
    return names.stream().<JsonTree>map(name -> new JsonTree.Scalar(name, !numbers)).toList();
  }

  /** pandas' orient="split": the names, perhaps an index, and an array for each row. */
  private static @Nullable List<JsonTree> split(
      List<JsonTree> columns, @Nullable JsonTree index, List<JsonTree> data) {
    List<String> names = columns.stream().map(JsonTree::text).toList();
    if (Set.copyOf(names).size() < names.size()
        || (index != null && index.items().size() != data.size())
        || data.stream().anyMatch(row -> row.items().size() != names.size())) {
      return null;
    }
    List<JsonTree> rows = new ArrayList<>();
    for (JsonTree cells : data) {
      Map<String, JsonTree> row = new LinkedHashMap<>();
      names.forEach(name -> row.put(name, cells.items().get(row.size())));
      rows.add(new Members(row));
    }
    return index == null ? rows : withIndex(rows, index.items());
  }

  private static List<JsonTree> transposed(
      Map<String, JsonTree> columns, int count, BiFunction<JsonTree, Integer, JsonTree> cell) {
    List<JsonTree> rows = new ArrayList<>();
    while (rows.size() < count) {
      Map<String, JsonTree> row = new LinkedHashMap<>();
      columns.forEach((name, column) -> row.put(name, cell.apply(column, rows.size())));
      rows.add(new Members(row));
    }
    return rows;
  }

  /** An index that only counts from 0 is left out. Any other is data. */
  private static List<JsonTree> withIndex(List<JsonTree> rows, List<JsonTree> index) {
    if (IntStream.range(0, rows.size()).allMatch(i -> index.get(i).json().equals("" + i))) {
      return rows;
    }
    String name = "index";
    while (rows.get(0).members().containsKey(name)) {
      name = "_" + name;
    }
    List<JsonTree> indexed = new ArrayList<>();
    for (JsonTree row : rows) {
      Map<String, JsonTree> cells = new LinkedHashMap<>();
      cells.put(name, index.get(indexed.size()));
      cells.putAll(row.members());
      indexed.add(new Members(cells));
    }
    return indexed;
  }
}
