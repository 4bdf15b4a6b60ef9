package dev.kindling.internal.driver;

import dev.kindling.internal.driver.Moves.Move;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The hidden folder in which the writes to one target gather their files. Each write has a folder
 * of its own, which holds:
 *
 * <ul>
 *   <li>{@code open}, until the write is committed or given up;
 *   <li>{@code overtaken}, if another write has been committed since it began;
 *   <li>{@code new}, the files that Spark writes;
 *   <li>{@code journal}, the renames of a commit that has begun;
 *   <li>{@code old}, the files that those have replaced.
 * </ul>
 *
 * A commit counts once its last rename is done. Before that it is undone: at once after an error,
 * and by the next write after a crash. Paths in a journal are relative, so the whole may be moved.
 */
final class StagingArea {
  static final String NAME = ".kindling";

  /** A client that is killed leaves its folder. After this long, the next write removes it. */
  static final Duration ABANDONED_AFTER = Duration.ofDays(1);

  private static final Pattern ID = Pattern.compile("\\d{1,18}_\\p{XDigit}{8}");

  interface Work<T> {
    T run() throws IOException;
  }

  /** A change to the catalog, made while the table has no files, and its reversal. */
  interface Redefinition {
    void apply() throws IOException;

    void undo() throws IOException;
  }

  private record Journal(boolean redefines, List<Move> moves) {}

  private final Storage storage;
  private final String target;
  private final String root;

  StagingArea(Storage storage, String target) throws IOException {
    this.storage = storage;
    this.target = target;
    this.root =
        storage.canSwap(target)
            ? Folders.child(Folders.parent(target), "." + Folders.name(target) + NAME)
            : Folders.child(target, NAME);
  }

  /** Runs work while no other write to this target begins or commits. */
  @SuppressWarnings("try") // The lock is only held.
  <T> T exclusively(Work<T> work) throws IOException {
    // Each session has its own copy of this class, so the monitor is an object that all can find.
    synchronized (root.intern()) {
      try (Closeable lock = storage.lock(root)) {
        return work.run();
      }
    }
  }

  boolean exists() throws IOException {
    return storage.exists(root);
  }

  private String file(String id, String name) {
    return Folders.child(Folders.child(root, id), name);
  }

  String newFiles(String id) {
    return file(id, "new");
  }

  Moves moves(String id) {
    return new Moves(storage, target, newFiles(id), file(id, "old"));
  }

  /** The id of the write that was begun with this ticket, if its folder is there. */
  Optional<String> find(String ticket) throws IOException {
    return ids().stream().filter(id -> id.endsWith("_" + ticket)).findFirst();
  }

  /** Gives the id of a new write. */
  String begin(Instant now, String ticket) throws IOException {
    String id = now.toEpochMilli() + "_" + ticket;
    storage.write(file(id, "open"), new byte[0]);
    return id;
  }

  boolean isOpen(String id) throws IOException {
    return storage.exists(file(id, "open"));
  }

  /** Undoes any commit that a crash cut short. */
  void recover(boolean willReplaceAll) throws IOException {
    for (String id : ids()) {
      Journal journal = journal(id);
      if (journal == null) {
        continue;
      }
      if (isComplete(journal)) {
        close(id);
      } else if (!journal.redefines()) {
        undo(id, journal.moves());
        close(id);
      } else if (!willReplaceAll) {
        throw new DriverCall.Refusal(
            "the server stopped while an overwrite was changing the table's columns.\n  "
                + whereabouts(id)
                + "\n  Run the overwrite again.");
      }
    }
  }

  /** The writes that are over or abandoned, and whose folders hold nothing that is needed. */
  List<String> litter(Instant now) throws IOException {
    List<String> litter = new ArrayList<>();
    for (String id : ids()) {
      Instant began = Instant.ofEpochMilli(Long.parseLong(id.substring(0, id.indexOf('_'))));
      if (!hasJournal(id) && (!isOpen(id) || began.plus(ABANDONED_AFTER).isBefore(now))) {
        litter.add(id);
      }
    }
    return litter;
  }

