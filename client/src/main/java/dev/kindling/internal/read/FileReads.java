package dev.kindling.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import dev.kindling.QueryException;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.driver.FindPaths;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.session.Session;
import dev.kindling.internal.wire.SqlRelation;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Plans the read of a data source. */
public final class FileReads {
  private static final Set<String> FILES =
      Set.of("parquet", "orc", "avro", "csv", "json", "xml", "text", "binaryfile");

  private FileReads() {}

  public static Plan plan(
      Session session,
      String format,
      @Nullable Schema schema,
      Map<String, String> given,
      List<String> paths) {
    String name = Ascii.toLowerCase(format);
    List<String> wanted =
        paths.isEmpty() && given.containsKey("path") ? List.of(given.get("path")) : paths;
    if (!FILES.contains(name) || wanted.isEmpty()) {
      return SqlRelation.read(format, schema, FormatOptions.forReading(name, given), paths).plan();
    }
    Map<String, String> options = paths.isEmpty() ? FormatOptions.without(given, "path") : given;
    String base = options.getOrDefault("basePath", wanted.get(0));
    // The first is for the note. Of the others, only one with a pattern's characters needs a look.
    List<String> asked = new ArrayList<>(List.of(base));
    wanted.stream().filter(path -> !literal(path).equals(path)).forEach(asked::add);
    Optional<FindPaths.Found> found =
        session.commands().driver().attempt(new FindPaths(asked, options));
    List<String> resolved = new ArrayList<>();
    for (String path : wanted) {
      boolean asWritten =
          !literal(path).equals(path)
              && found
                  .map(facts -> facts.exist().get(asked.indexOf(path)))
                  .orElseGet(() -> exists(session, path, options));
      resolved.add(asWritten ? literal(path) : path);
    }
    PartitionNote note =
        found
            .map(FindPaths.Found::partitionNote)
            .filter(text -> !text.isEmpty())
            .map(text -> PartitionNote.parse(text, base))
            .orElse(null);
    Files files = new Files(session, resolved, options, note);
    if (name.equals("csv")) {
      return CsvRead.plan(files, schema);
    }
    Map<String, String> all = files.options(name);
    if (note == null) {
      return SqlRelation.read(format, schema, all, resolved).plan();
    }
    Schema columns = schema != null ? schema : files.describe(format, null, all);
    return SqlRelation.read(
            format, files.withPartitionTypes(columns, schema != null), all, resolved)
        .plan();
  }

  /** A path with the characters of Hadoop's patterns escaped. */
  public static String literal(String path) {
    // A backslash after a drive's letter is a separator on a server that runs Windows.
    return path.matches("[A-Za-z]:\\\\.*") ? path : path.replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0");
  }

  /** A path from a URI that the server gave. */
  public static String decoded(String uri) {
    return URLDecoder.decode(uri.replace("+", "%2B"), UTF_8);
  }

  private static boolean exists(Session session, String path, Map<String, String> options) {
    try {
      session.describe(SqlRelation.read("text", null, options, List.of(literal(path))).plan());
      return true;
    } catch (QueryException e) {
      return false;
    }
  }

  /** The files of one read, with the user's options. */
  record Files(
      Session session,
      List<String> paths,
      Map<String, String> given,
      @Nullable PartitionNote note) {
    Map<String, String> options(String format) {
      Map<String, String> options = FormatOptions.forReading(format, given);
      return note == null
          ? options
          : FormatOptions.merged(Map.of("timeZone", note.zone()), options);
    }

    Schema describe(String format, @Nullable Schema schema, Map<String, String> options) {
      return session.describe(SqlRelation.read(format, schema, options, paths).plan()).schema();
    }

    /** The columns that come from the folders' names, with the types that Spark guesses. */
    Schema partitionColumns() {
      List<Field> fields =
          describe("text", null, FormatOptions.without(given, "encoding")).fields();
      return Schema.of(fields.subList(1, fields.size()));
    }

    /** The columns, with the noted type for each partition column that the user did not declare. */
    Schema withPartitionTypes(Schema columns, boolean declared) {
      if (note == null) {
        return columns;
      }
      List<Field> fields = new ArrayList<>(columns.fields());
      for (String name : partitionColumns().names()) {
        boolean named = columns.names().stream().anyMatch(name::equalsIgnoreCase);
        if (note.columns().has(name) && !(declared && named)) {
          fields.removeIf(field -> field.name().equalsIgnoreCase(name));
          fields.add(note.columns().field(name));
        }
      }
      return Schema.of(fields);
    }
  }
}
