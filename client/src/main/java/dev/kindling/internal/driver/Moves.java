package dev.kindling.internal.driver;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Plans a commit as a list of renames. None removes anything, so the list can be undone.
 *
 * @param target the folder that readers use
 * @param fresh where the new files are
 * @param aside where replaced files go
 */
record Moves(Storage storage, String target, String fresh, String aside) {
  record Move(String from, String to) {}

  /** The old files leave before the first new one comes, so one of the two sets is always whole. */
  List<Move> replaceAll() throws IOException {
    List<Move> moves = new ArrayList<>();
    if (!fresh.startsWith(Folders.child(target, ""))) {
      if (storage.exists(target)) {
        moves.add(new Move(target, aside));
      }
      moves.add(new Move(fresh, target));
      return moves;
    }
    for (Storage.Entry entry : storage.list(target)) {
      if (!entry.name().equals(StagingArea.NAME)) {
        moves.add(out(entry.name()));
      }
    }
    for (Storage.Entry entry : storage.list(fresh)) {
      moves.add(in(entry.name()));
    }
    return moves;
  }

  List<Move> append() throws IOException {
    List<Move> moves = missingMarkers();
    addFiles("", moves);
    return moves;
  }

  private void addFiles(String prefix, List<Move> moves) throws IOException {
    for (Storage.Entry entry : storage.list(Folders.child(fresh, prefix))) {
      if (prefix.isEmpty() && isMarker(entry)) {
        continue;
      }
      if (entry.isFolder()) {
        addFiles(prefix + entry.name() + "/", moves);
      } else {
        moves.add(in(prefix + entry.name()));
      }
    }
  }

  /**
   * Swaps one partition after another.
   *
   * @param numeric for each partition column, whether its values are numbers
   */
  List<Move> replacePartitions(List<Boolean> numeric) throws IOException {
    Map<List<String>, List<String>> old = new HashMap<>();
    for (String partition : Folders.partitions(storage, target, numeric.size())) {
      old.computeIfAbsent(meaning(partition, numeric), key -> new ArrayList<>()).add(partition);
    }
    List<Move> moves = missingMarkers();
    for (String partition : Folders.partitions(storage, fresh, numeric.size())) {
      for (String replaced : old.getOrDefault(meaning(partition, numeric), List.of())) {
        moves.add(out(replaced));
      }
      moves.add(in(partition));
    }
    return moves;
  }

  /**
   * Other programs spell one partition in other ways: {@code month=01}, {@code city=New%20York}.
   */
  private static List<String> meaning(String partition, List<Boolean> numeric) {
    List<String> parts = new ArrayList<>();
    for (String level : partition.split("/", -1)) {
      int sign = level.indexOf('=') + 1;
      String value = Folders.unescape(level.substring(sign));
      if (numeric.get(parts.size()) && value.matches("[-+]?\\d+(\\.\\d+)?")) {
        value = new BigDecimal(value).stripTrailingZeros().toPlainString();
      }
      parts.add(Folders.unescape(level.substring(0, sign)).toLowerCase(Locale.ROOT) + value);
    }
    return parts;
  }

  /** Files such as {@code _SUCCESS}, which describe the folder, and their checksums. */
  private static boolean isMarker(Storage.Entry entry) {
    return !entry.isFolder() && entry.name().matches("\\.?_.*");
  }

  private List<Move> missingMarkers() throws IOException {
    List<Move> moves = new ArrayList<>();
    for (Storage.Entry entry : storage.list(fresh)) {
      if (isMarker(entry) && !storage.exists(Folders.child(target, entry.name()))) {
        moves.add(in(entry.name()));
      }
    }
    return moves;
  }

  private Move in(String relative) {
    return new Move(Folders.child(fresh, relative), Folders.child(target, relative));
  }

  private Move out(String relative) {
    return new Move(Folders.child(target, relative), Folders.child(aside, relative));
  }
}
