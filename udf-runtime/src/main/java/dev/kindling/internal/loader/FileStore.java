package dev.kindling.internal.loader;

import dev.kindling.udf.ShippedFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One connection's shipped files on this machine, each in a folder of its hash. Thread-safe. */
final class FileStore {
  private record Copy(Path path) implements ShippedFile {
    @Override
    public String toString() {
      return "ShippedFile " + path.getFileName();
    }
  }

  private final Path folder;
  private final ClassLoader session;
  private final Map<String, Object> locks = new ConcurrentHashMap<>();

  FileStore(Path folder, ClassLoader session) {
    this.folder = folder;
    this.session = session;
  }

  /** Fetches the file, unless an earlier task has. */
  ShippedFile fetch(Blob archive, String name) throws IOException {
    Path own = folder.resolve(archive.hash());
    synchronized (locks.computeIfAbsent(archive.hash(), hash -> new Object())) {
      if (!Files.exists(own)) {
        try (InputStream in = archive.open(session)) {
          FileArchives.unpack(in, own);
        }
      }
    }
    return new Copy(own.resolve(name));
  }

  void close() throws IOException {
    FileArchives.delete(folder);
  }
}
