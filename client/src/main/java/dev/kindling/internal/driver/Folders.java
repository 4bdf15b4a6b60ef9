package dev.kindling.internal.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Paths, and the conventions of a folder that Spark wrote. */
final class Folders {

  private Folders() {}

  static String child(String folder, String name) {
    return folder.endsWith("/") ? folder + name : folder + "/" + name;
  }

  static String name(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  static String parent(String path) {
    String parent = path.substring(0, path.lastIndexOf('/'));
    return parent.endsWith(":") ? parent + "/" : parent;
  }

  /** Whether Spark passes over a name when it reads. */
  static boolean isHidden(String name) {
    return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
  }

  static boolean isPartition(Storage.Entry entry) {
    return entry.isFolder() && entry.name().contains("=") && !isHidden(entry.name());
  }

  static Stream<String> files(List<Storage.Entry> entries) {
    return entries.stream().filter(entry -> !entry.isFolder()).map(Storage.Entry::name);
  }

  /** Whether anything is there but empty folders and what unfinished writes leave. */
  static boolean holdsFiles(Storage storage, String path) throws IOException {
    if (!storage.isFolder(path)) {
      return storage.exists(path);
    }
    for (Storage.Entry entry : storage.list(path)) {
      boolean unfinished = entry.name().matches("_temporary|\\.spark-staging-.*|\\.kindling");
      if (!unfinished && (!entry.isFolder() || holdsFiles(storage, child(path, entry.name())))) {
        return true;
      }
    }
    return false;
  }

  /** Whether there are files in a subfolder that is neither hidden nor a partition. */
  static boolean hasOtherFolders(Storage storage, String folder, List<Storage.Entry> entries)
      throws IOException {
    for (Storage.Entry entry : entries) {
      if (entry.isFolder()
          && !isHidden(entry.name())
          && !entry.name().contains("=")
          && holdsFiles(storage, child(folder, entry.name()))) {
        return true;
      }
    }
    return false;
  }

  /** The paths of the partition folders that lie so many levels down, relative to the folder. */
  static List<String> partitions(Storage storage, String folder, int levels) throws IOException {
    List<String> found = new ArrayList<>();
    for (Storage.Entry entry : storage.list(folder)) {
      if (!entry.isFolder() || isHidden(entry.name())) {
        continue;
      }
      if (levels == 1) {
        found.add(entry.name());
      } else {
        for (String below : partitions(storage, child(folder, entry.name()), levels - 1)) {
          found.add(entry.name() + "/" + below);
        }
      }
    }
    return found;
  }

  /** Undoes the percent escapes in the name of a partition's folder. */
  static String unescape(String name) {
    return URLDecoder.decode(
        name.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
  }
}
