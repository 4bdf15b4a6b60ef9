package dev.kindling.local;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import dev.kindling.frame.DataType.Simple;
import dev.kindling.frame.Field;
import dev.kindling.frame.Frame;
import dev.kindling.frame.Row;
import dev.kindling.tools.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compares frames in a test, and says where they differ. Immutable; needs no test library.
 *
 * <pre>{@code
 * assertFrame(actual).ignoringRowOrder().within(1e-9).isEqualTo(expected);
 * }</pre>
 */
public final class FrameAssert {
  private static final int LISTED = 10;

  private final Frame actual;
  private final boolean anyOrder;
  private final double tolerance;

  private FrameAssert(Frame actual, boolean anyOrder, double tolerance) {
    this.actual = actual;
    this.anyOrder = anyOrder;
    this.tolerance = tolerance;
  }

  /** Starts a comparison of names, types, values and row order. */
  public static FrameAssert assertFrame(Frame actual) {
    return new FrameAssert(actual, false, 0);
  }

  /** Lets the rows come in any order. */
  public FrameAssert ignoringRowOrder() {
    return new FrameAssert(actual, true, tolerance);
  }

  /** Lets floating-point columns differ by this much or, above 1, by this share. */
  public FrameAssert within(double difference) {
    return new FrameAssert(actual, anyOrder, difference);
  }

  /** Throws an {@link AssertionError} that lists the differences, if there are any. */
  public void isEqualTo(Frame expected) {
    if (!actual.schema().equals(expected.schema())) {
      throw new AssertionError(
          "The columns differ.\n  expected: "
              + expected.schema()
              + "\n  actual:   "
              + actual.schema());
    }
    List<String> differences = anyOrder ? unmatchedRows(expected) : differingCells(expected);
    if (!differences.isEmpty()) {
      String more =
          differences.size() > LISTED
              ? "\n  ... and " + (differences.size() - LISTED) + " more"
              : "";
      throw new AssertionError(
          "The frames differ (expected "
              + expected.rowCount()
              + " rows, actual "
              + actual.rowCount()
              + ").\n  "
              + differences.stream().limit(LISTED).collect(Collectors.joining("\n  "))
              + more);
    }
  }

  private List<String> differingCells(Frame expected) {
    List<String> differences = new ArrayList<>();
    for (int i = 0; i < Math.max(expected.rowCount(), actual.rowCount()); i++) {
      if (i >= actual.rowCount() || i >= expected.rowCount()) {
        differences.add(
            "row "
                + i
                + (i >= actual.rowCount()
                    ? " is missing: " + text(expected.rows().get(i))
                    : " is extra: " + text(actual.rows().get(i))));
        continue;
      }
      Row wanted = expected.rows().get(i);
      Row found = actual.rows().get(i);
      for (int column : differingColumns(wanted, found)) {
        differences.add(
            "row "
                + i
                + ", column "
                + expected.schema().field(column).name()
                + ": expected "
                + text(wanted.get(column))
                + ", actual "
                + text(found.get(column)));
      }
    }
    return differences;
  }

  private List<String> unmatchedRows(Frame expected) {
    Multiset<Row> extra = LinkedHashMultiset.create(actual.rows());
    List<Row> inexact = expected.rows().stream().filter(row -> !extra.remove(row)).toList();
    List<String> differences = new ArrayList<>();
    for (Row wanted : inexact) {
      extra.elementSet().stream()
          .filter(found -> tolerance > 0 && differingColumns(wanted, found).length == 0)
          .findFirst()
          .ifPresentOrElse(extra::remove, () -> differences.add("missing: " + text(wanted)));
    }
    extra.forEach(row -> differences.add("extra:   " + text(row)));
    return differences;
  }

  private int[] differingColumns(Row wanted, Row found) {
    return wanted.equals(found)
        ? new int[0]
        : IntStream.range(0, wanted.schema().size())
            .filter(i -> !isClose(wanted.get(i), found.get(i), wanted.schema().field(i)))
            .toArray();
  }

  private boolean isClose(@Nullable Object wanted, @Nullable Object found, Field field) {
    boolean floating = field.type() == Simple.DOUBLE || field.type() == Simple.FLOAT;
    if (floating
        && tolerance > 0
        && wanted instanceof Number a
        && found instanceof Number b
        && Double.isFinite(a.doubleValue())) {
      return Math.abs(a.doubleValue() - b.doubleValue())
          <= tolerance * Math.max(1, Math.abs(a.doubleValue()));
    }
    return Texts.json(wanted).equals(Texts.json(found)) || Objects.equals(wanted, found);
  }

  private static String text(@Nullable Object value) {
    return value instanceof String text ? Texts.json(text) : Texts.escape(Texts.exact(value));
  }
}
