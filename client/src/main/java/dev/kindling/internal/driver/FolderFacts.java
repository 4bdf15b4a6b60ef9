package dev.kindling.internal.driver;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a path holds.
 *
 * @param path fully qualified
 * @param format by the ending of its first file, or empty if that does not tell
 * @param partitionNote the text of its note on partition columns, or empty
 * @param textNote the text of its note on how its files of text are written, or empty
 * @param hasOtherFolders whether there are files in a subfolder that is neither hidden nor a
 *     partition
 * @param namedFiles of the files at its top that no job has named, one for each format
 */
public record FolderFacts(
    String path,
    Kind kind,
    String format,
    List<String> partitionColumns,
    String partitionNote,
    String textNote,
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

  /** The file that holds the types of a folder's partition columns. */
  public static final String PARTITION_NOTE = "_kindling_partitions";

  /** The file that holds the options with which a folder of text was written. */
  public static final String TEXT_NOTE = "_kindling_options";

  /** A name with an ending, and not one that Spark or Hive gives to a task's file. */
  private static final Pattern NAMED =
      Pattern.compile("(?![_.]|part-|\\d{6}_\\d).+\\.\\w+", Pattern.DOTALL);

  private static final Pattern ENDING =
      Pattern.compile(".*\\.(parquet|orc|avro|csv|json|xml|txt)(\\.\\w+)?");

  public FolderFacts(String path, Kind kind, String format) {
    this(path, kind, format, List.of(), "", "", false, List.of());
  }

  /** A file that would be no part of the data in this format, such as {@code notes.txt}. */
  public Optional<String> strayFile(String written) {
    return namedFiles.stream().filter(name -> !format(name).equals(written)).findFirst();
  }

  /** Chooses the {@code namedFiles} among the files at a folder's top. */
  public static List<String> named(Stream<String> files) {
    Map<String, String> byFormat = new TreeMap<>();
    files
        .filter(NAMED.asMatchPredicate())
        .forEach(name -> byFormat.putIfAbsent(format(name), name));
    return List.copyOf(byFormat.values());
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
    List<Storage.Entry> entries = storage.list(path);
    String file = firstFile(storage, path, entries, columns);
    return new FolderFacts(
        path,
        file == null ? Kind.NO_DATA : Kind.DATA,
        file == null ? "" : format(file),
        List.copyOf(columns),
        Folders.note(storage, path, PARTITION_NOTE),
        Folders.note(storage, path, TEXT_NOTE),
        Folders.hasOtherFolders(storage, path, entries),
        named(entries.stream().filter(entry -> !entry.isFolder()).map(Storage.Entry::name)));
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
