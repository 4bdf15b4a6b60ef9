package dev.kindling.internal.vector;

import dev.kindling.frame.DataType;
import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Arrays or maps: each row is a run of a child vector, which for maps holds key-value structs. */
public final class ListVector extends Vector {
  private static final long serialVersionUID = 1;

  private final int[] offsets;
  private final Vector child;

  public ListVector(DataType type, int size, @Nullable BitSet nulls, int[] offsets, Vector child) {
    super(type, size, nulls);
    this.offsets = offsets;
    this.child = child;
  }

  /** The type of the child vector of an array or map type. */
  public static DataType childType(DataType type) {
    return type instanceof DataType.MapOf map
        ? new DataType.Struct(
            Schema.of(new Field("key", map.key()), new Field("value", map.value())))
        : ((DataType.ArrayOf) type).element();
  }

  /** Row i lies in {@link #child} from offset i to offset i + 1. */
  public int[] offsets() {
    return offsets;
  }

  public Vector child() {
    return child;
  }

  @Override
  Object value(int row) {
    if (type() instanceof DataType.ArrayOf) {
      return child.asList(offsets[row], offsets[row + 1]);
    }
    StructVector entries = (StructVector) child;
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = offsets[row]; i < offsets[row + 1]; i++) {
      map.put(entries.child(0).get(i), entries.child(1).get(i));
    }
    return Collections.unmodifiableMap(map);
  }

  @Override
  boolean sameValue(int row, Vector other, int otherRow) {
    ListVector that = (ListVector) other;
    int length = offsets[row + 1] - offsets[row];
    boolean same = length == that.offsets[otherRow + 1] - that.offsets[otherRow];
    for (int i = 0; same && i < length; i++) {
      same = child.sameKey(offsets[row] + i, that.child, that.offsets[otherRow] + i);
    }
    return same;
  }

  @Override
  long valueHash(int row) {
    long hash = 1;
    for (int i = offsets[row]; i < offsets[row + 1]; i++) {
      hash = mix(hash, child.keyHash(i));
    }
    return hash;
  }

  @Override
  public long byteSize(int from, int to) {
    return 4L * (to - from) + child.byteSize(offsets[from], offsets[to]);
  }
}
