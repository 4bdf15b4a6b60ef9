package dev.kindling.pins;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;

/** The YAML of boards. Reading makes only maps, lists and single values, whatever the tags say. */
final class YamlText {
  private static final int MAX_CHARACTERS = 16 << 20;
  private static final int MAX_VALUES = 1_000_000;
  private static final int MAX_DEPTH = 50;
  private static final Set<Class<?>> SINGLES =
      Set.of(String.class, Boolean.class, Integer.class, Long.class, Double.class);

  private final Set<String> typedKeys;
  private int values;

  private YamlText(Set<String> typedKeys) {
    this.typedKeys = typedKeys;
  }

  /**
   * The map that a document holds. Numbers and booleans stay text, since a hash or a name may look
   * like one, but under the top-level keys that are named.
   */
  static Map<?, ?> read(String text, String source, String... typedKeys) throws IOException {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(MAX_CHARACTERS);
    options.setMaxAliasesForCollections(MAX_VALUES);
    try {
      Node root = new Yaml(options).compose(new StringReader(text));
      Object value = root == null ? null : new YamlText(Set.of(typedKeys)).value(root, 0, false);
      if (value instanceof Map<?, ?> map) {
        return map;
      }
      if (value instanceof List<?> list && list.isEmpty()) {
        // This is how R writes the manifest of an empty board.
        return Map.of();
      }
      throw new IOException(source + " is not what pins writes: it holds no map of names.");
    } catch (YAMLException e) {
      String problem = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      throw new IOException(source + " cannot be read as YAML: " + problem + ".");
    }
  }

  /** Aliases are spelled out, so the limits also stop those that loop or multiply. */
  private @Nullable Object value(Node node, int depth, boolean typed) {
    if (++values > MAX_VALUES || depth > MAX_DEPTH) {
      throw new YAMLException(
          "it has more than " + MAX_VALUES + " values, or nests more than " + MAX_DEPTH + " deep");
    }
    if (node instanceof SequenceNode sequence) {
      List<@Nullable Object> items = new ArrayList<>();
      sequence.getValue().forEach(item -> items.add(value(item, depth + 1, typed)));
      return Collections.unmodifiableList(items);
    }
    if (node instanceof MappingNode mapping) {
      Map<String, @Nullable Object> members = new LinkedHashMap<>();
      for (NodeTuple member : mapping.getValue()) {
        if (!(member.getKeyNode() instanceof ScalarNode key)) {
          throw new YAMLException("a key is not a single value");
        }
        boolean typedInside = typed || (depth == 0 && typedKeys.contains(key.getValue()));
        members.put(key.getValue(), value(member.getValueNode(), depth + 1, typedInside));
      }
      return Collections.unmodifiableMap(members);
    }
    if (!(node instanceof ScalarNode scalar) || node.getTag().equals(Tag.NULL)) {
      return null;
    }
    return typed ? typed(scalar.getTag(), scalar.getValue()) : scalar.getValue();
  }

  private static Object typed(Tag tag, String text) {
    if (tag.equals(Tag.BOOL)) {
      return text.matches("(?i)true|yes|on");
    }
    if (tag.equals(Tag.INT) && text.matches("-?(0|[1-9]\\d{0,17})")) {
      return Long.valueOf(text);
    }
    if (tag.equals(Tag.FLOAT) && text.matches("[-+]?\\d+\\.\\d*([eE][-+]?\\d+)?")) {
      return Double.valueOf(text);
    }
    return text;
  }

  /** A copy of a user's value, of the kinds that R and Python read back. */
  static @Nullable Object plain(@Nullable Object value) {
    if (value == null || SINGLES.contains(value.getClass())) {
      return value;
    }
    if (value instanceof Collection<?> items) {
      return items.stream().map(YamlText::plain).toList();
    }
    if (value instanceof Map<?, ?> map) {
      Map<String, @Nullable Object> members = new LinkedHashMap<>();
      map.forEach((key, member) -> members.put(String.valueOf(key), plain(member)));
      return members;
    }
    throw new IllegalArgumentException(
        "user: metadata cannot hold a "
            + value.getClass().getName()
            + ". Pass a String, Integer, Long, Double or Boolean, or a collection or map of these.");
  }

  static String write(Map<String, ?> map) {
    DumperOptions options = new DumperOptions();
    options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    options.setSplitLines(false);
    options.setDereferenceAliases(true);
    options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    Representer representer =
        new Representer(options) {
          @Override
          protected Node representScalar(Tag tag, String text, DumperOptions.ScalarStyle style) {
            // R takes more bare words for values than SnakeYAML does, such as y, n and .na.
            if (tag.equals(Tag.STR) && !text.matches("[A-Za-z][\\w./-]+")) {
              return super.representScalar(tag, text, DumperOptions.ScalarStyle.DOUBLE_QUOTED);
            }
            // R and Python read a number whose exponent has no sign as text.
            String signed = tag.equals(Tag.FLOAT) ? text.replaceFirst("E(\\d)", "E+$1") : text;
            return super.representScalar(tag, signed, style);
          }
        };
    return new Yaml(representer, options).dump(map);
  }
}
