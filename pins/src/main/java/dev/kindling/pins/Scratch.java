package dev.kindling.pins;

import dev.kindling.internal.loader.FileArchives;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** A new folder that is removed with all that is still in it. */
record Scratch(Path folder) implements AutoCloseable {
  static Scratch temporary() throws IOException {
    return new Scratch(Files.createTempDirectory("kindling-pin-"));
  }

  /** A hidden one with the usual permissions, from which things are renamed into place. */
  static Scratch in(Path parent) throws IOException {
    return new Scratch(Files.createDirectory(parent.resolve(".kindling-" + UUID.randomUUID())));
  }

  @Override
  public void close() throws IOException {
    FileArchives.delete(folder);
  }
}
