package dev.kindling.internal.driver;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells a folder's data from whatever else lies in it, which an overwrite must not delete. */
public final class Strays {
  /** Hidden files, and the names that Spark, Hive and Trino give to a task's file. */
  private static final Pattern NOT_JUDGED =
      Pattern.compile("(?s)([_.]|part-([mr]-)?\\d|\\d{6}\\d*_\\d).*");

  /** The hidden folders that writers keep for themselves. */
  private static final Pattern WRITERS_OWN =
      Pattern.compile(
          "(?s)_temporary|_spark_metadata|\\.(spark|hive)-staging.*|(\\..*)?\\.kindling");

  private Strays() {}

  /** Of these files, one for each format that somebody has named, and so may be no data. */
  public static List<String> named(Stream<String> files) {
    Map<String, String> byFormat = new TreeMap<>();
    files
        .filter(name -> !NOT_JUDGED.matcher(name).matches())
        .forEach(name -> byFormat.putIfAbsent(FolderFacts.format(name), name));
    return List.copyOf(byFormat.values());
  }

  /** One of these files that is no data of this format, such as {@code notes.txt}. */
  public static Optional<String> among(List<String> files, String format) {
    return named(files.stream()).stream()
        .filter(name -> !FolderFacts.format(name).equals(format))
        .findFirst();
  }

  /**
   * The path of a stray file or folder, at any depth.
   *
   * @param format null if every file beside the data counts as data, as in a table
   */
  static Optional<String> in(Storage storage, String folder, @Nullable String format)
      throws IOException {
    List<Storage.Entry> entries = storage.list(folder);
    for (Storage.Entry entry : entries) {
      if (!entry.isFolder() || WRITERS_OWN.matcher(entry.name()).matches()) {
        continue;
      }
      String path = Folders.child(folder, entry.name());
      Optional<String> stray =
          Folders.isPartition(entry)
              ? in(storage, path, format)
              : Folders.holdsFiles(storage, path) ? Optional.of(path) : Optional.empty();
      if (stray.isPresent()) {
        return stray;
      }
    }
    return format == null
        ? Optional.empty()
        : among(Folders.files(entries).toList(), format).map(name -> Folders.child(folder, name));
  }
}
