package dev.kindling.internal.vector;

import dev.kindling.frame.DataType;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.frame.FrameBuilder;
import dev.kindling.internal.util.ValueText;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One row of the summary of a table or a frame.
 *
 * @param count the number of values that are not null
 */
public record Profile(
    Field column,
    long count,
    long nulls,
    @Nullable Double mean,
    @Nullable Double sd,
    @Nullable Object min,
    @Nullable Object max) {

  /** Whether the least and the greatest value of a type are shown. */
  public static boolean hasExtremes(DataType type) {
    return type.isNumeric()
        || (type instanceof Simple && type != Simple.VARIANT && type != Simple.BINARY);
  }

  /** Measures a column as Spark's avg, stddev, min and max do. */
  public static Profile of(Field column, Vector values) {
    Vector flat = values.flat();
    int[] present = IntStream.range(0, flat.size()).filter(row -> !flat.isNull(row)).toArray();
    Double mean = null;
    Double sd = null;
    if (column.type().isNumeric() && present.length > 0) {
      double sum = 0;
      double running = 0;
      double squares = 0;
      for (int i = 0; i < present.length; i++) {
        double value = ((FixedVector) flat).doubleAt(present[i]);
        double distance = value - running;
        sum += value;
        running += distance / (i + 1);
        squares += distance * (distance - distance / (i + 1));
      }
      mean = sum / present.length;
      sd = present.length > 1 ? Math.sqrt(squares / (present.length - 1)) : null;
    }
    boolean extremes = hasExtremes(column.type()) && present.length > 0;
    return new Profile(
        column,
        present.length,
        flat.nullCount(),
        mean,
        sd,
        extremes ? flat.get(first(present, ValueOrder.of(flat))) : null,
        extremes ? flat.get(first(present, ValueOrder.of(flat).reversed())) : null);
  }

  private static int first(int[] rows, Comparator<Integer> order) {
    return IntStream.of(rows).boxed().min(order).orElseThrow();
  }

  public static Frame summary(List<Profile> profiles) {
    FrameBuilder summary =
        Frame.builder(
            "column string, type string, count long, nulls long, mean double, sd double, min string, max string");
    for (Profile profile : profiles) {
      summary.add(
          profile.column.name(),
          profile.column.type().toString(),
          profile.count,
          profile.nulls,
          profile.mean,
          profile.sd,
          text(profile.min),
          text(profile.max));
    }
    return summary.build();
  }

  private static @Nullable String text(@Nullable Object value) {
    return value == null ? null : ValueText.exact(value);
  }
}
