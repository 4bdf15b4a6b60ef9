package dev.kindling.internal.plan;

import dev.kindling.QueryException;
import dev.kindling.internal.util.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Reads the dotted names of catalogs, schemas and tables, and writes them so that they stay names.
 */
public final class Identifiers {
  private static final Pattern PART =
      Pattern.compile("\\G(?:`((?:[^`]|``)++)`|([^.`]++))(\\.(?!\\z)|\\z)");

  private static final Pattern VARIABLE = Pattern.compile("\\$\\{\\S+?}");

  private static final String HIDDEN = "__kindling_";

  private Identifiers() {}

  /** A new name for a view of Kindling's own, which listings leave out. */
  public static String hidden(String purpose) {
    return HIDDEN + purpose + "_" + UUID.randomUUID().toString().replace("-", "");
  }

  public static boolean isHidden(String name) {
    return name.startsWith(HIDDEN);
  }

  /** The parts between the dots. A part that holds a dot or a backtick goes in backticks. */
  public static List<String> parts(String name) {
    List<String> parts = new ArrayList<>();
    int end = 0;
    for (Matcher part = PART.matcher(name); part.find(); end = part.end()) {
      parts.add(part.group(1) != null ? part.group(1).replace("``", "`") : part.group(2).strip());
    }
    if (parts.isEmpty() || end != name.length()) {
      throw new QueryException(
          "\""
              + name
              + "\" is not a name such as catalog.schema.table. Put backticks round a part that holds a dot.");
    }
    return parts;
  }

  public static String quote(String name) {
    return parts(name).stream().map(Identifiers::inSql).collect(Collectors.joining("."));
  }

  /** One name, for text that the server parses. */
  public static String inSql(String name) {
    return Names.backticked(withoutVariable(name));
  }

  /** Spark replaces {@code ${name}} before it parses, between backticks too, and has no escape. */
  public static String withoutVariable(String text) {
    Matcher variable = VARIABLE.matcher(text);
    if (variable.find()) {
      throw new QueryException(
          "Spark would take %s in \"%s\" for a variable, and so use another name.\n  Choose a name without it."
              .formatted(variable.group(), text));
    }
    return text;
  }
}
