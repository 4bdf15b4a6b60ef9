package dev.kindling.internal.task;

import dev.kindling.internal.vector.ChunkedVector;
import dev.kindling.internal.vector.StructVector;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Gathers a part into one frame, within a share of the heap. Tasks that together would pass the
 * share take turns, the earliest first; a part that passes it alone is refused.
 */
final class WholePart implements AutoCloseable {
  private static final long SHARE = Runtime.getRuntime().maxMemory() / 4;
  private static final Set<WholePart> HOLDERS = new LinkedHashSet<>();

  private final Thread thread = Thread.currentThread();
  private long held;

  StructVector gather(GroupCursor parts) throws InterruptedException {
    StructVector first = Objects.requireNonNull(parts.nextBatch());
    StructVector batch = parts.nextBatch();
    if (batch == null) {
      return first;
    }
    List<StructVector> batches = new ArrayList<>(List.of(first));
    reserve(first.byteSize());
    for (; batch != null; batch = parts.nextBatch()) {
      batches.add(batch);
      reserve(batch.byteSize());
    }
    return ChunkedVector.join(first.schema(), batches);
  }

  private void reserve(long bytes) throws InterruptedException {
    synchronized (HOLDERS) {
      HOLDERS.add(this);
      held += bytes;
      if (held > SHARE) {
        throw Refusal.tooLarge(
            "the input is too large for one frame, which may take a quarter of an executor's heap, "
                + (SHARE >> 20)
                + " MiB");
      }
      while (!HOLDERS.iterator().next().thread.equals(thread)
          && HOLDERS.stream().mapToLong(part -> part.held).sum() > SHARE) {
        HOLDERS.wait();
      }
    }
  }

  @Override
  public void close() {
    if (held > 0) {
      synchronized (HOLDERS) {
        HOLDERS.remove(this);
        held = 0;
        HOLDERS.notifyAll();
      }
    }
  }
}
