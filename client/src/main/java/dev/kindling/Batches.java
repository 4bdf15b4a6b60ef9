package dev.kindling;

import dev.kindling.frame.Frame;
import dev.kindling.frame.Schema;
import dev.kindling.internal.session.Result;
import dev.kindling.internal.vector.Frames;
import java.util.Iterator;
import java.util.stream.Stream;

/**
 * The rows of a running query, a frame at a time. The server sends only a few frames ahead of the
 * reader. It can be read once, by one thread; closing it, from any thread, cancels the query.
 */
public final class Batches implements Iterable<Frame>, AutoCloseable {
  private final Result result;
  private boolean started;

  Batches(Result result) {
    this.result = result;
  }

  /** The columns of every frame. This waits for the first. */
  public Schema schema() {
    return result.schema();
  }

  /** The frames, in order. None is empty. */
  @Override
  public Iterator<Frame> iterator() {
    return stream().iterator();
  }

  /** The frames, in order. Closing the stream closes these batches. */
  public Stream<Frame> stream() {
    if (started) {
      throw new IllegalStateException(
          "these batches have been read. Call batches() again to run the query again.");
    }
    started = true;
    return result.stream().map(Frames::wrap).onClose(this::close);
  }

  @Override
  public void close() {
    result.close();
  }
}
