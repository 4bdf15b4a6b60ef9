package dev.kindling.internal.task;

import dev.kindling.frame.Field;
import dev.kindling.frame.Schema;
import dev.kindling.internal.vector.StructVector;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * How a job's input is laid out.
 *
 * @param columns the visible columns, then any that only serves to tell groups apart, then any that
 *     are carried past the function
 * @param visibleCount how many of them the function sees
 * @param keys the positions of the user's keys; none for a function of partitions
 * @param cuts the positions of the columns that are equal within a group
 * @param packed whether rows arrive in {@link Packer}'s blocks, rather than sorted by the cuts
 */
public record Source(
    Schema columns, int visibleCount, List<Integer> keys, List<Integer> cuts, boolean packed)
    implements Serializable {
  public Schema visible() {
    return Schema.of(columns.fields().subList(0, visibleCount));
  }

  /** This layout with more columns at the end, which the job passes on without showing them. */
  public Source carrying(List<Field> hidden) {
    List<Field> all = new ArrayList<>(columns.fields());
    all.addAll(hidden);
    return new Source(Schema.of(all), visibleCount, keys, cuts, packed);
  }

  /** The positions of the visible columns, and then of the carried ones. */
  List<Integer> kept() {
    return IntStream.range(0, columns.size())
        .filter(i -> i < visibleCount || !cuts.contains(i))
        .boxed()
        .toList();
  }

  /** Takes the columns at some positions from each batch. */
  UnaryOperator<StructVector> projection(List<Integer> positions) {
    Schema schema = Schema.of(positions.stream().map(columns::field).toList());
    int[] kept = positions.stream().mapToInt(Integer::intValue).toArray();
    return batch -> batch.project(schema, kept);
  }
}
