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
 * @param partitionNote the text of its note on partition columns, or empty
 * @param hasOtherFolders whether there are files in a subfolder that is neither hidden nor a
 *     partition
 */
public record FolderFacts(
    String path,
    Kind kind,
    String format,
    List<String> partitionColumns,
    String partitionNote,
    boolean hasOtherFolders)
    implements Serializable {
  public enum Kind {
    NOTHING,
    FILE,
    /** A folder with files, none of which Spark would read. */
    NO_DATA,
    DATA
  }

  /** The file that holds the types of a folder's partition columns. */
  public static final String PARTITION_NOTE = "_kindling_partitions";

  private static final Pattern ENDING =
      Pattern.compile(".*\\.(parquet|orc|avro|csv|json|xml|txt)(\\.\\w+)?");

  public FolderFacts(String path, Kind kind, String format) {
    this(path, kind, format, List.of(), "", false);
  }

  static FolderFacts of(Storage storage, String path) throws IOException {
    if (!Folders.holdsFiles(storage, path)) {
      return new FolderFacts(path, Kind.NOTHING, "");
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
    String file = firstFile(storage, path, columns);
    return new FolderFacts(
        path,
        file == null ? Kind.NO_DATA : Kind.DATA,
        file == null ? "" : format(file),
        List.copyOf(columns),
        Folders.partitionNote(storage, path),
        Folders.hasOtherFolders(storage, path, storage.list(path)));
  }

  /** Finds a data file, and collects the partition columns on the way to it. */
  private static @Nullable String firstFile(Storage storage, String folder, List<String> columns)
      throws IOException {
    List<Storage.Entry> entries =
        storage.list(folder).stream().filter(entry -> !Folders.isHidden(entry.name())).toList();
    // Where there are partitions, Spark reads no file that lies beside them.
    for (Storage.Entry entry : entries) {
      int sign = entry.name().indexOf('=');
      if (entry.isFolder() && sign > 0) {
        columns.add(Folders.unescape(entry.name().substring(0, sign)));
        String found = firstFile(storage, Folders.child(folder, entry.name()), columns);
        if (found != null) {
          return found;
        }
        columns.remove(columns.size() - 1);
      }
    }
    return entries.stream()
        .filter(entry -> !entry.isFolder())
        .map(Storage.Entry::name)
        .findFirst()
        .orElse(null);
  }

  public static String format(String file) {
    Matcher ending = ENDING.matcher(file.toLowerCase(Locale.ROOT));
    return ending.matches() ? ending.group(1).replace("txt", "text") : "";
  }
}
