package dev.kindling.internal.write;

import dev.kindling.QueryException;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.driver.FolderFacts;
import dev.kindling.internal.driver.FolderFacts.Kind;
import dev.kindling.internal.plan.Action.SqlColumn;
import dev.kindling.internal.read.FileReads;
import dev.kindling.internal.session.Session;
import dev.kindling.internal.wire.SqlRelation;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds what a path holds by queries alone, for a server whose driver cannot be asked. */
final class FolderProbe {
  private FolderProbe() {}

  static FolderFacts of(Session session, String path, Map<String, String> options) {
    String literal = FileReads.literal(path);
    Optional<String> log = anyFile(session, literal + "/_delta_log", options);
    if (log.isPresent()) {
      String table = log.get().replaceFirst("/_delta_log/.*", "");
      return new FolderFacts(table, Kind.DATA, "delta", List.of(), "");
    }
    Optional<String> file = anyFile(session, literal, options);
    if (file.isEmpty()) {
      return new FolderFacts(path, Kind.NOTHING, "", List.of(), "");
    }
    List<String> partitioning = List.of();
    // A partition's folder is named column=value.
    if (file.get().contains("=")) {
      Schema columns = session.describe(listing(literal, options).plan()).schema();
      partitioning = columns.names().subList(columns.indexOf("content") + 1, columns.size());
    }
    return new FolderFacts(path, Kind.DATA, FolderFacts.format(file.get()), partitioning, "");
  }

  private static SqlRelation listing(String path, Map<String, String> options) {
    return SqlRelation.read("binaryFile", null, options, List.of(path));
  }

  private static Optional<String> anyFile(
      Session session, String path, Map<String, String> options) {
    try {
      Frame first =
          session.collect(
              listing(path, options)
                  .select(List.of(new SqlColumn("path", "_metadata.file_path")))
                  .limit(1)
                  .plan());
      return first.column(0).values().stream()
          .findFirst()
          .map(String::valueOf)
          .map(FileReads::decoded);
    } catch (QueryException e) {
      if (e.errorClass().filter("PATH_NOT_FOUND"::equals).isEmpty()) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
