package dev.kindling.internal.task;

import dev.kindling.frame.Frame;
import dev.kindling.internal.report.PartLog;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.util.ValueText;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.udf.Part;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One partition or group. Until its rows have been gathered, the cursor must stand on it. */
final class PartInput implements FunctionRunner.Input {
  private final GroupCursor cursor;
  private final StructVector key;
  private final long id;
  private final PartLog log;
  private final WholePart share = new WholePart();
  private @Nullable StructVector rows;
  private @Nullable Refusal tooLarge;

  /** The part on which the cursor stands. */
  PartInput(GroupCursor cursor) {
    this.cursor = cursor;
    this.key = cursor.key();
    this.id = cursor.id();
    this.log = cursor.log().part(id, key);
  }

  /** One row of the key columns. */
  StructVector key() {
    return key;
  }

  /** Names this part in any run of the same plan. */
  long id() {
    return id;
  }

  PartLog log() {
    return log;
  }

  String description() {
    return key.schema().size() > 0
        ? "group " + ValueText.fields(key.rows().get(0))
        : "partition " + cursor.partition();
  }

  @Override
  public Part part() {
    return new Part(key.rows().get(0), cursor.partition(), log::count, log::warn);
  }

  @Override
  public Frame whole() throws InterruptedException {
    return Frames.wrap(cursor.shown(rows()));
  }

  @Override
  public List<Frame> sides() throws InterruptedException {
    return List.of(Cogroups.left(rows()), Cogroups.right(rows()));
  }

  @Override
  public Stream<Frame> batches() {
    return Lookahead.of(cursor::nextBatch).stream().map(Frames::wrap);
  }

  /** All rows: the visible columns, and then those that are carried past the function. */
  StructVector rows() throws InterruptedException {
    if (tooLarge != null) {
      throw tooLarge;
    }
    if (rows == null) {
      try {
        rows = share.gather(cursor);
      } catch (Refusal e) {
        tooLarge = e;
        release();
        throw e;
      }
    }
    return rows;
  }

  /** Whether the rows have been gathered, or refused. */
  boolean isRead() {
    return rows != null || tooLarge != null;
  }

  /** Lets the rows go, and gives their share of the heap to other tasks. */
  void release() {
    rows = null;
    share.close();
  }
}
