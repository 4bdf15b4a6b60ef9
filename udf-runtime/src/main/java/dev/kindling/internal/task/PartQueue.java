package dev.kindling.internal.task;

import dev.kindling.internal.vector.StructVector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A task's parts in turn, some of which may have been read ahead. */
final class PartQueue {
  private static final long AHEAD_BYTES = 4 << 20;
  private static final int AHEAD_ROWS = 1 << 16;

  private final GroupCursor cursor;
  private final Deque<PartInput> ahead = new ArrayDeque<>();

  PartQueue(GroupCursor cursor) {
    this.cursor = cursor;
  }

  /** The next part, or null after the last. */
  @Nullable PartInput next() {
    return ahead.isEmpty() ? fromCursor() : ahead.remove();
  }

  private @Nullable PartInput fromCursor() {
    return cursor.nextPart() ? new PartInput(cursor) : null;
  }

  /**
   * Gathers the part that {@link #next} just took from the cursor, and those after it until there
   * are enough. One that is too large is left out, and fails when its turn comes.
   */
  List<FunctionRunner.Input> readAhead(PartInput first, int limit) throws InterruptedException {
    List<FunctionRunner.Input> gathered = new ArrayList<>();
    long bytes = 0;
    long rows = 0;
    for (PartInput part = first; part != null; ) {
      StructVector whole;
      try {
        whole = part.rows();
      } catch (Refusal tooLarge) {
        break;
      }
      gathered.add(part);
      bytes += whole.byteSize();
      rows += whole.size();
      boolean enough = gathered.size() >= limit || bytes >= AHEAD_BYTES || rows >= AHEAD_ROWS;
      part = enough ? null : fromCursor();
      if (part != null) {
        ahead.add(part);
      }
    }
    return gathered;
  }

  /** Lets go of the parts that were read but never run. */
  void release() {
    ahead.forEach(PartInput::release);
    ahead.clear();
  }
}
