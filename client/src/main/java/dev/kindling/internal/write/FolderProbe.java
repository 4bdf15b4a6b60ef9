package dev.kindling.internal.write;

import dev.kindling.QueryException;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.driver.FolderFacts;
import dev.kindling.internal.driver.FolderFacts.Kind;
import dev.kindling.internal.driver.FolderNotes;
import dev.kindling.internal.driver.Strays;
import dev.kindling.internal.plan.Action.SqlColumn;
import dev.kindling.internal.plan.Identifiers;
import dev.kindling.internal.read.FileReads;
import dev.kindling.internal.read.FormatOptions;
import dev.kindling.internal.session.Session;
import dev.kindling.internal.wire.SqlFragments;
import dev.kindling.internal.wire.SqlRelation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Finds what a path holds by queries alone, which needs no help from the driver. */
record FolderProbe(Session session, String path, Map<String, String> options) {
  private static final String LOGS = "/{_delta_log,metadata/*.metadata.json}";
  private static final String IN_SUBFOLDERS = "[^_.]*/*";

  /** Names with an ending that are not hidden, and do not begin with {@code part-}. */
  private static final String NOT_SPARKS = "{[^_.p],p[^a],pa[^r],par[^t],part[^-]}*.*";

  /** Spark refuses a read that has a path both as an option and as an argument. */
  FolderProbe {
    options = FormatOptions.without(options, "path");
  }

  /** The facts of a Delta or Iceberg table, if the path is one. */
  Optional<FolderFacts> table() {
    return anyFile(LOGS, options)
        .map(
            log ->
                log.endsWith(".metadata.json")
                    ? new FolderFacts(path, Kind.DATA, "iceberg")
                    : new FolderFacts(log.replaceFirst("/_delta_log/.*", ""), Kind.DATA, "delta"));
  }

  /**
   * @param replaced whether the write gives a format and replaces all rows. Then it does not matter
   *     which plain files a folder without partitions has, and no job looks at them.
   */
  FolderFacts facts(boolean replaced) {
    return table().orElseGet(() -> plainFiles(replaced));
  }

  private FolderFacts plainFiles(boolean replaced) {
    Optional<Schema> columns = describe("", options);
    if (columns.isEmpty()) {
      return new FolderFacts(path, Kind.NOTHING, "");
    }
    List<String> names = columns.get().names();
    List<String> partitioning = names.subList(names.indexOf("content") + 1, names.size());
    // A folder that only Spark has written is passed with one question, and no job. Beside
    // partitions, other folders are an error of Spark's own.
    Map<String, String> flat = FormatOptions.with(options, "recursiveFileLookup", true);
    boolean mixed =
        partitioning.isEmpty()
            && describe("/{%s,%s}".formatted(IN_SUBFOLDERS, NOT_SPARKS), flat).isPresent();
    boolean others = mixed && anyFile("/" + IN_SUBFOLDERS, flat).isPresent();
    List<String> named =
        (mixed && !others) || !partitioning.isEmpty() ? namedFiles(flat) : List.of();
    Optional<String> format =
        replaced && partitioning.isEmpty()
            ? Optional.of("")
            : anyFile("", options).map(FolderFacts::format);
    Kind kind = format.isPresent() ? Kind.DATA : others ? Kind.NO_DATA : Kind.NOTHING;
    return new FolderFacts(
        path,
        kind,
        format.orElse(""),
        partitioning,
        FolderNotes.NONE,
        FolderNotes.NONE,
        others,
        named);
  }

  /** The pattern also takes a partition with a dot in its name, whose files are Spark's own. */
  private List<String> namedFiles(Map<String, String> flat) {
    SqlRelation paths =
        listing("/" + NOT_SPARKS, flat).select(List.of(new SqlColumn("path", "path")));
    return ifFound(() -> Optional.of(session.collect(paths.plan()).column(0).values()))
        .map(
            all ->
                Strays.named(
                    all.stream().map(file -> String.valueOf(file).replaceFirst("(?s).*/", ""))))
        .orElse(List.of());
  }

  private Optional<Schema> describe(String pattern, Map<String, String> with) {
    return ifFound(() -> Optional.of(session.describe(listing(pattern, with).plan()).schema()));
  }

  /** Spark replaces a partition by its own name for it, and would leave {@code month=01} beside. */
  void requireSparksSpelling(List<Field> partitionColumns) {
    String odd = SqlFragments.string("=(\\+\\d+|-?0\\d+)(\\.\\d+)?/|=[^/]*%2520[^/]*/");
    anyFile(listing("", options).where("_metadata.file_path RLIKE " + odd))
        .or(
            () ->
                partitionColumns.stream()
                    .flatMap(column -> misspelled(column).stream())
                    .findFirst())
        .ifPresent(
            file -> {
              throw new IllegalArgumentException(
                  "Spark would spell the partition of %s otherwise, and on this server its old rows would stay beside the new.\n  Give the column the type that it was written with. Or read the folder with a schema that keeps its values, and overwrite all of it."
                      .formatted(file));
            });
  }

  /** A file whose partition is not named as Spark would name a value of this column's type. */
  Optional<String> misspelled(Field column) {
    if (column.type() == Simple.STRING) {
      return Optional.empty();
    }
    String name = Identifiers.inSql(column.name());
    return anyFile(
        FileReads.folderNames(column.name(), options, List.of(FileReads.literal(path)))
            .where(
                "NOT %s <=> CAST(%s AS STRING)"
                    .formatted(name, SqlFragments.tryCast(name, column.type()))));
  }

  /** A value that changes when any file that Spark would read comes, goes or is rewritten. */
  Optional<Frame> digest() {
    SqlRelation all =
        listing("", FormatOptions.with(options, "recursiveFileLookup", true))
            .groupBy(
                List.of(),
                List.of(
                    new SqlColumn("digest", "bit_xor(xxhash64(path, length, modificationTime))")));
    return ifFound(() -> Optional.of(session.collect(all.plan())));
  }

  private SqlRelation listing(String pattern, Map<String, String> with) {
    return SqlRelation.read("binaryFile", null, with, List.of(FileReads.literal(path) + pattern));
  }

  private Optional<String> anyFile(String pattern, Map<String, String> with) {
    return anyFile(listing(pattern, with));
  }

  private Optional<String> anyFile(SqlRelation files) {
    return ifFound(() -> FileReads.anyFile(session, files));
  }

  private static <T> Optional<T> ifFound(Supplier<Optional<T>> question) {
    try {
      return question.get();
    } catch (QueryException e) {
      if (e.errorClass().filter("PATH_NOT_FOUND"::equals).isEmpty()) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
