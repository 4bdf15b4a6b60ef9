package dev.kindling.internal.driver;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Finds what a read needs to know: what Spark will make of each path, and the partitions' types.
 */
public record FindPaths(List<String> paths, Map<String, String> options)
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
    ALSO_SUBFOLDERS
  }

  /**
   * What was found, for each path in turn.
   *
   * @param partitionNote the note of the first path or of the table that it is part of, or empty
   */
  public record Found(List<Kind> kinds, String partitionNote) implements Serializable {}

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
    String folder = first.path();
    while (Folders.name(folder).contains("=")
        && Folders.partitionNote(first.storage(), folder).isEmpty()) {
      folder = Folders.parent(folder);
    }
    return new Found(List.copyOf(kinds), Folders.partitionNote(first.storage(), folder));
  }

  private static Kind kind(SparkDriver.Place place) throws IOException {
    Storage storage = place.storage();
    if (!storage.exists(place.path())) {
      return Kind.MISSING;
    }
    if (!storage.isFolder(place.path())) {
      return Folders.isHidden(Folders.name(place.asGiven())) ? Kind.HIDDEN_FILE : Kind.READABLE;
    }
    boolean hasData = false;
    boolean hasSubfolder = false;
    for (Storage.Entry entry : storage.list(place.path())) {
      if (Folders.isHidden(entry.name())) {
        continue;
      }
      if (!entry.isFolder() || entry.name().contains("=")) {
        hasData = true;
      } else {
        hasSubfolder =
            hasSubfolder || Folders.holdsFiles(storage, Folders.child(place.path(), entry.name()));
      }
    }
    if (hasSubfolder) {
      return hasData ? Kind.ALSO_SUBFOLDERS : Kind.ONLY_SUBFOLDERS;
    }
    return hasData ? Kind.READABLE : Kind.EMPTY;
  }
}
