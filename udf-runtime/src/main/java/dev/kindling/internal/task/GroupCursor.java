package dev.kindling.internal.task;

import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Row;
import dev.kindling.frame.Schema;
import dev.kindling.internal.report.OutputRouter;
import dev.kindling.internal.report.TaskLog;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.vector.StructBuilder;
import dev.kindling.internal.vector.StructVector;
import dev.kindling.internal.vector.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A cursor over a task's partition or groups, and over the batches of each. */
final class GroupCursor {
  private final Lookahead<StructVector> batches;
  private final int partition;
  private final TaskLog log;
  private final boolean grouped;
  private final ClassLoader session = Thread.currentThread().getContextClassLoader();
  private final Schema visible;
  private final UnaryOperator<StructVector> kept;
  private final UnaryOperator<StructVector> keys;
  private final UnaryOperator<StructVector> cuts;
  private final boolean floatingKeys;

  private @Nullable Batch batch;
  private int row;
  private @Nullable StructVector currentCut;
  private int currentCutRow;
  private StructVector key = StructVector.of(Schema.of(), 1);
  private @Nullable Throwable inputFailure;

  private record Batch(StructVector rows, StructVector keys, StructVector cuts) {}

  GroupCursor(Lookahead<StructVector> input, Source source, Host host) {
    batches = source.packed() ? new Unpacker(input, source, host) : input;
    partition = host.partition();
    log = host.log();
    grouped = !source.keys().isEmpty();
    visible = source.visible();
    kept = source.projection(source.kept());
    keys = source.projection(source.keys());
    cuts = source.projection(source.cuts());
    floatingKeys =
        source.keys().stream()
            .anyMatch(
                i ->
                    Types.contains(
                        source.columns().field(i).type(),
                        type -> type == Simple.DOUBLE || type == Simple.FLOAT));
  }

  /** Moves to the next part, past what is left of this one. */
  boolean nextPart() {
    while (currentCut != null && nextBatch() != null) {
      // The function did not read its batches to the end.
    }
    Batch first = fill();
    if (first == null) {
      return false;
    }
    currentCut = first.cuts();
    currentCutRow = row;
    key = first.keys().slice(row, row + 1);
    if (floatingKeys) {
      StructBuilder normal = new StructBuilder(key.schema(), 1);
      normal.add(withoutNegativeZero(key.get(0)));
      key = normal.build();
    }
    return true;
  }

  /** The next rows of this part, or null at its end. */
  @Nullable StructVector nextBatch() {
    Batch current = fill();
    if (current == null || currentCut == null) {
      return null;
    }
    int from = row;
    row = grouped ? endOfGroup(current.cuts(), currentCut) : current.rows().size();
    return row == from ? null : current.rows().slice(from, row);
  }

  /** A group's rows lie together, so its end is found by doubling the step and then halving it. */
  private int endOfGroup(StructVector rows, StructVector group) {
    int inside = row - 1;
    int outside = rows.size();
    for (int step = 1; inside + step < outside; step *= 2) {
      if (!rows.sameKey(inside + step, group, currentCutRow)) {
        outside = inside + step;
        break;
      }
      inside += step;
    }
    while (outside - inside > 1) {
      int middle = (inside + outside) >>> 1;
      if (rows.sameKey(middle, group, currentCutRow)) {
        inside = middle;
      } else {
        outside = middle;
      }
    }
    return outside;
  }

  private @Nullable Batch fill() {
    rethrowInputFailure();
    if (batch == null || row == batch.rows().size()) {
      // Spark's own operators, which reading the input pulls on, expect the session's loader.
      Thread thread = Thread.currentThread();
      ClassLoader before = thread.getContextClassLoader();
      thread.setContextClassLoader(session);
      Runnable resumeOutput = OutputRouter.suspend();
      try {
        StructVector next = batches.poll();
        batch =
            next == null ? null : new Batch(kept.apply(next), keys.apply(next), cuts.apply(next));
        row = 0;
      } catch (Throwable e) {
        inputFailure = e;
        throw e;
      } finally {
        resumeOutput.run();
        thread.setContextClassLoader(before);
      }
    }
    return batch;
  }

  /**
   * Throws what reading the input threw, if anything. That is not the function's fault, whatever
   * the function made of it, and Spark must see it unchanged to retry a lost shuffle.
   */
  void rethrowInputFailure() {
    if (inputFailure != null) {
      GroupCursor.<RuntimeException>sneak(inputFailure);
    }
  }

  @SuppressWarnings("unchecked") // Scala throws checked exceptions without declaring them.
  private static <T extends Throwable> void sneak(Throwable failure) throws T {
    throw (T) failure;
  }

  /** One row of the key columns. */
  StructVector key() {
    return key;
  }

  int partition() {
    return partition;
  }

  TaskLog log() {
    return log;
  }

  /** Some rows without the columns that are carried past the function. */
  StructVector shown(StructVector rows) {
    return rows.schema().size() == visible.size()
        ? rows
        : rows.project(visible, IntStream.range(0, visible.size()).toArray());
  }

  /** Names this part in any run of the same plan. */
  long id() {
    return grouped && currentCut != null ? currentCut.keyHash(currentCutRow) : partition;
  }

  /** GROUP BY gives 0.0 as the key of both zeros. */
  private static @Nullable Object withoutNegativeZero(@Nullable Object value) {
    if (value instanceof Double number) {
      return number + 0.0;
    }
    if (value instanceof Float number) {
      return number + 0.0f;
    }
    if (value instanceof List<?> list) {
      return list.stream().map(GroupCursor::withoutNegativeZero).toList();
    }
    if (value instanceof Row struct) {
      Map<String, @Nullable Object> fields = new HashMap<>();
      struct
          .schema()
          .names()
          .forEach(name -> fields.put(name, withoutNegativeZero(struct.get(name))));
      return fields;
    }
    return value;
  }
}
