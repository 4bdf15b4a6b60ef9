package dev.kindling.internal.polyglot;

import dev.kindling.internal.loader.Blob;
import dev.kindling.internal.loader.ShippedLoader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** Unpacks sent packages on an executor, into a folder that goes with the connection. */
final class PackageFolders {
  private PackageFolders() {}

  /** The library folder that holds these archives' packages; empty if there are none. */
  static synchronized String unpack(List<Blob> archives) throws IOException {
    if (archives.isEmpty()) {
      return "";
    }
    ShippedLoader connection = Machine.connection().orElseThrow();
    Digest name = new Digest();
    archives.forEach(archive -> name.add(archive.hash()));
    Path library = connection.scratch().resolve("packages-" + name.finish().substring(0, 16));
    if (!Files.exists(library)) {
      Path partial =
          Files.createTempDirectory(Files.createDirectories(connection.scratch()), "unpacking-");
      try {
        for (Blob archive : archives) {
          unzip(connection.open(archive), partial);
        }
        // A connection may have several copies of this class, and another may have been faster.
        if (!partial.toFile().renameTo(library.toFile()) && !Files.exists(library)) {
          throw new IOException(library + " could not be made");
        }
      } finally {
        Folders.delete(partial);
      }
    }
    return library.normalize().toString();
  }

  private static void unzip(InputStream archive, Path folder) throws IOException {
    try (ZipInputStream in = new ZipInputStream(archive)) {
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        Path file = Folders.placeIn(folder, entry.getName());
        Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
        // A zip keeps no modes, and some packages bring programs.
        boolean unused = file.toFile().setExecutable(true);
      }
    }
  }
}
