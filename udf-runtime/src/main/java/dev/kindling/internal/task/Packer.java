package dev.kindling.internal.task;

import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.vector.BytesVector;
import dev.kindling.internal.vector.FixedVector;
import dev.kindling.internal.vector.StructVector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The first half of a packed shuffle. Spark's shuffle costs by the row, so rows are sorted into
 * buckets by the hash of their keys, and each bucket's rows leave as one binary block.
 */
public final class Packer extends Lookahead<StructVector> {
  /** The columns of the shuffled rows. */
  public static final Schema BLOCKS =
      Schema.of(new Field("bucket", Simple.INT), new Field("block", Simple.BINARY));

  static final int BUCKET_BITS = 9;

  /** A column of this many fits the processor's cache, and is no huge object to the collector. */
  public static final int ROUND_ROWS = 56 << 10;

  private static final long ROUND_BYTES = 12 << 20;

  private final Lookahead<StructVector> input;
  private final Deque<StructVector> blocks = new ArrayDeque<>();
  private final Schema columns;
  private final UnaryOperator<StructVector> cuts;

  Packer(Lookahead<StructVector> input, Source source) {
    this.input = input;
    this.columns = source.columns();
    this.cuts = source.projection(source.cuts());
  }

  @Override
  protected @Nullable StructVector advance() {
    if (blocks.isEmpty()) {
      packRound();
    }
    return blocks.poll();
  }

  private void packRound() {
    List<StructVector> round = new ArrayList<>();
    long bytes = 0;
    for (int rows = 0; rows < ROUND_ROWS && bytes < ROUND_BYTES && input.hasNext(); ) {
      StructVector batch = input.next();
      round.add(batch);
      rows += batch.size();
      bytes += batch.byteSize();
    }

    StructVector rows = StructVector.drain(columns, round);
    Runs.byHash(rows, cuts.apply(rows), 0, BUCKET_BITS)
        .forEachBlock(
            (block, bucket) ->
                blocks.add(
                    StructVector.of(
                        BLOCKS,
                        1,
                        new FixedVector(Simple.INT, 1, null, new int[] {bucket}),
                        new BytesVector(
                            Simple.BINARY, 1, null, new int[] {0, block.length}, block))));
  }
}
