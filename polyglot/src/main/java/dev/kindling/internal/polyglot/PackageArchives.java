package dev.kindling.internal.polyglot;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Zips packages on the client. An archive is kept until the JVM ends or its files change. */
final class PackageArchives {
  static final long MAX_BYTES = 2L << 30;

  private static final Map<String, Path> MADE = new HashMap<>();

  private PackageArchives() {}

  /** An archive of files and folders, each given as where it is and where it goes. */
  static synchronized Path of(List<List<String>> places) throws IOException {
    SortedMap<String, Path> files = new TreeMap<>();
    for (List<String> place : places) {
      Path top = Path.of(place.get(0));
      for (Path file : Files.exists(top) ? Folders.filesAt(top) : List.<Path>of()) {
        files.put(
            place.get(1) + (file.equals(top) ? "" : "/" + Folders.slashed(top.relativize(file))),
            file);
      }
    }
    files.keySet().removeIf(name -> name.contains("__pycache__/"));
    Digest versions = new Digest();
    long bytes = 0;
    for (Map.Entry<String, Path> file : files.entrySet()) {
      bytes += Files.size(file.getValue());
      versions.add(file + " " + bytes + " " + Files.getLastModifiedTime(file.getValue()));
    }
    if (bytes > MAX_BYTES) {
      throw new IOException("they take " + (bytes >> 20) + " MiB, and the limit is 2 GiB");
    }
    String key = versions.finish();
    Path archive = MADE.get(key);
    if (archive == null || !Files.exists(archive)) {
      archive = zip(files);
      MADE.put(key, archive);
    }
    return archive;
  }

  private static Path zip(SortedMap<String, Path> files) throws IOException {
    Path archive = Files.createTempFile("kindling-packages-", ".zip");
    archive.toFile().deleteOnExit();
    try (ZipOutputStream out =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(archive)))) {
      out.setLevel(Deflater.BEST_SPEED);
      for (Map.Entry<String, Path> file : files.entrySet()) {
        ZipEntry entry = new ZipEntry(file.getKey());
        entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
        out.putNextEntry(entry);
        Files.copy(file.getValue(), out);
      }
    }
    return archive;
  }
}
