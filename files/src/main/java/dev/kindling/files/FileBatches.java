package dev.kindling.files;

import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.vector.BatchSource;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.vector.StructVector;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.Optional;
import java.util.zip.ZipException;

/** The rows of an open file, a frame at a time. It can be read once, by one thread. */
public final class FileBatches implements Iterable<Frame>, AutoCloseable {
  interface Step<T> {
    T run() throws IOException;
  }

  private final String name;
  private final BatchSource source;
  private boolean started;

  FileBatches(String name, Step<BatchSource> opener) {
    this.name = name;
    this.source = explained(name, opener);
  }

  /** The columns of every frame. */
  public Schema schema() {
    return source.schema();
  }

  /** The frames, in order. None is empty. */
  @Override
  public Iterator<Frame> iterator() {
    start();
    return Lookahead.of(() -> explained(name, this::nextFrame).orElse(null));
  }

  private Optional<Frame> nextFrame() throws IOException {
    StructVector rows = source.next();
    while (rows != null && rows.size() == 0) {
      rows = source.next();
    }
    return Optional.ofNullable(rows).map(Frames::wrap);
  }

  /** All rows as one frame. */
  public Frame collect() {
    start();
    return Frames.wrap(explained(name, source::drain));
  }

  private void start() {
    if (started) {
      throw new IllegalStateException(name + " has been read. Open it again to read it again.");
    }
    started = true;
  }

  private static <T> T explained(String name, Step<T> step) {
    try {
      return step.run();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(name + ": " + e.getMessage(), e);
    } catch (EOFException e) {
      throw new IllegalArgumentException(name + ": the file is cut short.", e);
    } catch (ZipException e) {
      throw new IllegalArgumentException(name + ": the file is damaged: " + e.getMessage(), e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (OutOfMemoryError e) {
      // What the step had read is garbage by now.
      throw new IllegalArgumentException(
          "%s: reading it takes more than the heap of %d MiB. Read it in batches (DataFiles.options().open, kindling upload), or raise -Xmx (in KINDLING_JAVA_OPTS, for the command)."
              .formatted(name, Runtime.getRuntime().maxMemory() >> 20),
          e);
    }
  }

  @Override
  public void close() {
    try {
      source.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
