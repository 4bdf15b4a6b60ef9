package dev.kindling.internal.loader;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** The form in which a file or folder travels: a zip that depends only on names and contents. */
public final class FileArchives {
  private static final LocalDateTime FIXED_TIME = LocalDateTime.of(2020, 1, 1, 0, 0);

  private FileArchives() {}

  /** Packs what links lead to, and not the links. */
  public static void pack(Path source, String name, OutputStream out) throws IOException {
    try (ZipOutputStream zip = new ZipOutputStream(out)) {
      zip.setLevel(Deflater.NO_COMPRESSION);
      for (Path path : walk(source, Comparator.naturalOrder(), FileVisitOption.FOLLOW_LINKS)) {
        boolean folder = Files.isDirectory(path);
        if (!folder && !Files.isRegularFile(path)) {
          throw new FileSystemException(path.toString(), null, "it is neither a file nor a folder");
        }
        StringBuilder place = new StringBuilder(name);
        if (!path.equals(source)) {
          source.relativize(path).forEach(part -> place.append('/').append(part));
        }
        ZipEntry entry = new ZipEntry(place + (folder ? "/" : ""));
        entry.setTimeLocal(FIXED_TIME);
        zip.putNextEntry(entry);
        if (!folder) {
          Files.copy(path, zip);
        }
      }
    }
  }

  /**
   * Makes the folder, whole or not at all. Its files are read-only, since all tasks share them, and
   * may be run, since a zip keeps no permissions.
   */
  public static void unpack(InputStream archive, Path folder) throws IOException {
    Path parent = Files.createDirectories(Objects.requireNonNull(folder.getParent()));
    Path draft = Files.createTempDirectory(parent, "draft");
    try (ZipInputStream zip = new ZipInputStream(archive)) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Path path = draft.resolve(entry.getName()).normalize();
        if (!path.startsWith(draft.normalize())) {
          throw new FileSystemException(entry.getName(), null, "it lies outside its folder");
        }
        if (entry.isDirectory()) {
          Files.createDirectories(path);
        } else {
          Files.copy(zip, path);
          path.toFile().setExecutable(true);
          path.toFile().setReadOnly();
        }
      }
      Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      delete(draft);
    }
  }

  /** Removes a folder with all that it holds, if it exists. */
  public static void delete(Path folder) throws IOException {
    if (Files.exists(folder)) {
      for (Path path : walk(folder, Comparator.reverseOrder())) {
        if (!Files.isSymbolicLink(path)) {
          // Windows does not delete a read-only file.
          path.toFile().setWritable(true);
        }
        Files.delete(path);
      }
    }
  }

  private static List<Path> walk(Path top, Comparator<Path> order, FileVisitOption... options)
      throws IOException {
    try (Stream<Path> paths = Files.walk(top, options)) {
      return paths.sorted(order).toList();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }
}
