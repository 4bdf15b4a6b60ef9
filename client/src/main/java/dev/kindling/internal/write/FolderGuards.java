package dev.kindling.internal.write;

import dev.kindling.frame.Schema;
import dev.kindling.internal.driver.FolderFacts;
import dev.kindling.internal.driver.Strays;
import dev.kindling.internal.driver.WriteMode;
import dev.kindling.internal.plan.Plan;
import dev.kindling.internal.plan.Plans;
import dev.kindling.internal.read.FileReads;
import dev.kindling.internal.read.FormatOptions;
import dev.kindling.internal.wire.SourceRead;
import dev.kindling.internal.wire.SqlRelation;
import java.util.List;
import java.util.Map;

/** Refuses a write of plain files that would destroy more than the rows that it replaces. */
final class FolderGuards {
  private FolderGuards() {}

  static void check(WriteRun run, String path, FolderFacts facts) {
    requireOutsideTable(run, path);
    WriteMode mode = run.request.mode();
    if (mode == WriteMode.OVERWRITE) {
      requireNoOtherFolder(path, facts);
    }
    if (mode != WriteMode.APPEND && facts.kind() == FolderFacts.Kind.DATA) {
      Plans.walk(run.plan())
          .flatMap(step -> SourceRead.of(step).stream())
          .filter(read -> read.paths().stream().anyMatch(from -> overlap(from, path)))
          .forEach(read -> requireAllColumns(run, read));
    }
  }

  static void requireNoOtherFolder(String path, FolderFacts facts) {
    if (facts.hasOtherFolders()) {
      throw new IllegalArgumentException(
          path
              + " has subfolders that are no partitions, and their files would be deleted.\n  Write to a folder of its own, or remove them first.");
    }
  }

  static void requireNoStrayFile(String path, FolderFacts facts, String format) {
    Strays.among(facts.namedFiles(), format)
        .ifPresent(
            name -> {
              throw new IllegalArgumentException(
                  "%s holds the file %s, which by its name is not %s, and would be deleted.\n  Write to a folder of its own, or move the file first."
                      .formatted(path, name, format));
            });
  }

  /** Only an overwrite with a path of the user's may replace files, and only plain data. */
  static void requireFreeForNewTable(
      WriteRun run, WriteMode mode, FolderFacts folder, String format) {
    boolean replaceable =
        run.request.options().containsKey("path")
            && mode == WriteMode.OVERWRITE
            && !folder.hasOtherFolders()
            && Strays.among(folder.namedFiles(), format).isEmpty()
            && !Formats.isTransactional(folder.format());
    if (folder.kind() != FolderFacts.Kind.NOTHING && !replaceable) {
      throw new IllegalArgumentException(
          "[LOCATION_ALREADY_EXISTS] %s does not exist, but its folder %s holds files.\n  Move them away, or make a table of them with CREATE TABLE ... LOCATION."
              .formatted(run.target(), folder.path()));
    }
  }

  /** The table's log would name files that are gone, and never the new ones. */
  private static void requireOutsideTable(WriteRun run, String path) {
    String root = path.replaceFirst("(/data)?(/[^/]+=[^/]*)+/?$", "");
    if (root.equals(path) || root.isEmpty()) {
      return;
    }
    for (String above : List.of(root, root + "/data")) {
      new FolderProbe(run.session, above, run.request.options())
          .table()
          .ifPresent(
              table -> {
                throw new IllegalArgumentException(
                    "%s is a partition of the %s table %s, whose files only the table may change.\n  Write to the table, with overwritePartitions() or append()."
                        .formatted(path, table.format(), above));
              });
    }
  }

  /** By their text, which finds the usual case of a path that is given twice. */
  private static boolean overlap(String read, String written) {
    String one = asFolder(read.replaceFirst("/[^/]*(?<!\\\\)[*?\\[{].*", ""));
    String other = asFolder(FileReads.literal(written));
    return one.startsWith(other) || other.startsWith(one);
  }

  /** Whether a qualified location may lie in a path, which need not be qualified or absolute. */
  static boolean isInside(String location, String path) {
    String folder = asFolder(path.replaceFirst("^\\./", ""));
    String inner = asFolder(location);
    return inner.startsWith(folder)
        || (folder.startsWith("/")
            ? asFolder(location.replaceFirst("^\\w+://[^/]*", "")).startsWith(folder)
            : inner.contains("/" + folder));
  }

  private static String asFolder(String path) {
    return (path.replaceFirst("^file:", "") + "/").replaceAll("/+", "/");
  }

  /**
   * Spark takes a folder's columns from one file. Looking at all is too slow for every read, but
   * here a column that only the others have would be lost for good.
   */
  private static void requireAllColumns(WriteRun run, SourceRead read) {
    Map<String, String> options = FormatOptions.merged(read.options(), Map.of());
    if (!List.of("parquet", "orc").contains(Formats.name(read.format()))
        || options.containsKey("mergeSchema")) {
      return;
    }
    Schema all = columns(run, read, FormatOptions.with(options, "mergeSchema", true));
    Schema seen = columns(run, read, options);
    if (!seen.fields().containsAll(all.fields())) {
      throw new IllegalArgumentException(
          "the rows come from the target, whose files differ in their columns, and only those of one file were read.\n  read: %s\n  in the files: %s\n  Read with option(\"mergeSchema\", true) to keep them all, or false to lose the others."
              .formatted(seen, all));
    }
  }

  private static Schema columns(WriteRun run, SourceRead read, Map<String, String> options) {
    Plan plan = SqlRelation.read(read.format(), null, options, read.paths()).plan();
    return run.session.describe(plan).schema();
  }
}
