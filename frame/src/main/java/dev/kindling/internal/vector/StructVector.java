package dev.kindling.internal.vector;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Row;
import dev.kindling.frame.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Named vectors of one length: a struct column, or with no nulls a whole frame. */
public final class StructVector extends Vector {
  private static final long serialVersionUID = 1;

  private final Vector[] children;

  public StructVector(DataType type, int size, @Nullable BitSet nulls, Vector[] children) {
    super(type, size, nulls);
    this.children = children;
  }

  public static StructVector of(Schema schema, int size, Vector... children) {
    return new StructVector(new DataType.Struct(schema), size, null, children);
  }

  /**
   * Joins frames end to end, a column at a time. It empties the list first, so that each column of
   * the parts can be collected as soon as it is copied.
   */
  public static StructVector drain(Schema schema, List<StructVector> parts) {
    if (parts.size() == 1) {
      return parts.remove(0);
    }
    int size = VectorBuilder.checkedSize(parts.stream().mapToLong(Vector::size).sum());
    List<List<Vector>> columns = new ArrayList<>();
    for (int i = 0; i < schema.size(); i++) {
      List<Vector> column = new ArrayList<>(parts.size());
      for (StructVector part : parts) {
        column.add(part.children[i]);
      }
      columns.add(column);
    }
    parts.clear();
    Vector[] joined = new Vector[schema.size()];
    for (int i = 0; i < joined.length; i++) {
      VectorBuilder builder = VectorBuilder.of(schema.field(i).type(), size);
      builder.reserveFor(columns.get(i));
      for (Vector part : columns.set(i, List.of())) {
        builder.addRange(part, 0, part.size());
      }
      joined[i] = builder.build();
    }
    return of(schema, size, joined);
  }

  public Schema schema() {
    return ((DataType.Struct) type()).schema();
  }

  public Vector child(int position) {
    return children[position];
  }

  public List<Row> rows() {
    return new View<>(this, 0, size());
  }

  /** The children at the given positions, under the given schema. */
  public StructVector project(Schema schema, int[] positions) {
    Vector[] kept = new Vector[positions.length];
    Arrays.setAll(kept, i -> children[positions[i]]);
    return of(schema, size(), kept);
  }

  @Override
  Row value(int row) {
    return new VectorRow(this, row);
  }

  @Override
  boolean sameValue(int row, Vector other, int otherRow) {
    Vector[] others = ((StructVector) other).children;
    for (int i = 0; i < children.length; i++) {
      if (!children[i].sameKey(row, others[i], otherRow)) {
        return false;
      }
    }
    return true;
  }

  @Override
  long valueHash(int row) {
    long hash = 0;
    for (Vector child : children) {
      hash = mix(hash, child.keyHash(row));
    }
    return hash;
  }

  /** The {@link #keyHash} of every row of a frame, a column at a time. */
  public long[] keyHashes() {
    long[] hashes = new long[size()];
    for (Vector child : children) {
      if (child instanceof FixedVector fixed
          && fixed.layout() == Layout.LONG
          && fixed.nulls() == null) {
        long[] values = (long[]) fixed.array();
        for (int row = 0; row < hashes.length; row++) {
          hashes[row] = mix(hashes[row], values[row]);
        }
      } else {
        for (int row = 0; row < hashes.length; row++) {
          hashes[row] = mix(hashes[row], child.keyHash(row));
        }
      }
    }
    return hashes;
  }

  /** Whether equal hashes mean equal keys, as they do for one number: mixing loses no bit. */
  public boolean hashesAreExact() {
    return children.length == 1
        && children[0] instanceof FixedVector fixed
        && fixed.layout() != Layout.DECIMAL
        && fixed.nulls() == null;
  }

  @Override
  public StructVector take(int[] rows) {
    Vector[] taken = new Vector[children.length];
    Arrays.setAll(taken, i -> children[i].take(rows));
    return new StructVector(type(), rows.length, nullsAt(rows), taken);
  }

  @Override
  public StructVector slice(int from, int to) {
    if (from == 0 && to == size()) {
      return this;
    }
    Vector[] parts = new Vector[children.length];
    Arrays.setAll(parts, i -> children[i].slice(from, to));
    BitSet nulls = nulls();
    return new StructVector(type(), to - from, nulls == null ? null : nulls.get(from, to), parts);
  }

  @Override
  public long byteSize(int from, int to) {
    long bytes = 0;
    for (Vector child : children) {
      bytes += child.byteSize(from, to);
    }
    return bytes;
  }
}
