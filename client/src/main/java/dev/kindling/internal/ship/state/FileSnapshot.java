package dev.kindling.internal.ship.state;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import dev.kindling.internal.loader.FileArchives;
import dev.kindling.udf.ShippedFile;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/**
 * A file or folder as it was at one moment, in a private temporary folder. A function that is
 * called here reads the same archive that the executors get, so later changes reach neither.
 * Thread-safe.
 */
public final class FileSnapshot implements ShippedFile {
  private static final String PREFIX = "kindling-shipped-file-";

  private final String name;
  private final Path home;
  private final String hash;
  private final long size;

  private FileSnapshot(String name, Path home, String hash, long size) {
    this.name = name;
    this.home = home;
    this.hash = hash;
    this.size = size;
  }

  public static FileSnapshot of(Path source) throws IOException {
    Path real = source.toRealPath();
    // A link keeps its own name, since a library may tell the format by it.
    Path named = Files.isSymbolicLink(source) ? source : real;
    String name = Objects.toString(named.getFileName(), "root");
    Path home = Files.createTempDirectory(PREFIX);
    Path archive = home.resolve("archive");
    home.toFile().deleteOnExit();
    archive.toFile().deleteOnExit();
    try (HashingOutputStream out =
        new HashingOutputStream(
            Hashing.sha256(), new BufferedOutputStream(Files.newOutputStream(archive), 1 << 16))) {
      if (home.toRealPath().startsWith(real)) {
        throw new IOException("it holds the temporary folder, where its own copy is made");
      }
      FileArchives.pack(real, name, out);
      return new FileSnapshot(name, home, out.hash().toString(), Files.size(archive));
    } catch (IOException e) {
      FileArchives.delete(home);
      throw e;
    }
  }

  /** Whether a value is the path of a copy on this machine, which means nothing on another. */
  static boolean isLocalPath(Object value) {
    return (value instanceof String || value instanceof Path || value instanceof java.io.File)
        && value
            .toString()
            .startsWith(Path.of(System.getProperty("java.io.tmpdir"), PREFIX).toString());
  }

  @Override
  public synchronized Path path() {
    Path copy = home.resolve("copy");
    if (!Files.exists(copy)) {
      if (isDiscarded()) {
        throw new IllegalStateException(
            "path: the copy of " + name + " is gone, because its connection has been closed.");
      }
      try (InputStream in = archive().openBufferedStream()) {
        FileArchives.unpack(in, copy);
        MoreFiles.fileTraverser()
            .depthFirstPreOrder(copy)
            .forEach(path -> path.toFile().deleteOnExit());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return copy.resolve(name);
  }

  public String name() {
    return name;
  }

  /** The hash of the archive. */
  public String hash() {
    return hash;
  }

  /** The size of the archive. */
  public long size() {
    return size;
  }

  public ByteSource archive() {
    return MoreFiles.asByteSource(home.resolve("archive"));
  }

  boolean isDiscarded() {
    return !Files.exists(home);
  }

  public synchronized void discard() throws IOException {
    FileArchives.delete(home);
  }

  @Override
  public String toString() {
    return "ShippedFile " + name;
  }
}
