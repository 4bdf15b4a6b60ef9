package dev.kindling.internal.driver;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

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
    return new Found(List.copyOf(kinds), notes(first.storage(), first.path()));
  }

  private static List<String> notes(Storage storage, String path) throws IOException {
    String note = note(storage, path);
    for (String above = path; note.isEmpty() && Folders.name(above).contains("="); ) {
      above = Folders.parent(above);
      note = note(storage, above);
    }
    return note.isEmpty() ? notesBelow(storage, path) : List.of(note);
  }

  /** Only if the first partition at some depth has a note are the others looked at. */
  private static List<String> notesBelow(Storage storage, String path) throws IOException {
    String below = path;
    int levels = 0;
    do {
      Optional<Storage.Entry> partition =
          storage.list(below).stream().filter(FindPaths::isPartition).findFirst();
      if (partition.isEmpty()) {
        return List.of();
      }
      below = Folders.child(below, partition.get().name());
      levels++;
    } while (note(storage, below).isEmpty());
    Set<String> notes = new TreeSet<>();
    for (String partition : Folders.partitions(storage, path, levels)) {
      notes.add(note(storage, Folders.child(path, partition)));
    }
    notes.remove("");
    return List.copyOf(notes);
  }

  private static String note(Storage storage, String folder) throws IOException {
    return Folders.note(storage, folder, FolderFacts.PARTITION_NOTE);
  }

  private static boolean isPartition(Storage.Entry entry) {
    return entry.isFolder() && entry.name().contains("=") && !Folders.isHidden(entry.name());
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
    List<String> files =
        entries.stream()
            .filter(entry -> !entry.isFolder() && !Folders.isHidden(entry.name()))
            .map(Storage.Entry::name)
            .toList();
    List<Storage.Entry> partitions = entries.stream().filter(FindPaths::isPartition).toList();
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
