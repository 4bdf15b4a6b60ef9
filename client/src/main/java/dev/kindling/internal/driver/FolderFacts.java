package dev.kindling.internal.driver;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a path holds.
 *
 * @param path fully qualified
 * @param format by the ending of its first file, or empty if that does not tell
 * @param partitionNotes on the types of its partition columns
 * @param textNotes on how its files of text are written
 * @param hasOtherFolders whether there are files in a subfolder that is neither hidden nor a
 *     partition
 * @param namedFiles of the files at its top that no job has named, one for each format
 */
public record FolderFacts(
    String path,
    Kind kind,
    String format,
    List<String> partitionColumns,
    FolderNotes partitionNotes,
    FolderNotes textNotes,
    boolean hasOtherFolders,
    List<String> namedFiles)
    implements Serializable {
  public enum Kind {
    NOTHING,
    FILE,
    /** A folder with files, none of which Spark would read. */
    NO_DATA,
    DATA
  }

  private static final Pattern ENDING =
      Pattern.compile(
          "(?s).*\\.(parquet|pq|parq|orc|avro|csv|tsv|jsonl?|ndjson|xml|txt)(\\.\\w+)?");

  public FolderFacts(String path, Kind kind, String format) {
    this(path, kind, format, List.of(), FolderNotes.NONE, FolderNotes.NONE, false, List.of());
  }

  static FolderFacts of(Storage storage, String path) throws IOException {
    if (!Folders.holdsFiles(storage, path)) {
      return new FolderFacts(
          path,
          Kind.NOTHING,
          "",
          List.of(),
          FolderNotes.NONE,
          FolderNotes.of(storage, path, FolderNotes.OPTIONS),
          false,
          List.of());
    }
    if (!storage.isFolder(path)) {
      return new FolderFacts(path, Kind.FILE, format(path));
    }
    if (Folders.holdsFiles(storage, Folders.child(path, "_delta_log"))) {
      return new FolderFacts(path, Kind.DATA, "delta");
    }
    if (storage.list(Folders.child(path, "metadata")).stream()
        .anyMatch(entry -> entry.name().endsWith(".metadata.json"))) {
      return new FolderFacts(path, Kind.DATA, "iceberg");
    }
    List<String> columns = new ArrayList<>();
    List<Storage.Entry> entries = storage.list(path);
    String file = firstFile(storage, path, entries, columns);
    return new FolderFacts(
        path,
        file == null ? Kind.NO_DATA : Kind.DATA,
        file == null ? "" : format(file),
        List.copyOf(columns),
        FolderNotes.of(storage, path, FolderNotes.PARTITIONS),
        FolderNotes.of(storage, path, FolderNotes.OPTIONS),
        Folders.hasOtherFolders(storage, path, entries),
        Strays.named(Folders.files(entries)));
  }

  /** Finds a data file, and collects the partition columns on the way to it. */
  private static @Nullable String firstFile(
      Storage storage, String folder, List<Storage.Entry> all, List<String> columns)
      throws IOException {
    List<Storage.Entry> entries =
        all.stream().filter(entry -> !Folders.isHidden(entry.name())).toList();
    // Where there are partitions, Spark reads no file that lies beside them.
    for (Storage.Entry entry : entries) {
      int sign = entry.name().indexOf('=');
      if (entry.isFolder() && sign > 0) {
        columns.add(Folders.unescape(entry.name().substring(0, sign)));
        String below = Folders.child(folder, entry.name());
        String found = firstFile(storage, below, storage.list(below), columns);
        if (found != null) {
          return found;
        }
        columns.remove(columns.size() - 1);
      }
    }
    return Folders.files(entries).findFirst().orElse(null);
  }

  public static String format(String file) {
    Matcher ending = ENDING.matcher(file.toLowerCase(Locale.ROOT));
    if (!ending.matches()) {
      return "";
    }
    return switch (ending.group(1)) {
      case "pq", "parq" -> "parquet";
      case "tsv" -> "csv";
      case "jsonl", "ndjson" -> "json";
      // People give this ending to CSV and JSON too.
      case "txt" -> file.matches("(?s)(.*/)?part-[^/]*") ? "text" : "";
      default -> ending.group(1);
    };
  }
}
