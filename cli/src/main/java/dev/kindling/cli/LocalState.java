package dev.kindling.cli;

import com.google.common.base.Strings;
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

/**
 * The record of the server that {@code kindling local start} left running. Only its owner can read
 * it.
 */
final class LocalState {
  /** A server that is alive. */
  record Running(ProcessHandle process, String url, String version, Path folder) {
    @Override
    public String toString() {
      return "Spark "
          + version
          + " at "
          + url.replaceFirst("/;.*", "")
          + ", process "
          + process.pid()
          + ", log "
          + folder.resolve("server.log");
    }
  }

  private LocalState() {}

  private static Path folder() {
    String configured = Strings.emptyToNull(System.getenv("XDG_STATE_HOME"));
    return (configured == null
            ? Path.of(System.getProperty("user.home"), ".local", "state")
            : Path.of(configured))
        .resolve("kindling");
  }

  private static Path file() {
    return folder().resolve("local.properties");
  }

  static Optional<Running> find() {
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
                    process, state.getProperty("url"), state.getProperty("version"), folder));
  }

  /** Keeps a second start or stop waiting until the channel is closed. */
  static FileChannel lock() throws IOException {
    FileChannel channel =
        FileChannel.open(
            Files.createDirectories(folder()).resolve("local.lock"),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE);
    FileLock unused = channel.lock();
    return channel;
  }

  static void save(Running server) throws IOException {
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
            server.folder().toString()));
    // A temporary file is created for its owner alone, and keeps that when it is moved.
    Path draft = Files.createTempFile(folder(), "local", null);
    try (OutputStream out = Files.newOutputStream(draft)) {
      state.store(out, null);
    }
    Files.move(draft, file(), StandardCopyOption.ATOMIC_MOVE);
  }

  static void forget() throws IOException {
    Files.deleteIfExists(file());
  }
}
