package dev.kindling.internal.write;

import com.google.common.base.Splitter;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Row;
import dev.kindling.frame.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a target holds before a write.
 *
 * @param declaredTypes the server's own spelling of each column's type, where it is known
 * @param partitioning each a column's name or, in Iceberg, a transform such as {@code days(at)}
 * @param details the rows of "Detailed Table Information"
 */
record Existing(
    String format,
    Schema schema,
    Map<String, String> declaredTypes,
    Map<String, String> comments,
    List<String> partitioning,
    Map<String, String> details) {
  private static final Pattern CLUSTERING = Pattern.compile("clusteringColumns=\\[\\[\"(.*?)\"]]");

  private static final Pattern OPTION = Pattern.compile("(?s)([\\w.]+)=(.*?)(?=, [\\w.]+=|]\\z)");

  Existing(String format, Schema schema, List<String> partitioning) {
    this(format, schema, Map.of(), Map.of(), partitioning, Map.of());
  }

  /** Reads the rows of DESCRIBE TABLE EXTENDED, which begin with one for each column. */
  static Existing described(Schema schema, Frame description) {
    Map<String, String> types = new HashMap<>();
    Map<String, String> comments = new HashMap<>();
    Map<String, String> details = new HashMap<>();
    List<String> partitioning = new ArrayList<>();

    String section = "";
    for (Row row : description.rows()) {
      String name = Objects.toString(row.get(0), "");
      String value = Objects.toString(row.get(1), "");
      if (types.size() < schema.size()) {
        String column = schema.field(types.size()).name();
        types.put(column, value);
        String comment = Objects.toString(row.get(2), "");
        if (!comment.isEmpty()) {
          comments.put(column, comment);
        }
      } else if (value.isEmpty() && name.startsWith("# ")) {
        section = name;
      } else if (section.equals("# Partition Information") && !name.matches("|# col_name")) {
        partitioning.add(columnOrText(name, schema));
      } else if (section.equals("# Partitioning") && name.startsWith("Part ")) {
        partitioning.add(columnOrText(value, schema));
      } else if (section.equals("# Detailed Table Information")) {
        details.put(name, value);
      }
    }
    return new Existing(format(description), schema, types, comments, partitioning, details);
  }

  static String format(Frame description) {
    return Formats.name(Objects.toString(detail(description, "Provider"), ""));
  }

  /** One row of "Detailed Table Information". */
  static @Nullable String detail(Frame description, String name) {
    return description.rows().stream()
        .dropWhile(row -> !"# Detailed Table Information".equals(row.get(0)))
        .filter(row -> name.equals(row.get(0)))
        .map(row -> Objects.toString(row.get(1), ""))
        .findFirst()
        .orElse(null);
  }

  private static String columnOrText(String text, Schema schema) {
    String unquoted = text.replaceFirst("(?s)^`(.*)`$", "$1").replace("``", "`");
    return !schema.has(text) && schema.has(unquoted) ? unquoted : text;
  }

  /** A column's comment, as Spark keeps it beside the type. */
  Map<String, String> metadata(String column) {
    String comment = comments.get(column);
    return comment == null ? Map.of() : Map.of("comment", comment);
  }

  /** Delta's clustering columns, each as its path of names. Delta shows them as a property. */
  List<List<String>> clustering() {
    Matcher property = CLUSTERING.matcher(details.getOrDefault("Table Properties", ""));
    if (!property.find()) {
      return List.of();
    }
    return Splitter.on("\"],[\"")
        .splitToStream(property.group(1))
        .map(Splitter.on("\",\"")::splitToList)
        .toList();
  }

  /** The table's options, as far as their list can be told apart: it quotes nothing. */
  Map<String, String> options() {
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Matcher option = OPTION.matcher(details.getOrDefault("Storage Properties", ""));
    while (option.find()) {
      options.put(option.group(1), option.group(2));
    }
    return options;
  }

  boolean isExternal() {
    return "EXTERNAL".equals(details.get("Type"));
  }

  boolean isView() {
    return details.getOrDefault("Type", "").endsWith("VIEW");
  }

  /** The format whose limits hold. A Hive table's is that of its files. */
  String fileFormat() {
    String serde = details.getOrDefault("Serde Library", "");
    if (!format.equals("hive")) {
      return format;
    }
    if (serde.endsWith("LazySimpleSerDe")) {
      return Formats.HIVE_TEXT;
    }
    if (serde.endsWith("OpenCSVSerde")) {
      return Formats.HIVE_CSV;
    }
    return serde.endsWith("OrcSerde") ? "orc" : format;
  }
}
