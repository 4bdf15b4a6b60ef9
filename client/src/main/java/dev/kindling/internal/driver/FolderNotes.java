package dev.kindling.internal.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * The notes of one name that bear on a folder. Its partitions' folders can be read and written by
 * their own paths, so those above and below it count too. A text is empty where there is no note.
 *
 * @param above that of a folder of which this one is a partition
 * @param below with neither of the others, the different ones of its partitions
 */
public record FolderNotes(String own, String above, List<String> below) implements Serializable {
  /** The file that holds the types of a folder's partition columns. */
  public static final String PARTITIONS = "_kindling_partitions";

  /** The file that holds the options with which a folder of text was written. */
  public static final String OPTIONS = "_kindling_options";

  public static final FolderNotes NONE = new FolderNotes("", "", List.of());

  static FolderNotes of(Storage storage, String folder, String name) throws IOException {
    String own = read(storage, folder, name);
    String above = "";
    for (String at = folder; above.isEmpty() && Folders.name(at).contains("="); ) {
      at = Folders.parent(at);
      above = read(storage, at, name);
    }
    return new FolderNotes(
        own, above, own.isEmpty() && above.isEmpty() ? below(storage, folder, name) : List.of());
  }

  /** Those that describe the rows that the folder has now. */
  public List<String> nearest() {
    return !own.isEmpty() ? List.of(own) : !above.isEmpty() ? List.of(above) : below;
  }

  /** Only if the first partition at some depth has a note are the others looked at. */
  private static List<String> below(Storage storage, String folder, String name)
      throws IOException {
    String at = folder;
    int levels = 0;
    do {
      Optional<Storage.Entry> first =
          storage.list(at).stream().filter(Folders::isPartition).findFirst();
      if (first.isEmpty()) {
        return List.of();
      }
      at = Folders.child(at, first.get().name());
      levels++;
    } while (read(storage, at, name).isEmpty());
    Set<String> notes = new TreeSet<>();
    for (String partition : Folders.partitions(storage, folder, levels)) {
      notes.add(read(storage, Folders.child(folder, partition), name));
    }
    notes.remove("");
    return List.copyOf(notes);
  }

  static String read(Storage storage, String folder, String name) throws IOException {
    String note = Folders.child(folder, name);
    return storage.isFolder(folder) && storage.exists(note)
        ? new String(storage.read(note), UTF_8)
        : "";
  }
}
