package dev.kindling.internal.driver;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** The few things that a commit asks of a file system. Paths are Hadoop's, fully qualified. */
interface Storage {
  record Entry(String name, boolean isFolder) {}

  boolean exists(String path) throws IOException;

  boolean isFolder(String path) throws IOException;

  /** What a folder holds; nothing if the path is no folder. */
  List<Entry> list(String path) throws IOException;

  /** Renames to a path that does not exist, and makes the folders above it. */
  void move(String from, String to) throws IOException;

  /** Removes a file, or a folder with all that it holds, if it exists. */
  void delete(String path) throws IOException;

  byte[] read(String path) throws IOException;

  /** Writes a file, and makes the folders above it. */
  void write(String path, byte[] bytes) throws IOException;

  /** Gives one folder the permissions of another. */
  void copyPermissions(String from, String to) throws IOException;

  /** Whether a folder can be swapped for one beside it. A root or a mount point cannot. */
  boolean canSwap(String path) throws IOException;

  /**
   * Keeps other processes out of a folder, where the file system has locks. Closing removes the
   * folder if it is empty.
   */
  Closeable lock(String folder) throws IOException;
}
