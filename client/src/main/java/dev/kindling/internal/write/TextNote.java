package dev.kindling.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.internal.driver.FolderNotes;
import dev.kindling.internal.read.FormatOptions;
import dev.kindling.internal.util.Names;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How a folder's text files were written, which they do not tell. A read takes one set of options
 * for all of them, so later files must be written in the same way. Users keep this note with their
 * data, so every later release must read it.
 *
 * @param files their format
 * @param columns those of a CSV file, in its order
 * @param options those that a reader must be told, where they are not the default
 */
record TextNote(String files, List<String> columns, Map<String, String> options) {
  static final Set<String> FORMATS = Set.of("csv", "json", "xml", "text");

  private static final String FIRST_LINE = "format: 1";
  private static final String ZONE = "timeZone";

  private static final List<String> NAMES =
      List.of(
          "attributePrefix",
          "charToEscapeQuoteEscaping",
          "dateFormat",
          "emptyValue",
          "encoding",
          "escape",
          "header",
          "lineSep",
          "locale",
          "nullValue",
          "quote",
          "rowTag",
          "sep",
          "timeFormat",
          "timestampFormat",
          "timestampNTZFormat",
          "valueTag");

  private static final Map<String, String> ALIASES =
      Map.of("sep", "delimiter", "encoding", "charset");

  private static final Map<String, String> DEFAULTS =
      Map.of(
          "dateFormat", "yyyy-MM-dd",
          "encoding", "UTF-8",
          "escape", "\"",
          "header", "true",
          "lineSep", "\n",
          "nullValue", "",
          "quote", "\"",
          "sep", ",");

  /** The note for a folder's first files. */
  static TextNote of(
      String files, List<String> columns, Map<String, String> given, Supplier<String> zone) {
    Map<String, String> options = settings(files, given);
    options.entrySet().removeIf(option -> option.getValue().equals(DEFAULTS.get(option.getKey())));
    // Only a pattern of the user's own can leave the offset out.
    if (options.containsKey("timestampFormat")) {
      options.put(ZONE, zone.get());
    }
    return new TextNote(files, files.equals("csv") ? columns : List.of(), options);
  }

  /**
   * The note that a write must follow, or null. Files that replace all of a folder's are free of
   * its own, but not of that of a folder of which it is a partition.
   */
  static @Nullable TextNote binding(FolderNotes notes, boolean replacesAll, String folder) {
    List<TextNote> found =
        (replacesAll ? List.of(notes.above()) : notes.nearest())
            .stream()
                .filter(text -> !text.isEmpty())
                .map(text -> parse(text, folder))
                .distinct()
                .toList();
    if (found.size() > 1) {
      throw new IllegalArgumentException(
          folder
              + ": its partitions were written apart, with different options or columns.\n  Write to a partition's own folder.");
    }
    return found.isEmpty() ? null : found.get(0);
  }

  /** A partition that is written by its own path must still be readable with the others. */
  void requireColumnsOf(TextNote partition, String folder) {
    if (!String.join("\0", columns).equalsIgnoreCase(String.join("\0", partition.columns))) {
      throw new IllegalArgumentException(
          "%s is read together with files that have other columns.\n  theirs: %s\n  given: %s\n  Select those, in that order."
              .formatted(folder, Names.list(columns), Names.list(partition.columns)));
    }
  }

  /** The given options that shape the text, each with one name and spelling. */
  private static Map<String, String> settings(String files, Map<String, String> given) {
    Map<String, String> settings = new TreeMap<>();
    for (String name : NAMES) {
      String value = given.getOrDefault(name, given.get(ALIASES.getOrDefault(name, name)));
      if (value != null && (files.equals("csv") || !name.equals("header"))) {
        settings.put(
            name,
            switch (name) {
              case "encoding" -> charset(value);
              case "header" -> Boolean.toString(Boolean.parseBoolean(value));
              case "sep" -> value.replace("\\t", "\t");
              default -> value;
            });
      }
    }
    return settings;
  }

  private static String charset(String name) {
    try {
      return Charset.forName(name).name();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "there is no encoding \"" + name + "\". Name one such as UTF-8 or ISO-8859-1.", e);
    }
  }

  /** The given options with the folder's own, or an error if they disagree. */
  Map<String, String> extend(Map<String, String> given, String folder) {
    Map<String, String> asked = settings(files, given);
    if (options.containsKey(ZONE) && given.containsKey(ZONE)) {
      asked.put(ZONE, given.get(ZONE));
    }
    asked.forEach(
        (name, value) -> {
          String own = options.getOrDefault(name, DEFAULTS.get(name));
          if (!value.equals(own)) {
            throw new IllegalArgumentException(
                "%s was written with %s, and no read could take files with %s too.\n  Leave the option out. To change it, overwrite all the rows."
                    .formatted(
                        folder, own == null ? "no " + name : shown(name, own), shown(name, value)));
          }
        });
    return FormatOptions.merged(given, options);
  }

  private static String shown(String name, String value) {
    return "%s \"%s\""
        .formatted(name, value.replace("\t", "\\t").replace("\r", "\\r").replace("\n", "\\n"));
  }

  /** A line for each fact, whose value is escaped as in a URL. */
  String text() {
    StringBuilder text = new StringBuilder(FIRST_LINE + "\n" + line("files", files));
    columns.forEach(column -> text.append(line("column", column)));
    new TreeMap<>(options).forEach((name, value) -> text.append(line(name, value)));
    return text.toString();
  }

  private static String line(String name, String value) {
    return name + ": " + URLEncoder.encode(value, UTF_8) + "\n";
  }

  static TextNote parse(String text, String folder) {
    List<String> lines = text.lines().toList();
    if (lines.size() < 2
        || !lines.get(0).equals(FIRST_LINE)
        || !lines.get(1).startsWith("files: ")
        || !lines.stream().allMatch(line -> line.matches("\\w+: ([-\\w.*+]|%\\p{XDigit}{2})*+"))) {
      throw new IllegalArgumentException(
          "the file %s of %s is damaged, or comes from a later release.\n  Upgrade Kindling, or remove the file and give each write the folder's options."
              .formatted(FolderNotes.OPTIONS, folder));
    }
    List<String> columns = new ArrayList<>();
    Map<String, String> options = new TreeMap<>();
    for (String line : lines.subList(2, lines.size())) {
      String name = line.substring(0, line.indexOf(':'));
      if (name.equals("column")) {
        columns.add(value(line));
      } else {
        options.put(name, value(line));
      }
    }
    return new TextNote(value(lines.get(1)), columns, options);
  }

  private static String value(String line) {
    return URLDecoder.decode(line.substring(line.indexOf(':') + 2), UTF_8);
  }
}
