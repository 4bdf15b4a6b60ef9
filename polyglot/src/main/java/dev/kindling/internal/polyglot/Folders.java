package dev.kindling.internal.polyglot;

import dev.kindling.internal.loader.FileArchives;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Small jobs on trees of files. */
final class Folders {
  private Folders() {}

  static String slashed(Path relative) {
    return relative.toString().replace(File.separatorChar, '/');
  }

  /** The regular files at or under a path, in the order of their names. Links are followed. */
  static List<Path> filesAt(Path top) throws IOException {
    try (Stream<Path> all = Files.walk(top, FileVisitOption.FOLLOW_LINKS)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  static void write(Path folder, Map<String, byte[]> files) throws IOException {
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      Files.write(placeIn(folder, file.getKey()), file.getValue());
    }
  }

  /** Where a file of this name goes, with the folders above it made. */
  static Path placeIn(Path folder, String name) throws IOException {
    Path file = folder.resolve(name).normalize();
    if (!file.startsWith(folder.normalize())) {
      throw new IOException(name + " lies outside its folder");
    }
    Files.createDirectories(Objects.requireNonNull(file.getParent()));
    return file;
  }

  /** Removes a tree if it can. */
  static void delete(Path tree) {
    try {
      FileArchives.delete(tree);
    } catch (IOException raced) {
      // A worker's watcher removes the same tree, and a connection its scratch folder.
    }
  }
}
