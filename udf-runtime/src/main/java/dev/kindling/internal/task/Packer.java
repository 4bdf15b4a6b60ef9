package dev.kindling.internal.task;

import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.vector.Blocks;
import dev.kindling.internal.vector.BytesVector;
import dev.kindling.internal.vector.FixedVector;
import dev.kindling.internal.vector.StructVector;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The first half of a packed shuffle. Spark's shuffle costs by the row, so rows are sorted into
 * buckets by the hash of their keys, and each bucket's rows leave as one binary block.
 */
public final class Packer extends Lookahead<StructVector> {
  /**
   * The shuffled rows. The first column is shuffled by; sorted by the next two, rows keep their
   * order.
   */
  public static final Schema BLOCKS =
      Schema.of(
          new Field("address", Simple.INT),
          new Field("bucket", Simple.INT),
          new Field("place", Simple.LONG),
          new Field("block", Simple.BINARY));

  /** A column of this many fits the processor's cache, and is no huge object to the collector. */
  private static final int ROUND_ROWS = 56 << 10;

  private static final int LEAST_BLOCK_ROWS = 32;

  private final Lookahead<StructVector> input;
  private final Deque<StructVector> blocks = new ArrayDeque<>();

  private final Buckets buckets;
  private final Blocks codec = new Blocks();
  private final UnaryOperator<StructVector> cuts;

  /** The partition in the high half, and the number of its round in the low half. */
  private long place;

  Packer(Lookahead<StructVector> input, Job.Pack job, int partition) {
    this.input = input;
    this.place = (long) partition << Integer.SIZE;
    this.cuts = job.source().projection(job.source().cuts());
    this.buckets = new Buckets(job.tasks());
  }

  /** How many rows are packed at a time. */
  static int roundRows(int tasks) {
    return Math.max(ROUND_ROWS, LEAST_BLOCK_ROWS * Math.min(tasks, ROUND_ROWS));
  }

  @Override
  protected @Nullable StructVector advance() {
    if (blocks.isEmpty() && input.hasNext()) {
      pack(input.next());
      place++;
    }
    return blocks.poll();
  }

  private void pack(StructVector rows) {
    new Runs(rows, buckets.of(cuts.apply(rows)), buckets.count())
        .forEachBlock(
            buckets.count(),
            codec,
            (block, bucket) ->
                blocks.add(
                    StructVector.of(
                        BLOCKS,
                        1,
                        new FixedVector(Simple.INT, 1, null, new int[] {buckets.address(bucket)}),
                        new FixedVector(Simple.INT, 1, null, new int[] {bucket}),
                        new FixedVector(Simple.LONG, 1, null, new long[] {place}),
                        new BytesVector(
                            Simple.BINARY, 1, null, new int[] {0, block.length}, block))));
  }
}
