package dev.kindling.internal.task;

import dev.kindling.frame.Frame;
import dev.kindling.internal.vector.Frames;
import dev.kindling.internal.vector.StructVector;
import java.util.stream.IntStream;

/** Splits the rows of a cogroup, whose last two columns hold the left or the right table's row. */
public final class Cogroups {
  private Cogroups() {}

  public static Frame left(StructVector rows) {
    return side(rows, rows.schema().size() - 2);
  }

  public static Frame right(StructVector rows) {
    return side(rows, rows.schema().size() - 1);
  }

  private static Frame side(StructVector rows, int position) {
    StructVector side = (StructVector) rows.child(position).flat();
    return Frames.wrap(
        side.take(IntStream.range(0, side.size()).filter(i -> !side.isNull(i)).toArray()));
  }
}
