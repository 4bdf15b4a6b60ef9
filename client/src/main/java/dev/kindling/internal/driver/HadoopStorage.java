package dev.kindling.internal.driver;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Any of Hadoop's file systems. None has a lock, so only this driver's writes wait for another. */
record HadoopStorage(ScalaObject files) implements Storage {
  static ScalaObject path(String text) throws IOException {
    return ScalaObject.create("org.apache.hadoop.fs.Path", text);
  }

  @Override
  public boolean exists(String path) throws IOException {
    return files.call("exists", path(path)).isTrue();
  }

  @Override
  public boolean isFolder(String path) throws IOException {
    return files.call("isDirectory", path(path)).isTrue();
  }

  @Override
  public List<Entry> list(String path) throws IOException {
    List<Entry> entries = new ArrayList<>();
    if (isFolder(path)) {
      for (ScalaObject status : files.call("listStatus", path(path)).items()) {
        entries.add(
            new Entry(
                status.call("getPath").call("getName").text(),
                status.call("isDirectory").isTrue()));
      }
    }
    return entries;
  }

  @Override
  public void move(String from, String to) throws IOException {
    // Hadoop would move into a folder that exists.
    if (exists(to)) {
      throw new FileAlreadyExistsException(to);
    }
    files.call("mkdirs", path(to).call("getParent"));
    if (!files.call("rename", path(from), path(to)).isTrue()) {
      throw new IOException(from + " could not be renamed to " + to);
    }
  }

  @Override
  public void delete(String path) throws IOException {
    if (exists(path) && !files.call("delete", path(path), true).isTrue()) {
      throw new IOException(path + " could not be removed");
    }
  }

  @Override
  public byte[] read(String path) throws IOException {
    try (InputStream in =
        (InputStream) Objects.requireNonNull(files.call("open", path(path)).value())) {
      return in.readAllBytes();
    }
  }

  @Override
  public void write(String path, byte[] bytes) throws IOException {
    try (OutputStream out =
        (OutputStream) Objects.requireNonNull(files.call("create", path(path)).value())) {
      out.write(bytes);
    }
  }

  @Override
  public void copyPermissions(String from, String to) throws IOException {
    ScalaObject wanted = files.call("getFileStatus", path(from)).call("getPermission");
    if (!wanted.equals(files.call("getFileStatus", path(to)).call("getPermission"))) {
      files.call("setPermission", path(to), wanted);
    }
  }

  @Override
  public boolean canSwap(String path) throws IOException {
    return !path(path).call("isRoot").isTrue();
  }

  @Override
  public Closeable lock(String folder) {
    return () -> {
      if (list(folder).isEmpty()) {
        delete(folder);
      }
    };
  }
}
