package dev.kindling.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Suppliers;
import com.google.common.collect.Streams;
import dev.kindling.QueryException;
import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.driver.FindPaths;
import dev.kindling.internal.driver.FindPaths.Kind;
import dev.kindling.internal.driver.FolderNotes;
import dev.kindling.internal.plan.Action.SqlColumn;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.session.Session;
import dev.kindling.internal.wire.SqlFragments;
import dev.kindling.internal.wire.SqlRelation;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Plans the read of a data source. */
public final class FileReads {
  private static final Set<String> FILES =
      Set.of("parquet", "orc", "avro", "csv", "json", "xml", "text", "binaryfile");

  /** Spark would read these files whole for each request that names them with no schema. */
  private static final Set<String> INFERRED_FROM_ROWS = Set.of("json", "xml");

  private static final int FEW = 20;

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
    // The first is for the note. Of a long list, only a path with an odd name needs a look.
    List<String> asked = new ArrayList<>(List.of(base));
    wanted.stream()
        .filter(path -> !path.equals(base))
        .filter(
            path ->
                wanted.size() <= FEW
                    || !literal(path).equals(path)
                    || path.matches("(.*/)?[_.][^/]*"))
        .forEach(asked::add);
    Optional<FindPaths.Found> found =
        session.commands().driver().attempt(new FindPaths(name, asked, options));
    Map<String, Kind> kinds = new HashMap<>();
    found.ifPresent(
        facts -> Streams.forEachPair(asked.stream(), facts.kinds().stream(), kinds::put));
    List<String> resolved = new ArrayList<>();
    for (String path : wanted) {
      Kind kind = kinds.get(path);
      if (kind != null) {
        requireReadable(path, kind, Boolean.parseBoolean(options.get("recursiveFileLookup")));
      }
      boolean asWritten =
          !literal(path).equals(path)
              && (kind != null ? kind != Kind.MISSING : exists(session, path, options));
      resolved.add(asWritten ? literal(path) : path);
    }
    if (found.isEmpty()
        && schema == null
        && !Boolean.parseBoolean(options.get("recursiveFileLookup"))
        && exists(session, base + "/" + FolderNotes.PARTITIONS, options)) {
      requireGuessable(session, resolved, options);
    }
    PartitionNote note =
        PartitionNote.common(
            found.map(FindPaths.Found::partitionNotes).orElse(List.of()), base, schema);
    if (note != null
        && wanted.equals(List.of(base))
        && kinds.get(base) == Kind.EMPTY
        && !base.matches(".*=[^/]*/?")) {
      Schema none =
          schema != null ? schema : name.equals("csv") ? CsvRead.asText(note) : note.all();
      return SqlRelation.read(format, none, options, resolved).plan();
    }
    Files files = new Files(session, resolved, options, note);
    if (schema != null) {
      DeclaredPartitions.requireFit(files, schema);
    }
    if (name.equals("csv")) {
      return CsvRead.plan(files, schema);
    }
    Map<String, String> all = files.options(name);
    // With another mode, the user has chosen what becomes of bad rows.
    boolean strictJson = name.equals("json") && "FAILFAST".equalsIgnoreCase(all.get("mode"));
    if (strictJson && schema != null) {
      JsonColumns.requireOneValueInEachWholeFile(files, all);
    }
    if (strictJson && schema != null && JsonRead.isNeeded(schema)) {
      return JsonRead.exactly(files, schema, all);
    }
    if (note == null && !INFERRED_FROM_ROWS.contains(name)) {
      return SqlRelation.read(format, schema, all, resolved).plan();
    }
    Schema columns = schema;
    if (columns == null) {
      columns = strictJson ? JsonColumns.find(files, all) : files.describe(format, null, all);
    }
    return SqlRelation.read(
            format, files.withPartitionTypes(columns, schema != null), all, resolved)
        .plan();
  }

  /**
   * Only the driver can read a folder's note, and without it Spark guesses the partitions' types.
   */
  private static void requireGuessable(
      Session session, List<String> paths, Map<String, String> options) {
    String odd =
        "exists(regexp_extract_all(_metadata.file_path, '=([^/]*)/'), v -> %s)"
            .formatted(SqlFragments.isOtherSpellingOfNumber("v"));
    Optional<String> file =
        anyFile(session, SqlRelation.read("binaryFile", null, options, paths).where(odd));
    if (file.isPresent()) {
      throw new IllegalArgumentException(
          file.get()
              + ": this server cannot read the types that were noted for its partitions, and would take a name such as 007 for 7.\n  Give them, with schema(...).");
    }
  }

  /** A read with one partition column as text. A filter on that opens only the files that pass. */
  public static SqlRelation folderNames(
      String column, Map<String, String> options, List<String> paths) {
    Schema asText =
        Schema.of(
            new Field("__kindling_line", DataType.Simple.STRING),
            new Field(column, DataType.Simple.STRING));
    return SqlRelation.read("text", asText, FormatOptions.without(options, "encoding"), paths);
  }

  /** The path of one file from which a read has a row. */
  public static Optional<String> anyFile(Session session, SqlRelation read) {
    SqlRelation first = read.select(List.of(new SqlColumn("path", "_metadata.file_path"))).limit(1);
    return session.collect(first.plan()).column(0).values().stream()
        .findFirst()
        .map(path -> decoded(String.valueOf(path)));
  }

  /** Spark reads no row of these, and with a schema it raises no error. */
  private static void requireReadable(String path, Kind kind, boolean recursive) {
    String fix = "To read them, add option(\"recursiveFileLookup\", true).";
    if (kind == Kind.HIDDEN_FILE) {
      throw new IllegalArgumentException(
          path + ": Spark reads no file whose name begins with _ or a dot.\n  Rename it.");
    }
    if (kind == Kind.ONLY_SUBFOLDERS && !recursive) {
      throw new IllegalArgumentException(path + ": all its files are in subfolders.\n  " + fix);
    }
    if (kind == Kind.ALSO_LOOSE_FILES && !recursive) {
      throw new IllegalArgumentException(
          path
              + ": it has files beside its partitions' folders, and Spark would leave them out.\n  Move them into a partition, or read all files without the folders' columns: option(\"recursiveFileLookup\", true).");
    }
    if (kind == Kind.ALSO_SUBFOLDERS && !recursive) {
      LoggerFactory.getLogger("dev.kindling")
          .warn("The files in subfolders of {} are not read. {}", path, fix);
    }
  }

  /**
   * With {@code multiLine}, Spark takes each file's path as a pattern once more to find its header.
   */
  public static Map<String, String> forHeader(Map<String, String> options, List<String> paths) {
    boolean escaped = paths.stream().anyMatch(path -> path.contains("\\"));
    return escaped ? FormatOptions.with(options, "multiLine", false) : options;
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

  /**
   * The files of one read, with the user's options.
   *
   * @param asText their columns as a read of text has them. The server lists the folders to tell,
   *     so it is asked once.
   */
  record Files(
      Session session,
      List<String> paths,
      Map<String, String> given,
      @Nullable PartitionNote note,
      Supplier<Schema> asText) {
    Files(
        Session session,
        List<String> paths,
        Map<String, String> given,
        @Nullable PartitionNote note) {
      this(
          session,
          paths,
          given,
          note,
          Suppliers.memoize(
              () ->
                  session
                      .describe(
                          SqlRelation.read(
                                  "text", null, FormatOptions.without(given, "encoding"), paths)
                              .plan())
                      .schema()));
    }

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
      List<Field> fields = asText.get().fields();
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
