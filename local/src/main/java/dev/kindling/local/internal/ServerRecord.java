package dev.kindling.local.internal;

import dev.kindling.local.launch.UserFolders;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * The record of the server that {@code kindling local start} left running. Only its owner can read
 * it.
 */
public final class ServerRecord {
  /**
   * A server that is alive.
   *
   * @param extras stands for the settings and dependencies that it was given
   */
  public record Running(
      ProcessHandle process,
      String url,
      String version,
      Path folder,
      @Nullable Path warehouse,
      boolean delta,
      String extras) {
    @Override
    public String toString() {
      return "Spark "
          + version
          + (delta ? " with Delta" : "")
          + " at "
          + url.replaceFirst("/;.*", "")
          + ", process "
          + process.pid()
          + ", log "
          + folder.resolve("server.log");
    }
  }

  private ServerRecord() {}

  private static Path folder() {
    return UserFolders.state();
  }

  private static Path file() {
    return folder().resolve("local.properties");
  }

  public static Optional<Running> find() {
    Properties state = new Properties();
    try (InputStream in = Files.newInputStream(file())) {
      state.load(in);
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Path folder = Path.of(state.getProperty("folder", ""));
    // After a restart the id may belong to another program, but no other has this folder in its
    // command.
    return Optional.ofNullable(
            com.google.common.primitives.Longs.tryParse(state.getProperty("pid", "")))
        .flatMap(ProcessHandle::of)
        .filter(
            process ->
                folder.isAbsolute()
                    && process
                        .info()
                        .commandLine()
                        .map(line -> line.contains(folder.toString()))
                        .orElse(File.separatorChar == '\\'))
        .map(
            process ->
                new Running(
                    process,
                    state.getProperty("url"),
                    state.getProperty("version"),
                    folder,
                    Optional.ofNullable(state.getProperty("warehouse")).map(Path::of).orElse(null),
                    Boolean.parseBoolean(state.getProperty("delta")),
                    state.getProperty("extras", "")));
  }

  /** Keeps a second start or stop waiting until the channel is closed. */
  public static FileChannel lock() throws IOException {
    FileChannel channel =
        FileChannel.open(
            Files.createDirectories(folder()).resolve("local.lock"),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE);
    FileLock unused = channel.lock();
    return channel;
  }

  public static void save(Running server) throws IOException {
    Properties state = new Properties();
    state.putAll(
        Map.of(
            "pid",
            Long.toString(server.process().pid()),
            "url",
            server.url(),
            "version",
            server.version(),
            "folder",
            server.folder().toString(),
            "delta",
            Boolean.toString(server.delta()),
            "extras",
            server.extras()));
    if (server.warehouse() != null) {
      state.put("warehouse", server.warehouse().toString());
    }
    // A temporary file is created for its owner alone, and keeps that when it is moved.
    Path draft = Files.createTempFile(folder(), "local", null);
    try (OutputStream out = Files.newOutputStream(draft)) {
      state.store(out, null);
    }
    Files.move(draft, file(), StandardCopyOption.ATOMIC_MOVE);
  }

  public static void forget() throws IOException {
    Files.deleteIfExists(file());
  }
}
