package dev.kindling.internal.vector;

import dev.kindling.frame.DataType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * Compares the rows of a vector as Spark compares values: the two zeros are equal, NaN is above all
 * numbers, text goes by its UTF-8 bytes, and a null inside an array or a struct comes first. Spark
 * cannot compare maps; here they go by their sorted entries.
 */
public final class ValueOrder {
  /** The order by no key at all. */
  public static final Comparator<Integer> ALL_EQUAL = Comparator.comparingInt(unused -> 0);

  private ValueOrder() {}

  /** The order of the rows that are not null. */
  public static Comparator<Integer> of(Vector values) {
    Vector flat = values.flat();
    if (flat instanceof FixedVector fixed) {
      return ofFixed(fixed);
    }
    if (flat instanceof BytesVector bytes) {
      int[] ends = bytes.offsets();
      return (a, b) ->
          Arrays.compareUnsigned(
              bytes.data(), ends[a], ends[a + 1], bytes.data(), ends[b], ends[b + 1]);
    }
    if (flat instanceof StructVector struct) {
      Comparator<Integer> order = ALL_EQUAL;
      for (int i = 0; i < struct.schema().size(); i++) {
        order = order.thenComparing(nullsFirst(struct.child(i)));
      }
      return order;
    }
    return ofLists((ListVector) flat);
  }

  private static Comparator<Integer> ofFixed(FixedVector values) {
    return switch (values.layout()) {
      case DOUBLE, FLOAT ->
          (a, b) -> Double.compare(values.doubleAt(a) + 0.0, values.doubleAt(b) + 0.0);
      case DECIMAL -> {
        // Each value is a low and a high half, and all have one scale.
        long[] halves = (long[]) values.array();
        yield (a, b) -> {
          int high = Long.compare(halves[2 * a + 1], halves[2 * b + 1]);
          return high != 0 ? high : Long.compareUnsigned(halves[2 * a], halves[2 * b]);
        };
      }
      default -> (a, b) -> Long.compare(values.longAt(a), values.longAt(b));
    };
  }

  private static Comparator<Integer> nullsFirst(Vector values) {
    Comparator<Integer> order = of(values);
    return (a, b) ->
        values.isNull(a) || values.isNull(b)
            ? Boolean.compare(values.isNull(b), values.isNull(a))
            : order.compare(a, b);
  }

  private static Comparator<Integer> ofLists(ListVector lists) {
    Comparator<Integer> order = nullsFirst(lists.child());
    int[] ends = lists.offsets();
    Integer[] elements = IntStream.range(0, lists.child().size()).boxed().toArray(Integer[]::new);
    if (lists.type() instanceof DataType.MapOf) {
      for (int row = 0; row < lists.size(); row++) {
        Arrays.sort(elements, ends[row], ends[row + 1], order);
      }
    }
    return (a, b) ->
        Arrays.compare(elements, ends[a], ends[a + 1], elements, ends[b], ends[b + 1], order);
  }
}
