package dev.kindling.files.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.kindling.internal.util.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** A JSON value in memory. A scalar keeps its spelling, so no digit is lost. */
sealed interface JsonTree {
  record Scalar(String text, boolean isString) implements JsonTree {
    @Override
    public String json() {
      return isString ? Json.quote(text) : text;
    }
  }

  record Array(List<JsonTree> items) implements JsonTree {}

  record Members(Map<String, JsonTree> byName) implements JsonTree {}

  /** Reads the value that begins at the parser's token. */
  static JsonTree read(JsonParser parser) throws IOException {
    if (parser.currentToken() == JsonToken.START_ARRAY) {
      List<JsonTree> items = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(read(parser));
      }
      return new Array(items);
    }
    if (parser.currentToken() == JsonToken.START_OBJECT) {
      Map<String, JsonTree> members = new LinkedHashMap<>();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        parser.nextToken();
        members.put(name, read(parser));
      }
      return new Members(members);
    }
    return new Scalar(parser.getText(), parser.currentToken() == JsonToken.VALUE_STRING);
  }

  /** The text of a string, and the JSON of any other value. */
  default String text() {
    return json();
  }

  default String json() {
    if (this instanceof Array array) {
      return array.items().stream().map(JsonTree::json).collect(Collectors.joining(",", "[", "]"));
    }
    StringJoiner members = new StringJoiner(",", "{", "}");
    members().forEach((name, value) -> members.add(Json.quote(name) + ":" + value.json()));
    return members.toString();
  }

  /** The members of an object; none for any other value. */
  default Map<String, JsonTree> members() {
    return this instanceof Members members ? members.byName() : Map.of();
  }

  /** The items of an array; none for any other value. */
  default List<JsonTree> items() {
    return List.of();
  }
}
