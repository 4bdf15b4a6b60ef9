package dev.kindling.internal.driver;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Finds what a read needs to know: what Spark will make of each path, and the partitions' types.
 */
public record FindPaths(String format, List<String> paths, Map<String, String> options)
    implements DriverTask<FindPaths.Found> {
  public enum Kind {
    MISSING,
    READABLE,
    /** A folder with no data file. */
    EMPTY,
    /** A file that Spark passes over because of its name. */
    HIDDEN_FILE,
    /** A folder whose data files are all in subfolders that are no partitions. */
    ONLY_SUBFOLDERS,
    /** A folder with data files, and with more in subfolders that are no partitions. */
    ALSO_SUBFOLDERS,
    /** A folder with partitions, and with files of the format beside them. */
    ALSO_LOOSE_FILES
  }

  /**
   * What was found, for each path in turn.
   *
   * @param partitionNotes the note of the first path or of a partitioned folder above it, or else
   *     the different ones of those below it
   */
  public record Found(List<Kind> kinds, List<String> partitionNotes) implements Serializable {}

  public FindPaths {
    paths = List.copyOf(paths);
    options = Map.copyOf(options);
  }

  @Override
  public Found run(SparkDriver driver) throws IOException {
    List<Kind> kinds = new ArrayList<>();
    for (String path : paths) {
      kinds.add(kind(driver.place(path, options)));
    }
    SparkDriver.Place first = driver.place(paths.get(0), options);
    return new Found(
        List.copyOf(kinds),
        FolderNotes.of(first.storage(), first.path(), FolderNotes.PARTITIONS).nearest());
  }

  private Kind kind(SparkDriver.Place place) throws IOException {
    Storage storage = place.storage();
    if (!storage.exists(place.path())) {
      return Kind.MISSING;
    }
    if (!storage.isFolder(place.path())) {
      return Folders.isHidden(Folders.name(place.asGiven())) ? Kind.HIDDEN_FILE : Kind.READABLE;
    }
    List<Storage.Entry> entries = storage.list(place.path());
    List<String> files = Folders.files(entries).filter(name -> !Folders.isHidden(name)).toList();
    List<Storage.Entry> partitions = entries.stream().filter(Folders::isPartition).toList();
    if (files.stream().map(FolderFacts::format).anyMatch(format::equals)) {
      for (Storage.Entry partition : partitions) {
        if (Folders.holdsFiles(storage, Folders.child(place.path(), partition.name()))) {
          return Kind.ALSO_LOOSE_FILES;
        }
      }
    }
    boolean hasData = !files.isEmpty() || !partitions.isEmpty();
    if (Folders.hasOtherFolders(storage, place.path(), entries)) {
      return hasData ? Kind.ALSO_SUBFOLDERS : Kind.ONLY_SUBFOLDERS;
    }
    return hasData ? Kind.READABLE : Kind.EMPTY;
  }
}
