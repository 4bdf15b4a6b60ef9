package dev.kindling.internal.vector;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Schema;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * A column of a large result or partition, left in the batches in which it came. Joining them would
 * cost a copy, and free stretches of heap longer than a nearly full one has.
 */
public final class ChunkedVector extends Vector {
  private static final long serialVersionUID = 1;
  private static final int SMALL_BYTES = 16 << 20;
  private static final int STRIDE_BITS = 10;

  private final Vector[] parts;
  private final int[] starts;

  /** The part that holds each 1,024th row, from which a search starts. */
  private final int[] index;

  /** The arrays of a column of doubles with no null, if all but the last have 2^shift values. */
  private final double[][] doubles;

  private final int shift;

  private ChunkedVector(DataType type, Vector[] parts, int[] starts) {
    super(type, starts[parts.length], nulls(parts, starts));
    this.parts = parts;
    this.starts = starts;
    this.index = new int[(size() >> STRIDE_BITS) + 1];
    for (int i = 1; i < index.length; i++) {
      index[i] = search(index[i - 1], Math.min(size() - 1, i << STRIDE_BITS));
    }
    this.shift = Integer.numberOfTrailingZeros(parts[0].size());
    boolean even =
        IntStream.range(0, parts.length)
            .allMatch(i -> starts[i] == (long) i << shift && parts[i].size() <= 1 << shift);
    this.doubles =
        even && type == Simple.DOUBLE && nulls() == null
            ? Arrays.stream(parts)
                .map(part -> (double[]) ((FixedVector) part).array())
                .toArray(double[][]::new)
            : new double[0][];
  }

  /**
   * The frame of all these batches, none of which is empty. Only a small one is copied into one
   * piece.
   */
  public static StructVector join(Schema schema, List<StructVector> batches) {
    boolean small =
        batches.size() == 1 || batches.stream().mapToLong(Vector::byteSize).sum() <= SMALL_BYTES;
    return small ? StructVector.drain(schema, batches) : inPlace(schema, batches);
  }

  /** The frame of all these batches, with no copy. */
  public static StructVector inPlace(Schema schema, List<StructVector> batches) {
    int[] starts = new int[batches.size() + 1];
    for (int i = 0; i < batches.size(); i++) {
      starts[i + 1] = VectorBuilder.checkedSize((long) starts[i] + batches.get(i).size());
    }
    Vector[] columns = new Vector[schema.size()];
    Arrays.setAll(
        columns,
        i ->
            new ChunkedVector(
                schema.field(i).type(),
                batches.stream().map(batch -> batch.child(i)).toArray(Vector[]::new),
                starts));
    return StructVector.of(schema, starts[batches.size()], columns);
  }

  private static BitSet nulls(Vector[] parts, int[] starts) {
    BitSet nulls = new BitSet();
    for (int i = 0; i < parts.length; i++) {
      BitSet own = Objects.requireNonNullElseGet(parts[i].nulls(), BitSet::new);
      for (int row = own.nextSetBit(0); row >= 0; row = own.nextSetBit(row + 1)) {
        nulls.set(starts[i] + row);
      }
    }
    return nulls;
  }

  private int search(int from, int row) {
    int part = from;
    while (starts[part + 1] <= row) {
      part++;
    }
    return part;
  }

  boolean hasPlainDoubles() {
    return doubles.length > 0;
  }

  double doubleAt(int row) {
    return doubles[row >> shift][row & ((1 << shift) - 1)];
  }

  /** The position of the part that holds a row. */
  int partOf(int row) {
    return search(index[row >> STRIDE_BITS], row);
  }

  Vector part(int position) {
    return parts[position];
  }

  int start(int position) {
    return starts[position];
  }

  interface Run {
    void accept(Vector part, int from, int to);
  }

  /** Gives each part's share of some rows. */
  void forEachRun(int from, int to, Run action) {
    for (int row = from; row < to; ) {
      int part = partOf(row);
      int end = Math.min(to, starts[part + 1]);
      action.accept(parts[part], row - starts[part], end - starts[part]);
      row = end;
    }
  }

  @Override
  public Vector flat() {
    VectorBuilder builder = VectorBuilder.of(type(), size());
    builder.reserveFor(List.of(parts));
    builder.addRange(this, 0, size());
    return builder.build();
  }

  @Override
  public Vector slice(int from, int to) {
    int part = from < to ? partOf(from) : 0;
    return from < to && to <= starts[part + 1]
        ? parts[part].slice(from - starts[part], to - starts[part])
        : super.slice(from, to);
  }

  @Override
  public long byteSize(int from, int to) {
    long[] bytes = {0};
    forEachRun(from, to, (part, start, end) -> bytes[0] += part.byteSize(start, end));
    return bytes[0];
  }

  @Override
  Object value(int row) {
    int part = partOf(row);
    return parts[part].value(row - starts[part]);
  }

  @Override
  boolean sameValue(int row, Vector other, int otherRow) {
    throw new UnsupportedOperationException("keys are compared in batches, which are flat");
  }

  @Override
  long valueHash(int row) {
    throw new UnsupportedOperationException("keys are hashed in batches, which are flat");
  }
}
