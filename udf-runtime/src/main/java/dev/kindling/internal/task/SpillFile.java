package dev.kindling.internal.task;

import dev.kindling.internal.util.Lookahead;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Blocks in a scratch file: all are added, then all are read. The file goes when they are. */
final class SpillFile extends Lookahead<byte[]> {
  private final Host host;
  private final Deque<Integer> lengths = new ArrayDeque<>();
  private @Nullable FileChannel file;
  private long read;

  SpillFile(Host host) {
    this.host = host;
  }

  void add(byte[] block) {
    try {
      if (file == null) {
        Path path = Files.createTempFile(Files.createDirectories(host.scratch()), "spill", null);
        file =
            FileChannel.open(
                path,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        host.atEnd().accept(this::close);
      }
      Channels.newOutputStream(file).write(block);
      lengths.add(block.length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  protected byte @Nullable [] advance() {
    if (file == null || lengths.isEmpty()) {
      close();
      return null;
    }
    try {
      byte[] block = new byte[lengths.remove()];
      new DataInputStream(Channels.newInputStream(file.position(read))).readFully(block);
      read += block.length;
      return block;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
