package dev.kindling.internal.driver;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The driver's own disks. Hadoop's version of this copies when a rename fails, and has no lock. */
class LocalStorage implements Storage {
  static final String SCHEME = "file:";

  private static Path local(String path) {
    return new File(path.substring(SCHEME.length())).toPath();
  }

  /** A write through a link goes where the link points, and leaves the link. */
  static String withoutLinks(String path) throws IOException {
    return SCHEME
        + local(path).toFile().getCanonicalFile().toURI().getPath().replaceFirst("(?<=.)/$", "");
  }

  @Override
  public boolean exists(String path) {
    return Files.exists(local(path), LinkOption.NOFOLLOW_LINKS);
  }

  @Override
  public boolean isFolder(String path) {
    return Files.isDirectory(local(path));
  }

  @Override
  public List<Entry> list(String path) throws IOException {
    List<Entry> entries = new ArrayList<>();
    if (isFolder(path)) {
      try (DirectoryStream<Path> children = Files.newDirectoryStream(local(path))) {
        for (Path child : children) {
          entries.add(new Entry(child.getFileName().toString(), Files.isDirectory(child)));
        }
      }
    }
    return entries;
  }

  @Override
  public void move(String from, String to) throws IOException {
    if (exists(to)) {
      throw new FileAlreadyExistsException(to);
    }
    Files.createDirectories(local(to).getParent());
    Files.move(local(from), local(to), StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void delete(String path) throws IOException {
    if (!Files.isSymbolicLink(local(path))) {
      for (Entry child : list(path)) {
        delete(Folders.child(path, child.name()));
      }
    }
    Files.deleteIfExists(local(path));
  }

  @Override
  public byte[] read(String path) throws IOException {
    return Files.readAllBytes(local(path));
  }

  @Override
  public void write(String path, byte[] bytes) throws IOException {
    Files.createDirectories(local(path).getParent());
    Files.write(local(path), bytes);
  }

  @Override
  public void copyPermissions(String from, String to) throws IOException {
    if (Files.getFileAttributeView(local(from), PosixFileAttributeView.class) != null) {
      Files.setPosixFilePermissions(local(to), Files.getPosixFilePermissions(local(from)));
    }
  }

  @Override
  public boolean canSwap(String path) throws IOException {
    Path parent = local(path).getParent();
    return parent != null
        && (!isFolder(path)
            || (Files.isWritable(parent)
                && Files.getFileStore(parent).equals(Files.getFileStore(local(path)))));
  }

  @Override
  public Closeable lock(String folder) throws IOException {
    Path file = local(folder).resolve("lock");
    FileChannel channel = null;
    while (channel == null) {
      channel = tryLock(file);
    }
    FileChannel held = channel;
    return () -> {
      try (held) {
        Files.deleteIfExists(file);
        held.write(ByteBuffer.allocate(1));
        Files.deleteIfExists(local(folder));
      } catch (DirectoryNotEmptyException e) {
        // Another write is under way, and will remove it.
      }
    };
  }

  /**
   * A holder removes the file as it leaves, and then marks it with a byte, so that whoever was
   * waiting for that file knows to start again.
   */
  private static @Nullable FileChannel tryLock(Path file) throws IOException {
    FileChannel channel = null;
    boolean held = false;
    try {
      Files.createDirectories(file.getParent());
      channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      FileLock unused = channel.lock();
      held = channel.size() == 0;
    } catch (NoSuchFileException e) {
      // The last holder removed the folder meanwhile.
    } finally {
      if (channel != null && !held) {
        channel.close();
      }
    }
    return held ? channel : null;
  }
}
