package dev.kindling;

import dev.kindling.frame.Frame;
import dev.kindling.internal.arrow.ArrowReader;
import dev.kindling.internal.arrow.ArrowWriter;
import dev.kindling.internal.util.AtomicFiles;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.vector.StructVector;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Frames as Arrow IPC, which Arrow, DuckDB, Polars and pandas read and write. Input that is not
 * Arrow, is compressed, or holds a type that a frame cannot, is an {@link
 * IllegalArgumentException}. {@code DataFiles.read}, in kindling-files, reads compressed files too.
 */
public final class ArrowIpc {
  private ArrowIpc() {}

  /** Reads a file in either IPC format, stream or file (Feather 2). */
  public static Frame read(Path file) throws IOException {
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      return read(in);
    }
  }

  /** Reads either IPC format, and leaves the stream open. */
  public static Frame read(InputStream in) throws IOException {
    try {
      ArrowReader reader = ArrowReader.of(in);
      return Frames.wrap(
          StructVector.drain(reader.schema(), new ArrayList<>(reader.stream().toList())));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** Writes the IPC file format (Feather 2). The file is replaced only once it is whole. */
  public static void write(Frame frame, Path file) throws IOException {
    AtomicFiles.write(file, out -> ArrowWriter.writeAll(frame.schema(), List.of(frame), out, true));
  }

  /** Writes the IPC stream format, and leaves the stream open. */
  public static void write(Frame frame, OutputStream out) throws IOException {
    ArrowWriter.writeAll(frame.schema(), List.of(frame), out, false);
  }

  /** Writes a query's result in the IPC stream format as it arrives, and leaves the stream open. */
  public static void write(Batches batches, OutputStream out) throws IOException {
    ArrowWriter.writeAll(batches.schema(), batches, out, false);
  }
}
