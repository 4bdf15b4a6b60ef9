package dev.kindling.internal.write;

import dev.kindling.QueryException;
import dev.kindling.frame.Schema;
import dev.kindling.internal.driver.FolderFacts;
import dev.kindling.internal.driver.FolderFacts.Kind;
import dev.kindling.internal.plan.Action.SqlColumn;
import dev.kindling.internal.read.FileReads;
import dev.kindling.internal.read.FormatOptions;
import dev.kindling.internal.session.Session;
import dev.kindling.internal.wire.SqlRelation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Finds what a path holds by queries alone, for a server whose driver cannot be asked. */
record FolderProbe(Session session, String path, Map<String, String> options) {
  /** Where Delta and Iceberg keep their logs. */
  private static final String LOGS = "/{_delta_log,metadata/*.metadata.json}";

  /**
   * @param replaced whether the write gives a format and replaces all rows. Then it does not matter
   *     which plain files a folder without partitions has, and no job looks at them.
   */
  FolderFacts facts(boolean replaced) {
    String literal = FileReads.literal(path);
    Optional<String> log = anyFile(literal + LOGS, options);
    if (log.isPresent()) {
      boolean iceberg = log.get().endsWith(".metadata.json");
      String table = log.get().replaceFirst("/_delta_log/.*", "");
      return new FolderFacts(
          iceberg ? path : table, Kind.DATA, iceberg ? "iceberg" : "delta", List.of(), "");
    }
    Optional<Schema> columns =
        ifFound(() -> Optional.of(session.describe(listing(literal, options).plan()).schema()));
    if (columns.isEmpty()) {
      return of(Kind.NOTHING);
    }
    List<String> names = columns.get().names();
    List<String> partitioning = names.subList(names.indexOf("content") + 1, names.size());
    if (replaced && partitioning.isEmpty()) {
      return of(Kind.DATA);
    }
    return anyFile(literal, options)
        .map(file -> new FolderFacts(path, Kind.DATA, FolderFacts.format(file), partitioning, ""))
        .or(
            () ->
                anyFile(literal, FormatOptions.with(options, "recursiveFileLookup", true))
                    .map(inSubfolder -> of(Kind.NO_DATA)))
        .orElse(of(Kind.NOTHING));
  }

  private FolderFacts of(Kind kind) {
    return new FolderFacts(path, kind, "", List.of(), "");
  }

  private static SqlRelation listing(String pattern, Map<String, String> with) {
    return SqlRelation.read("binaryFile", null, with, List.of(pattern));
  }

  private Optional<String> anyFile(String pattern, Map<String, String> with) {
    SqlRelation first =
        listing(pattern, with)
            .select(List.of(new SqlColumn("path", "_metadata.file_path")))
            .limit(1);
    return ifFound(() -> session.collect(first.plan()).column(0).values().stream().findFirst())
        .map(String::valueOf)
        .map(FileReads::decoded);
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
