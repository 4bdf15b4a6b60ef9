package dev.kindling.internal.task;

import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.util.Lookahead;
import dev.kindling.internal.vector.StructBuilder;
import dev.kindling.internal.vector.StructVector;
import java.util.ArrayList;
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

  static final int BUCKET_BITS = 10;
  private static final int ROUND_ROWS = 1 << 18;
  private static final long ROUND_BYTES = 12 << 20;

  private final Lookahead<StructVector> input;
  private final Schema columns;
  private final UnaryOperator<StructVector> cuts;

  Packer(Lookahead<StructVector> input, Source source) {
    this.input = input;
    this.columns = source.columns();
    this.cuts = source.projection(source.cuts());
  }

  @Override
  protected @Nullable StructVector advance() {
    List<StructVector> round = new ArrayList<>();
    long bytes = 0;
    for (int rows = 0; rows < ROUND_ROWS && bytes < ROUND_BYTES && input.hasNext(); ) {
      StructVector batch = input.next();
      round.add(batch);
      rows += batch.size();
      bytes += batch.byteSize();
    }
    if (round.isEmpty()) {
      return null;
    }
    StructVector rows = StructVector.drain(columns, round);
    Runs buckets = Runs.byHash(rows, cuts.apply(rows), 0, BUCKET_BITS);
    StructBuilder blocks = new StructBuilder(BLOCKS, 1 << BUCKET_BITS);
    buckets.forEachBlock((block, bucket) -> blocks.addFields(List.of(bucket, block)));
    return blocks.build();
  }
}