  /** Tells the other writes of a commit. It has replaced whatever an unfinished one had moved. */
  void announce(String committed) throws IOException {
    for (String id : ids()) {
      if (hasJournal(id)) {
        close(id);
      } else if (!id.equals(committed) && isOpen(id)) {
        storage.write(file(id, "overtaken"), new byte[0]);
      }
    }
  }

  boolean isOvertaken(String id) throws IOException {
    return storage.exists(file(id, "overtaken"));
  }

  private List<String> ids() throws IOException {
    return storage.list(root).stream()
        .map(Storage.Entry::name)
        .filter(name -> ID.matcher(name).matches())
        .toList();
  }

  void commit(String id, List<Move> moves, @Nullable Redefinition redefinition) throws IOException {
    writeJournal(id, new Journal(redefinition != null, moves));
    Redefinition pending = redefinition;
    try {
      for (Move move : moves) {
        if (pending != null && move.from().startsWith(newFiles(id))) {
          Redefinition due = pending;
          pending = null;
          due.apply();
        }
        move(move.from(), move.to());
      }
    } catch (IOException | RuntimeException e) {
      try {
        if (redefinition != null && pending == null) {
          undo(id, moves.stream().filter(move -> move.from().startsWith(newFiles(id))).toList());
          redefinition.undo();
        }
        undo(id, moves);
        storage.delete(file(id, "journal"));
      } catch (IOException | RuntimeException second) {
        throw new DriverCall.Refusal(
            "moving the new files into place failed halfway: " + e + "\n  " + whereabouts(id));
      }
      throw e;
    }
  }

  /** Marks a write as over. The marker goes first, so that a late commit of it is refused. */
  void close(String id) throws IOException {
    storage.delete(file(id, "open"));
    storage.delete(file(id, "journal"));
  }

  void remove(String id) throws IOException {
    close(id);
    storage.delete(Folders.child(root, id));
  }

  boolean hasJournal(String id) throws IOException {
    return storage.exists(file(id, "journal"));
  }

  private boolean isComplete(Journal journal) throws IOException {
    List<Move> moves = journal.moves();
    return moves.isEmpty() || !storage.exists(moves.get(moves.size() - 1).from());
  }

  private void undo(String id, List<Move> moves) throws IOException {
    for (int i = moves.size() - 1; i >= 0; i--) {
      Move move = moves.get(i);
      boolean cameIn = move.from().startsWith(newFiles(id));
      if (!storage.exists(move.to()) || (cameIn && storage.exists(move.from()))) {
        continue;
      }
      if (Folders.holdsFiles(storage, move.from())) {
        throw new DriverCall.Refusal(
            "an earlier write stopped halfway, and %s has been written since.\n  %s\n  Keep what you need of them, and remove %s."
                .formatted(move.from(), whereabouts(id), Folders.child(root, id)));
      }
      move(move.to(), move.from());
    }
  }

  /** A catalog makes empty folders for its tables and partitions, and these give way. */
  private void move(String from, String to) throws IOException {
    if (storage.isFolder(to) && !Folders.holdsFiles(storage, to)) {
      storage.delete(to);
    }
    storage.move(from, to);
  }

  private String whereabouts(String id) {
    return "Nothing is lost: old files that have left the target are in %s, and new ones that have not reached it are in %s."
        .formatted(file(id, "old"), newFiles(id));
  }

  private String base() {
    return Folders.parent(root);
  }

  private void writeJournal(String id, Journal journal) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeBoolean(journal.redefines());
    for (Move move : journal.moves()) {
      out.writeUTF(move.from().substring(base().length()));
      out.writeUTF(move.to().substring(base().length()));
    }
    storage.write(file(id, "journal.new"), bytes.toByteArray());
    storage.move(file(id, "journal.new"), file(id, "journal"));
  }

  private @Nullable Journal journal(String id) throws IOException {
    if (!hasJournal(id)) {
      return null;
    }
    DataInputStream in =
        new DataInputStream(new ByteArrayInputStream(storage.read(file(id, "journal"))));
    Journal journal = new Journal(in.readBoolean(), new ArrayList<>());
    while (in.available() > 0) {
      journal.moves().add(new Move(base() + in.readUTF(), base() + in.readUTF()));
    }
    return journal;
  }
}
